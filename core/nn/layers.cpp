#include "core/nn/layers.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/device/backend.h"
#include "core/nn/operators.h"

#include <cmath>
#include <numbers>
#include <span>

namespace pupil {
namespace {

Graph::Attributes window(int64_t side, int64_t stride) {
    return {{"kernel_shape", Graph::Numbers(2, side)},
            {"strides", Graph::Numbers(2, stride)},
            {"pads", Graph::Numbers(4, side / 2)}};
}

class Convolution : public Layer {
public:
    Convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride, int64_t groups)
        : m_filter{.weight =
                       register_parameter("weight", at::empty({out, in / groups, kernel, kernel}, at::kFloat,
                                                              at::MemoryFormat::ChannelsLast)
                                                        .zero_()),
                   .stride = stride,
                   .padding = kernel / 2},
          m_groups(groups) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return convolve(input, m_filter, pass);
    }
    void initialise(const at::Generator& random) override {
        const int64_t fanOut = m_filter.weight.numel() / m_filter.weight.size(1) / m_groups;
        // In the order of memory, which LibTorch fills many times faster.
        m_filter.weight.permute({0, 2, 3, 1})
            .normal_(0, std::sqrt(2.0 / static_cast<double>(fanOut)), random);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        Graph::Attributes attributes = window(m_filter.weight.size(2), m_filter.stride);
        attributes["group"] = m_groups;
        return graph.add("Conv", {input, constantIn(graph, m_filter.weight)}, attributes);
    }
    [[nodiscard]] const ConvFilter& filter() const { return m_filter; }

private:
    ConvFilter m_filter;
    int64_t m_groups;
};

class BatchNorm : public Layer {
public:
    explicit BatchNorm(int64_t channels)
        : m_norm{.weight = register_parameter("weight", at::ones({channels})),
                 .bias = register_parameter("bias", at::zeros({channels})),
                 .mean = register_buffer("running_mean", at::zeros({channels})),
                 .variance = register_buffer("running_var", at::ones({channels}))} {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return normalise(input, m_norm, {}, pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        return graph.add("BatchNormalization",
                         {input, constantIn(graph, m_norm.weight), constantIn(graph, m_norm.bias),
                          constantIn(graph, m_norm.mean), constantIn(graph, m_norm.variance)},
                         {{"epsilon", static_cast<float>(normEpsilon)}});
    }
    [[nodiscard]] const Norm& norm() const { return m_norm; }

private:
    Norm m_norm;
};

class Activate : public Layer {
public:
    explicit Activate(Activation kind) : m_kind(kind) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return activated(input, m_kind);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        return activationIn(graph, input, m_kind);
    }
    [[nodiscard]] Activation kind() const { return m_kind; }

private:
    Activation m_kind;
};

class MaxPool : public Layer {
public:
    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override { return maxPooled(input); }
    std::string describe(Graph& graph, const std::string& input) const override {
        return graph.add("MaxPool", {input}, window(3, 2));
    }
};

/// Several layers of a sequence at once. It owns no weights.
class Fused : public Layer {
public:
    Fused(std::shared_ptr<Convolution> convolution, std::shared_ptr<BatchNorm> norm)
        : m_convolution(std::move(convolution)), m_norm(std::move(norm)) {}

    /// Takes over the work of the layer that comes next, if it can.
    bool absorb(const Layer& next) {
        if (const auto* activate = next.as<Activate>();
            activate != nullptr && m_ending.activation == Activation::None) {
            m_ending.activation = activate->kind();
            return true;
        }
        if (next.as<MaxPool>() != nullptr && m_ending.activation == Activation::Relu && !m_ending.pool) {
            m_ending.pool = true;
            return true;
        }
        return false;
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return convolveAndNormalise(input, m_convolution->filter(), m_norm->norm(), m_ending, pass);
    }
    at::Tensor forwardOnto(const at::Tensor& input, const at::Tensor& residual, Activation activation,
                           const Pass& pass) {
        return convolveAndNormalise(input, m_convolution->filter(), m_norm->norm(),
                                    {.residual = residual, .activation = activation}, pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        std::string value = m_norm->describe(graph, m_convolution->describe(graph, input));
        value = activationIn(graph, value, m_ending.activation);
        return m_ending.pool ? MaxPool().describe(graph, value) : value;
    }

private:
    std::shared_ptr<Convolution> m_convolution;
    std::shared_ptr<BatchNorm> m_norm;
    Ending m_ending;
};

class Linear : public Layer {
public:
    Linear(int64_t in, int64_t out, bool withBias, double spread)
        : m_weight(register_parameter("weight", at::zeros({out, in}))),
          m_bias(withBias ? register_parameter("bias", at::zeros({out})) : at::Tensor()), m_spread(spread) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return at::linear(input, m_weight, m_bias);
    }
    void initialise(const at::Generator& random) override { m_weight.normal_(0, m_spread, random); }
    std::string describe(Graph& graph, const std::string& input) const override {
        const at::Tensor bias = m_bias.defined() ? m_bias : at::zeros({m_weight.size(0)});
        return graph.add("Gemm", {input, constantIn(graph, m_weight), constantIn(graph, bias)},
                         {{"transB", int64_t{1}}});
    }

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
    double m_spread;
};

class Dropout : public Layer {
public:
    explicit Dropout(double probability) : m_kept(1 - probability) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return pass.training ? input * chanceMask(input, m_kept, 1 / m_kept, 0, pass) : input;
    }
    std::string describe(Graph& /*graph*/, const std::string& input) const override { return input; }

private:
    double m_kept;
};

class Stateless : public Layer {
public:
    Stateless(LayerOperation operation, LayerDescription description)
        : m_operation(std::move(operation)), m_description(std::move(description)) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override { return m_operation(input); }
    std::string describe(Graph& graph, const std::string& input) const override {
        return m_description ? m_description(graph, input) : Layer::describe(graph, input);
    }

private:
    LayerOperation m_operation;
    LayerDescription m_description;
};

} // namespace

at::Tensor castFor(const at::Tensor& input, const at::Tensor& weight) {
    return weight.defined() ? weight.to(input.scalar_type()) : weight;
}

std::string activationIn(Graph& graph, const std::string& input, Activation activation) {
    const auto number = [&](float value) { return graph.constant({1}, {value}); };
    switch (activation) {
    case Activation::Relu:
        return graph.add("Relu", {input});
    case Activation::HardSwish:
        return graph.add("Mul",
                         {input, graph.add("HardSigmoid", {input}, {{"alpha", 1.F / 6}, {"beta", 0.5F}})});
    case Activation::Swish:
        return graph.add("Mul", {input, graph.add("Sigmoid", {input})});
    case Activation::Gelu: {
        const std::string error =
            graph.add("Erf", {graph.add("Div", {input, number(std::numbers::sqrt2_v<float>)})});
        const std::string doubled = graph.add("Mul", {input, graph.add("Add", {error, number(1)})});
        return graph.add("Mul", {doubled, number(0.5F)});
    }
    case Activation::None:
        break;
    }
    return input;
}

std::string constantIn(Graph& graph, const at::Tensor& tensor) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    const std::span values(plain.const_data_ptr<float>(), plain.numel());
    std::string name = graph.constant(plain.sizes().vec(), {values.begin(), values.end()});
    graph.constants.back().source = tensor.unsafeGetTensorImpl();
    return name;
}

/// LibTorch's generator would take a third of a small network's step, so it gives only a key for each row's
/// own.
at::Tensor chanceMask(const at::Tensor& rows, double probability, double chosen, double otherwise,
                      const Pass& pass) {
    const auto key = at::randint(int64_t{1} << 62, {}, pass.random, at::kLong).item<int64_t>();
    const int first = pass.rows ? pass.rows->first : 0;
    const std::array values{static_cast<float>(otherwise), static_cast<float>(chosen)};
    const at::Tensor mask = at::empty(rows.sizes(), at::kFloat);
    for (int64_t row = 0; row < rows.size(0); ++row) {
        Random random{static_cast<std::uint64_t>(key), static_cast<std::uint64_t>(first + row)};
        for (float& cell : std::span(mask.data_ptr<float>() + row * rows.size(1), rows.size(1))) {
            cell = values[random.chance(probability) ? 1 : 0];
        }
    }
    return sentTo(mask, rows.device()).to(rows.scalar_type());
}

std::string Layer::describe(Graph& /*graph*/, const std::string& /*input*/) const {
    throw Error(tr("This kind of model cannot be exported."), tr("Use it through Pupil's command line."),
                Error::Kind::Unsupported);
}

void Sequence::add(const LayerPointer& layer, const std::string& name) {
    register_module(name.empty() ? std::to_string(children().size()) : name, layer);
    const LayerPointer last = m_steps.empty() ? nullptr : m_steps.back();
    const auto convolution = std::dynamic_pointer_cast<Convolution>(last);
    const auto fused = std::dynamic_pointer_cast<Fused>(last);
    if (const auto norm = std::dynamic_pointer_cast<BatchNorm>(layer); convolution && norm) {
        m_steps.back() = std::make_shared<Fused>(convolution, norm);
    } else if (!fused || !fused->absorb(*layer)) {
        m_steps.push_back(layer);
    }
}

at::Tensor Sequence::allBut(size_t left, const at::Tensor& input, const Pass& pass) {
    at::Tensor value = input;
    for (const LayerPointer& step : std::span(m_steps).first(m_steps.size() - left)) {
        value = step->forward(value, pass);
    }
    return value;
}

at::Tensor Sequence::forward(const at::Tensor& input, const Pass& pass) {
    return allBut(0, input, pass);
}

at::Tensor Sequence::forwardOnto(const at::Tensor& input, const at::Tensor& residual, Activation activation,
                                 const Pass& pass) {
    return dynamic_cast<Fused&>(*m_steps.back())
        .forwardOnto(allBut(1, input, pass), residual, activation, pass);
}

std::string Sequence::describe(Graph& graph, const std::string& input) const {
    return describeAllBut(0, graph, input);
}

std::string Sequence::describeAllBut(size_t left, Graph& graph, const std::string& input) const {
    std::string value = input;
    for (const LayerPointer& step : std::span(m_steps).first(m_steps.size() - left)) {
        value = step->describe(graph, value);
    }
    return value;
}

LayerPointer stateless(LayerOperation operation, LayerDescription description) {
    return std::make_shared<Stateless>(std::move(operation), std::move(description));
}

LayerPointer convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride) {
    return std::make_shared<Convolution>(in, out, kernel, stride, 1);
}

LayerPointer depthwiseConvolution(int64_t channels, int64_t kernel, int64_t stride) {
    return std::make_shared<Convolution>(channels, channels, kernel, stride, channels);
}

LayerPointer batchNorm(int64_t channels) {
    return std::make_shared<BatchNorm>(channels);
}

LayerPointer linear(int64_t in, int64_t out, bool withBias, double spread) {
    return std::make_shared<Linear>(in, out, withBias, spread);
}

LayerPointer dropout(double probability) {
    return std::make_shared<Dropout>(probability);
}

LayerPointer activation(Activation kind) {
    return std::make_shared<Activate>(kind);
}

LayerPointer relu() {
    return activation(Activation::Relu);
}

LayerPointer maxPool() {
    return std::make_shared<MaxPool>();
}

LayerPointer globalPool(bool withMaximum) {
    const auto forward = [=](const at::Tensor& input) {
        const at::Tensor mean = input.mean({2, 3}, false, at::kFloat);
        return withMaximum ? at::cat({input.amax({2, 3}).to(at::kFloat), mean}, 1) : mean;
    };
    return stateless(forward, [=](Graph& graph, const std::string& input) {
        std::string pooled = graph.add("GlobalAveragePool", {input});
        if (withMaximum) {
            pooled =
                graph.add("Concat", {graph.add("GlobalMaxPool", {input}), pooled}, {{"axis", int64_t{1}}});
        }
        return graph.add("Flatten", {pooled});
    });
}

} // namespace pupil
