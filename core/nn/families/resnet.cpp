// The ResNets of He, Zhang, Ren and Sun (2015). A bottleneck strides in its 3 x 3 convolution.

#include "core/nn/architecture.h"
#include "core/nn/layers.h"

namespace pupil {
namespace {

enum class ResidualBlock { Basic, Bottleneck };

class ResNetBlock : public Sequence {
public:
    ResNetBlock(ResidualBlock kind, int64_t in, int64_t out, int64_t stride) {
        if (kind == ResidualBlock::Basic) {
            addUnit(1, in, out, 3, stride, false);
            addUnit(2, out, out, 3, 1, true);
        } else {
            addUnit(1, in, out / 4, 1, 1, false);
            addUnit(2, out / 4, out / 4, 3, stride, false);
            addUnit(3, out / 4, out, 1, 1, true);
        }
        if (in != out || stride != 1) {
            m_shortcut->add(convolution(in, out, 1, stride));
            m_shortcut->add(batchNorm(out));
        }
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return forwardOnto(input, m_shortcut->forward(input, pass), Activation::Relu, pass);
    }

    std::string describe(Graph& graph, const std::string& input) const override {
        return graph.add("Relu", {graph.add("Add", {Sequence::describe(graph, input),
                                                    m_shortcut->describe(graph, input)})});
    }

private:
    /// The last unit's ReLU comes after the shortcut is added.
    void addUnit(int number, int64_t in, int64_t out, int64_t kernel, int64_t stride, bool last) {
        const std::string suffix = std::to_string(number);
        add(convolution(in, out, kernel, stride), "conv" + suffix);
        add(batchNorm(out), "bn" + suffix);
        if (!last) {
            add(relu());
        }
    }

    std::shared_ptr<Sequence> m_shortcut = register_module("downsample", std::make_shared<Sequence>());
};

/// `depths` counts the blocks of each of the four stages.
BackboneLayers resNet(ResidualBlock kind, const std::array<int, 4>& depths) {
    BackboneLayers layers{.stages = {{"conv1", convolution(3, 64, 7, 2)},
                                     {"bn1", batchNorm(64)},
                                     {"act1", relu()},
                                     {"maxpool", maxPool()}},
                          .features = 64,
                          .pads = true};
    for (int i = 0; i < 4; ++i) {
        const int64_t width = int64_t{kind == ResidualBlock::Basic ? 64 : 256} << i;
        const auto blocks = std::make_shared<Sequence>();
        for (int j = 0; j < depths.at(i); ++j) {
            blocks->add(std::make_shared<ResNetBlock>(kind, layers.features, width, i > 0 && j == 0 ? 2 : 1));
            layers.features = width;
        }
        layers.stages.push_back({.name = "layer" + std::to_string(i + 1),
                                 .layer = blocks,
                                 .group = i / 2,
                                 .stride = 4 << i,
                                 .channels = width});
    }
    return layers;
}

} // namespace

std::vector<Backbone> resNets() {
    return {{.key = "resnet18",
             .title = "ResNet-18",
             .timmName = "resnet18",
             .weights = {.repository = "timm/resnet18.a1_in1k",
                         .revision = "491b427b45c94c7fb0e78b5474cc919aff584bbf",
                         .sha256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
             .licence = "Apache-2.0",
             .parameters = 11'176'512,
             .trainingBytesPerPixel = 450,
             .cost = 1,
             .build = [] { return resNet(ResidualBlock::Basic, {2, 2, 2, 2}); },
             .isPlain = true},
            {.key = "resnet34",
             .title = "ResNet-34",
             .timmName = "resnet34",
             .weights = {.repository = "timm/resnet34.a1_in1k",
                         .revision = "0e8757122c4c09b15fb9300c0fd09b3fe89e28bf",
                         .sha256 = "829a220f9529d2b1ffdc8719d3273463001e0daf411eaf1916865d9db62c0ed2"},
             .licence = "Apache-2.0",
             .parameters = 21'284'672,
             .trainingBytesPerPixel = 650,
             .cost = 1.8,
             .build = [] { return resNet(ResidualBlock::Basic, {3, 4, 6, 3}); },
             .isPlain = true},
            {.key = "resnet50",
             .title = "ResNet-50",
             .timmName = "resnet50",
             .weights = {.repository = "timm/resnet50.a1_in1k",
                         .revision = "767268603ca0cb0bfe326fa87277f19c419566ef",
                         .sha256 = "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"},
             .licence = "Apache-2.0",
             .parameters = 23'508'032,
             .trainingBytesPerPixel = 1700,
             .cost = 3.2,
             .build = [] { return resNet(ResidualBlock::Bottleneck, {3, 4, 6, 3}); },
             .isPlain = true}};
}

} // namespace pupil
