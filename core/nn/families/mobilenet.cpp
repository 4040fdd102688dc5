// MobileNetV3, of Howard and others (2019), and EfficientNet, of Tan and Le (2019), which has the same
// blocks.

#include "core/nn/architecture.h"
#include "core/nn/more_layers.h"
#include "core/nn/operators.h"

namespace pupil {
namespace {

/// A row of the paper's table 1.
struct Bottleneck {
    int64_t kernel;
    int64_t expanded;
    int64_t out;
    int64_t squeezed; ///< 0 for no squeeze and excitation.
    int64_t stride = 1;
};

LayerPointer pointwise(int64_t in, int64_t out) {
    return generalConvolution({.in = in, .out = out, .spread = std::sqrt(2.0 / static_cast<double>(out))});
}

LayerPointer sigmoidGate() {
    // By way of tanh, so that no runtime takes its product with the map for a swish. OpenCV's
    // tanh is NaN from 45 up.
    return stateless(at::sigmoid, [](Graph& graph, const std::string& input) {
        const std::string half = graph.constant({1}, {0.5F});
        const std::string bounded = graph.add(
            "Clip", {graph.add("Mul", {input, half}), graph.constant({}, {-20}), graph.constant({}, {20})});
        const std::string bent = graph.add("Tanh", {bounded});
        return graph.add("Add", {graph.add("Mul", {bent, half}), half});
    });
}

struct Activations {
    Activation main;
    Activation squeezed = Activation::Relu;
    LayerPointer (*gate)() = hardSigmoid;
};

/// Weighs each channel by what the whole map holds.
class Excitation : public Sequence {
public:
    Excitation(int64_t channels, int64_t squeezed, const Activations& activations) {
        add(pointwise(channels, squeezed), "conv_reduce");
        add(activation(activations.squeezed));
        add(pointwise(squeezed, channels), "conv_expand");
        add(activations.gate());
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        // The gradient of a mean would be written out for every pixel, and that of a sum is not. In 16 bits a
        // sum could overflow.
        const at::Tensor mean = input.scalar_type() == at::kFloat
                                    ? input.sum({2, 3}, true) / (input.size(2) * input.size(3))
                                    : input.mean({2, 3}, true);
        return input * Sequence::forward(mean, pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        return graph.add("Mul", {input, Sequence::describe(graph, graph.add("GlobalAveragePool", {input}))});
    }
};

class InvertedResidual : public Sequence {
public:
    InvertedResidual(int64_t in, const Bottleneck& row, const Activations& activations)
        : m_skips(in == row.out && row.stride == 1) {
        int norms = 0;
        const auto addUnit = [&](const LayerPointer& filter, const char* name, int64_t out) {
            add(filter, name);
            add(batchNorm(out), "bn" + std::to_string(++norms));
        };
        const auto activate = [&] { add(activation(activations.main)); };
        const bool expands = row.expanded > in;
        if (expands) {
            addUnit(convolution(in, row.expanded, 1), "conv_pw", row.expanded);
            activate();
        }
        addUnit(depthwiseConvolution(row.expanded, row.kernel, row.stride), "conv_dw", row.expanded);
        activate();
        if (row.squeezed > 0) {
            add(std::make_shared<Excitation>(row.expanded, row.squeezed, activations), "se");
        }
        addUnit(convolution(row.expanded, row.out, 1), expands ? "conv_pwl" : "conv_pw", row.out);
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return m_skips ? forwardOnto(input, input, Activation::None, pass) : Sequence::forward(input, pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        const std::string output = Sequence::describe(graph, input);
        return m_skips ? graph.add("Add", {output, input}) : output;
    }

private:
    bool m_skips;
};

/// The pooled map, widened.
class Widening : public Sequence {
public:
    Widening(int64_t in, int64_t out)
        : m_weight(register_parameter("weight", at::zeros({out, in, 1, 1}))),
          m_bias(register_parameter("bias", at::zeros({out}))) {
        add(activation(Activation::HardSwish));
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        const Pass inFloats{.packed = pass.packed};
        return Sequence::forward(project(input, m_weight.flatten(1), m_bias, Activation::None, inFloats),
                                 pass);
    }
    void initialise(const at::Generator& random) override {
        m_weight.normal_(0, std::sqrt(2.0 / static_cast<double>(m_weight.size(0))), random);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        return Sequence::describe(
            graph,
            graph.add("Gemm", {input, constantIn(graph, m_weight.flatten(1)), constantIn(graph, m_bias)},
                      {{"transB", int64_t{1}}}));
    }

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
};

BackboneLayers mobileNetV3Large() {
    const std::vector<std::vector<Bottleneck>> table{
        {{3, 16, 16, 0}},
        {{3, 64, 24, 0, 2}, {3, 72, 24, 0}},
        {{5, 72, 40, 24, 2}, {5, 120, 40, 32}, {5, 120, 40, 32}},
        {{3, 240, 80, 0, 2}, {3, 200, 80, 0}, {3, 184, 80, 0}, {3, 184, 80, 0}},
        {{3, 480, 112, 120}, {3, 672, 112, 168}},
        {{5, 672, 160, 168, 2}, {5, 960, 160, 240}, {5, 960, 160, 240}}};
    BackboneLayers layers{
        .stages = {{"conv_stem", convolution(3, 16, 3, 2)},
                   {"bn1", batchNorm(16)},
                   {"act1", activation(Activation::HardSwish)}},
        .neck = {{"pool", globalPool(false), 1}, {"conv_head", std::make_shared<Widening>(960, 1280), 1}},
        .features = 1280,
        .pads = true,
        .classifier = "classifier"};
    constexpr std::array strides{0, 4, 8, 0, 16, 0}; // of the last stage at each
    int64_t width = 16;
    for (int i = 0; const std::vector<Bottleneck>& rows : table) {
        const auto blocks = std::make_shared<Sequence>();
        for (const Bottleneck& row : rows) {
            blocks->add(std::make_shared<InvertedResidual>(
                std::exchange(width, row.out), row,
                Activations{.main = i >= 3 ? Activation::HardSwish : Activation::Relu}));
        }
        layers.stages.push_back({.name = "blocks." + std::to_string(i),
                                 .layer = blocks,
                                 .group = i / 4,
                                 .stride = strides.at(i),
                                 .channels = width});
        ++i;
    }
    const auto last = std::make_shared<Sequence>();
    last->add(convolution(width, 960, 1), "conv");
    last->add(batchNorm(960), "bn1");
    last->add(activation(Activation::HardSwish));
    layers.stages.push_back({.name = "blocks.6.0", .layer = last, .group = 1, .stride = 32, .channels = 960});
    return layers;
}

BackboneLayers efficientNetB0() {
    struct Row {
        int64_t kernel;
        int64_t stride;
        int64_t out;
        int blocks;
        int mapStride; ///< Of the last stage at each.
    };
    constexpr auto table = std::to_array<Row>({{3, 1, 16, 1, 0},
                                               {3, 2, 24, 2, 4},
                                               {5, 2, 40, 2, 8},
                                               {3, 2, 80, 3, 0},
                                               {5, 1, 112, 3, 16},
                                               {5, 2, 192, 4, 0},
                                               {3, 1, 320, 1, 32}});
    const auto widening = std::make_shared<Sequence>();
    widening->add(convolution(320, 1280, 1), "conv_head");
    widening->add(batchNorm(1280), "bn2");
    widening->add(activation(Activation::Swish));
    BackboneLayers layers{.stages = {{"conv_stem", convolution(3, 32, 3, 2)},
                                     {"bn1", batchNorm(32)},
                                     {"act1", activation(Activation::Swish)}},
                          .neck = {{"", widening, 1}, {"pool", globalPool(false), 1}},
                          .features = 1280,
                          .pads = true,
                          .classifier = "classifier"};
    int64_t width = 32;
    for (int i = 0; const Row& row : table) {
        const auto blocks = std::make_shared<Sequence>();
        for (int j = 0; j < row.blocks; ++j) {
            const Bottleneck shape{row.kernel, width * (i == 0 ? 1 : 6), row.out, width / 4,
                                   j == 0 ? row.stride : 1};
            blocks->add(std::make_shared<InvertedResidual>(
                std::exchange(width, row.out), shape,
                Activations{Activation::Swish, Activation::Swish, sigmoidGate}));
        }
        layers.stages.push_back({.name = "blocks." + std::to_string(i),
                                 .layer = blocks,
                                 .group = i / 4,
                                 .stride = row.mapStride,
                                 .channels = width});
        ++i;
    }
    return layers;
}

} // namespace

std::vector<Backbone> mobileNets() {
    return {{.key = "mobilenetv3-large",
             .title = "MobileNetV3-Large",
             .timmName = "mobilenetv3_large_100",
             .weights = {.repository = "timm/mobilenetv3_large_100.ra_in1k",
                         .revision = "96f46a1c52932f27492dff66c72378eb99b443a7",
                         .sha256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"},
             .licence = "Apache-2.0",
             .parameters = 4'202'032,
             .trainingBytesPerPixel = 1000,
             .cost = 0.55,
             .build = mobileNetV3Large,
             .rates = {{1e-5, 1e-3}}},
            {.key = "efficientnet-b0",
             .title = "EfficientNet-B0",
             .timmName = "efficientnet_b0",
             .weights = {.repository = "timm/efficientnet_b0.ra_in1k",
                         .revision = "1b5383e5f79cc0f7fc067e372f8f26a5fa73f26a",
                         .sha256 = "d569899762ea9b1384ee07f4af64805cf8caa1c55f9253ebb1080dc40e87a2cd"},
             .licence = "Apache-2.0",
             .parameters = 4'007'548,
             .trainingBytesPerPixel = 1900,
             .cost = 1.1,
             .build = efficientNetB0,
             .rates = {{1e-5, 1e-3}}}};
}

} // namespace pupil
