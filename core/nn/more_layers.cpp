#include "core/nn/more_layers.h"

#include "core/nn/operators.h"

namespace pupil {
namespace {

std::string scalarIn(Graph& graph, double value) {
    return graph.constant({1}, {static_cast<float>(value)});
}

class GeneralConvolution : public Layer {
public:
    explicit GeneralConvolution(const ConvolutionShape& shape)
        : m_shape(shape), m_weight(register_parameter(
                              "weight", at::empty({shape.transposed ? shape.in : shape.out,
                                                   (shape.transposed ? shape.out : shape.in) / shape.groups,
                                                   shape.kernel, shape.kernel},
                                                  at::kFloat, at::MemoryFormat::ChannelsLast)
                                            .zero_())),
          m_bias(shape.withBias ? register_parameter("bias", at::zeros({shape.out})) : at::Tensor()) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        if (!m_shape.transposed) {
            return convolve(
                input,
                {.weight = m_weight, .bias = m_bias, .stride = m_shape.stride, .padding = m_shape.padding},
                pass);
        }
        return at::convolution(input, castFor(input, m_weight), castFor(input, m_bias),
                               {m_shape.stride, m_shape.stride}, {m_shape.padding, m_shape.padding}, {1, 1},
                               /*transposed=*/true, {0, 0}, m_shape.groups);
    }
    void initialise(const at::Generator& random) override { m_weight.normal_(0, m_shape.spread, random); }
    std::string describe(Graph& graph, const std::string& input) const override {
        if (m_shape.transposed) {
            return Layer::describe(graph, input);
        }
        std::vector inputs{input, constantIn(graph, m_weight)};
        if (m_bias.defined()) {
            inputs.push_back(constantIn(graph, m_bias));
        }
        return graph.add("Conv", inputs,
                         {{"kernel_shape", Graph::Numbers(2, m_shape.kernel)},
                          {"strides", Graph::Numbers(2, m_shape.stride)},
                          {"pads", Graph::Numbers(4, m_shape.padding)},
                          {"group", m_shape.groups}});
    }

private:
    ConvolutionShape m_shape;
    at::Tensor m_weight;
    at::Tensor m_bias;
};

class Dense : public Layer {
public:
    Dense(int64_t in, int64_t out, Activation activation)
        : m_weight(register_parameter("weight", at::zeros({out, in}))),
          m_bias(register_parameter("bias", at::zeros({out}))), m_activation(activation) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return project(input, m_weight, m_bias, m_activation, pass);
    }
    void initialise(const at::Generator& random) override { m_weight.normal_(0, 0.02, random); }
    std::string describe(Graph& graph, const std::string& input) const override {
        const std::string product = graph.add("MatMul", {input, constantIn(graph, m_weight.t())});
        return activationIn(graph, graph.add("Add", {product, constantIn(graph, m_bias)}), m_activation);
    }

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
    Activation m_activation;
};

class LayerNorm : public Layer {
public:
    LayerNorm(int64_t width, double epsilon, bool onMaps)
        : m_weight(register_parameter("weight", at::ones({width}))),
          m_bias(register_parameter("bias", at::zeros({width}))), m_epsilon(epsilon), m_onMaps(onMaps) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        const at::Tensor output =
            at::layer_norm(m_onMaps ? input.permute({0, 2, 3, 1}) : input, m_weight.sizes(),
                           castFor(input, m_weight), castFor(input, m_bias), m_epsilon);
        return m_onMaps ? output.permute({0, 3, 1, 2}) : output;
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        const auto mean = [&](const std::string& values) {
            return graph.add("ReduceMean", {values}, {{"axes", Graph::Numbers{-1}}});
        };
        const std::string rows = m_onMaps ? permutation({0, 2, 3, 1})->describe(graph, input) : input;
        const std::string centred = graph.add("Sub", {rows, mean(rows)});
        const std::string variance = mean(graph.add("Mul", {centred, centred}));
        const std::string spread =
            graph.add("Sqrt", {graph.add("Add", {variance, scalarIn(graph, m_epsilon)})});
        const std::string scaled =
            graph.add("Mul", {graph.add("Div", {centred, spread}), constantIn(graph, m_weight)});
        const std::string output = graph.add("Add", {scaled, constantIn(graph, m_bias)});
        return m_onMaps ? permutation({0, 3, 1, 2})->describe(graph, output) : output;
    }

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
    double m_epsilon;
    bool m_onMaps;
};

} // namespace

LayerPointer generalConvolution(const ConvolutionShape& shape) {
    return std::make_shared<GeneralConvolution>(shape);
}

LayerPointer hardSigmoid() {
    // Spelt out, because OpenCV 5.0 takes any product with a HardSigmoid for a HardSwish.
    return stateless(at::hardsigmoid, [](Graph& graph, const std::string& input) {
        const std::string line =
            graph.add("Add", {graph.add("Div", {input, scalarIn(graph, 6)}), scalarIn(graph, 0.5)});
        return graph.add("Clip", {line, graph.constant({}, {0}), graph.constant({}, {1})});
    });
}

LayerPointer permutation(const std::vector<int64_t>& order) {
    const auto forward = [=](const at::Tensor& input) { return input.permute(order); };
    return stateless(forward, [=](Graph& graph, const std::string& input) {
        return graph.add("Transpose", {input}, {{"perm", order}});
    });
}

LayerPointer dense(int64_t in, int64_t out, Activation activation) {
    return std::make_shared<Dense>(in, out, activation);
}

LayerPointer perceptron(int64_t width, int64_t hidden) {
    const auto layers = std::make_shared<Sequence>();
    layers->add(dense(width, hidden, Activation::Gelu), "fc1");
    layers->add(dense(hidden, width), "fc2");
    return layers;
}

LayerPointer layerNorm(int64_t width, double epsilon, bool onMaps) {
    return std::make_shared<LayerNorm>(width, epsilon, onMaps);
}

} // namespace pupil
