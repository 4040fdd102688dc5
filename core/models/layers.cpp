#include "core/models/layers.h"

#include <cmath>

namespace pupil {
namespace {

class Convolution : public Layer {
public:
    Convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride)
        : m_weight(register_parameter(
              "weight", at::empty({out, in, kernel, kernel}, {}, at::MemoryFormat::ChannelsLast).zero_())),
          m_stride(stride) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return at::conv2d(input, m_weight, {}, m_stride, m_weight.size(2) / 2);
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
        : m_weight(register_parameter("weight", at::ones({channels}))),
          m_bias(register_parameter("bias", at::zeros({channels}))),
          m_mean(register_buffer("running_mean", at::zeros({channels}))),
          m_variance(register_buffer("running_var", at::ones({channels}))) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return at::batch_norm(input, m_weight, m_bias, m_mean, m_variance, pass.training, pass.normMomentum,
                              1e-5, true);
    }

private:
    at::Tensor m_weight;
    at::Tensor m_bias;
    at::Tensor m_mean;
    at::Tensor m_variance;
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

void Sequence::add(const LayerPointer& layer, const std::string& name) {
    m_layers.push_back(register_module(name.empty() ? std::to_string(m_layers.size()) : name, layer));
}

at::Tensor Sequence::forward(const at::Tensor& input, const Pass& pass) {
    at::Tensor value = input;
    for (const LayerPointer& layer : m_layers) {
        value = layer->forward(value, pass);
    }
    return value;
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
    return stateless([](const at::Tensor& input) -> at::Tensor { return input.relu_(); });
}

LayerPointer stateless(at::Tensor (*function)(const at::Tensor&)) {
    return std::make_shared<Stateless>(function);
}

} // namespace pupil
