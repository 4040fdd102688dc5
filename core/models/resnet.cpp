#include "core/models/resnet.h"

namespace pupil {
namespace {

class Block : public Sequence {
public:
    Block(ResidualBlock kind, int64_t in, int64_t out, int64_t stride) {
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
        return Sequence::forwardOnto(input, m_shortcut->forward(input, pass), pass);
    }

    at::Tensor forwardOnto(const at::Tensor& input, const at::Tensor& residual, const Pass& pass) override {
        return (forward(input, pass) + residual).relu_(); // a plain sequence's would leave out the shortcut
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

} // namespace

Body resNet(ResidualBlock kind, const std::array<int, 4>& depths) {
    Body body{.stages = {{"conv1", convolution(3, 64, 7, 2)},
                         {"bn1", batchNorm(64)},
                         {"act1", relu()},
                         {"maxpool", maxPool()}},
              .features = 64};
    for (int i = 0; i < 4; ++i) {
        const int64_t width = int64_t{kind == ResidualBlock::Basic ? 64 : 256} << i;
        const auto blocks = std::make_shared<Sequence>();
        for (int j = 0; j < depths.at(i); ++j) {
            blocks->add(std::make_shared<Block>(kind, body.features, width, i > 0 && j == 0 ? 2 : 1));
            body.features = width;
        }
        body.stages.push_back({.name = "layer" + std::to_string(i + 1), .layer = blocks, .group = i / 2});
    }
    return body;
}

} // namespace pupil
