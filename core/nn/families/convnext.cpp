// ConvNeXt, of Liu, Mao, Wu, Feichtenhofer, Darrell and Xie (2022).

#include "core/nn/architecture.h"
#include "core/nn/more_layers.h"

namespace pupil {
namespace {

constexpr double convNextEpsilon = 1e-6;

class ConvNextBlock : public Sequence {
public:
    explicit ConvNextBlock(int64_t width)
        : m_factors(register_parameter("gamma", at::full({width}, 1e-6, at::kFloat))) {
        add(generalConvolution({.in = width, .out = width, .kernel = 7, .padding = 3, .groups = width}),
            "conv_dw");
        add(permutation({0, 2, 3, 1}));
        add(layerNorm(width, convNextEpsilon), "norm");
        add(perceptron(width, 4 * width), "mlp");
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return input + m_toMap->forward(Sequence::forward(input, pass) * castFor(input, m_factors), pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        const std::string scaled =
            graph.add("Mul", {Sequence::describe(graph, input), constantIn(graph, m_factors)});
        return graph.add("Add", {input, m_toMap->describe(graph, scaled)});
    }

private:
    at::Tensor m_factors;
    LayerPointer m_toMap = permutation({0, 3, 1, 2});
};

BackboneLayers convNext(int64_t firstWidth, const std::array<int, 4>& depths) {
    const auto stem = std::make_shared<Sequence>();
    stem->add(generalConvolution({.in = 3, .out = firstWidth, .kernel = 4, .stride = 4}));
    stem->add(layerNorm(firstWidth, convNextEpsilon, true));
    BackboneLayers layers{.stages = {{"stem", stem}}, .classifier = "head.fc"};
    for (int i = 0; i < 4; ++i) {
        layers.features = firstWidth << i;
        const auto stage = std::make_shared<Sequence>();
        if (i > 0) {
            const auto halving = std::make_shared<Sequence>();
            halving->add(layerNorm(layers.features / 2, convNextEpsilon, true));
            halving->add(generalConvolution(
                {.in = layers.features / 2, .out = layers.features, .kernel = 2, .stride = 2}));
            stage->add(halving, "downsample");
        }
        const auto blocks = std::make_shared<Sequence>();
        for (int j = 0; j < depths.at(i); ++j) {
            blocks->add(std::make_shared<ConvNextBlock>(layers.features));
        }
        stage->add(blocks, "blocks");
        layers.stages.push_back({.name = "stages." + std::to_string(i),
                                 .layer = stage,
                                 .group = i / 2,
                                 .stride = 4 << i,
                                 .channels = layers.features});
    }
    layers.neck = {{"pool", globalPool(false), 1},
                   {"head.norm", layerNorm(layers.features, convNextEpsilon), 1}};
    return layers;
}

} // namespace

std::vector<Backbone> convNexts() {
    return {{.key = "convnext-tiny",
             .title = "ConvNeXt-Tiny",
             .timmName = "convnext_tiny",
             .weights = {.repository = "timm/convnext_tiny.fb_in22k_ft_in1k",
                         .revision = "bc48a87f119bae1b06418f5340bfa97ef75d4609",
                         .sha256 = "77b619e187de71bce58721689da0c009e84cc20677293d7d43105307e34d868a"},
             .licence = "Apache-2.0",
             .parameters = 27'820'128,
             .trainingBytesPerPixel = 2100,
             .cost = 4.5,
             .build = [] { return convNext(96, {3, 3, 9, 3}); },
             .leastSize = 32,
             .rates = {{1e-5, 1e-3}}}};
}

} // namespace pupil
