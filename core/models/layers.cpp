#include "core/models/layers.h"

#include "core/models/operators.h"

#include <cmath>
#include <span>

namespace pupil {
namespace {

class Convolution : public Layer {
public:
    Convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride)
        : m_weight(register_parameter(
              "weight", at::empty({out, in, kernel, kernel}, {}, at::MemoryFormat::ChannelsLast).zero_())),
          m_stride(stride) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return convolve(input, m_weight, m_stride, pass);
    }
    at::Tensor forwardInto(const at::Tensor& input, const Norm& norm, const Ending& ending,
                           const Pass& pass) {
        return convolveAndNormalise(input, m_weight, m_stride, norm, ending, pass);
    }
    void initialise(const at::Generator& random) override {
        const int64_t fanOut = m_weight.numel() / m_weight.size(1);
        m_weight.normal_(0, std::sqrt(2.0 / static_cast<double>(fanOut)), random);
    }

private:
    at::Tensor m_weight;
    int64_t m_stride;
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
    [[nodiscard]] const Norm& norm() const { return m_norm; }

private:
    Norm m_norm;
};

class Relu : public Layer {
public:
    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override { return input.relu_(); }
};

class MaxPool : public Layer {
public:
    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override { return maxPooled(input); }
};

/// Several layers of a sequence at once. It owns no weights.
class Fused : public Layer {
public:
    Fused(std::shared_ptr<Convolution> convolution, Norm norm)
        : m_convolution(std::move(convolution)), m_norm(std::move(norm)) {}

    /// Takes over the work of the layer that comes next, if it can.
    bool absorb(const Layer& next) {
        if (next.as<Relu>() != nullptr && !m_ending.relu) {
            m_ending.relu = true;
            return true;
        }
        if (next.as<MaxPool>() != nullptr && m_ending.relu && !m_ending.pool) {
            m_ending.pool = true;
            return true;
        }
        return false;
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return m_convolution->forwardInto(input, m_norm, m_ending, pass);
    }
    at::Tensor forwardOnto(const at::Tensor& input, const at::Tensor& residual, const Pass& pass) override {
        return m_ending.relu
                   ? Layer::forwardOnto(input, residual, pass)
                   : m_convolution->forwardInto(input, m_norm, {.residual = residual, .relu = true}, pass);
    }

private:
    std::shared_ptr<Convolution> m_convolution;
    Norm m_norm;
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

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
    double m_spread;
};

class Dropout : public Layer {
public:
    explicit Dropout(double probability) : m_kept(1 - probability) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        if (!pass.training) {
            return input;
        }
        const at::Tensor mask = at::rand(input.sizes(), pass.random) < m_kept;
        return input * mask.to(input.options()) / m_kept;
    }

private:
    double m_kept;
};

class Stateless : public Layer {
public:
    explicit Stateless(at::Tensor (*function)(const at::Tensor&)) : m_function(function) {}
    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override { return m_function(input); }

private:
    at::Tensor (*m_function)(const at::Tensor&);
};

} // namespace

at::Tensor Layer::forwardOnto(const at::Tensor& input, const at::Tensor& residual, const Pass& pass) {
    return (forward(input, pass) + residual).relu_();
}

void Sequence::add(const LayerPointer& layer, const std::string& name) {
    register_module(name.empty() ? std::to_string(children().size()) : name, layer);
    const LayerPointer last = m_steps.empty() ? nullptr : m_steps.back();
    const auto convolution = std::dynamic_pointer_cast<Convolution>(last);
    const auto fused = std::dynamic_pointer_cast<Fused>(last);
    if (const auto* norm = layer->as<BatchNorm>(); convolution && norm != nullptr) {
        m_steps.back() = std::make_shared<Fused>(convolution, norm->norm());
    } else if (!fused || !fused->absorb(*layer)) {
        m_steps.push_back(layer);
    }
}

at::Tensor Sequence::beforeLast(const at::Tensor& input, const Pass& pass) {
    at::Tensor value = input;
    for (const LayerPointer& step : std::span(m_steps).first(m_steps.size() - 1)) {
        value = step->forward(value, pass);
    }
    return value;
}

at::Tensor Sequence::forward(const at::Tensor& input, const Pass& pass) {
    return m_steps.empty() ? input : m_steps.back()->forward(beforeLast(input, pass), pass);
}

at::Tensor Sequence::forwardOnto(const at::Tensor& input, const at::Tensor& residual, const Pass& pass) {
    return m_steps.back()->forwardOnto(beforeLast(input, pass), residual, pass);
}

LayerPointer convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride) {
    return std::make_shared<Convolution>(in, out, kernel, stride);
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

LayerPointer relu() {
    return std::make_shared<Relu>();
}

LayerPointer maxPool() {
    return std::make_shared<MaxPool>();
}

LayerPointer stateless(at::Tensor (*function)(const at::Tensor&)) {
    return std::make_shared<Stateless>(function);
}

} // namespace pupil
