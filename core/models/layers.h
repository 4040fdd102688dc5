#pragma once

// Layers draw from a generator that they are given, never from LibTorch's global one: a prediction or a
// summary made on another thread must not change what a run learns.

#include <ATen/core/Generator.h>
#include <torch/nn/module.h>

#include <memory>
#include <string>
#include <vector>

namespace pupil {

/// What differs between one forward pass and another.
struct Pass {
    bool training = false;
    double normMomentum = 0.1; ///< The weight of this batch in the norm layers' running statistics.
    at::Generator random;      ///< On the CPU; for dropout, so needed only in training.
};

class Layer : public torch::nn::Module {
public:
    [[nodiscard]] virtual at::Tensor forward(const at::Tensor& input, const Pass& pass) = 0;
    /// Draws this layer's own starting weights, not its children's.
    virtual void initialise(const at::Generator& /*random*/) {}
};

using LayerPointer = std::shared_ptr<Layer>;

/// Runs its children in the order they were added.
class Sequence : public Layer {
public:
    /// `name` becomes part of the parameters' names; by default it is the child's position.
    void add(const LayerPointer& layer, const std::string& name = {});
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override;

private:
    std::vector<LayerPointer> m_layers;
};

[[nodiscard]] LayerPointer convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride = 1);
[[nodiscard]] LayerPointer batchNorm(int64_t channels);
/// Its weights start with a standard deviation of `spread`.
[[nodiscard]] LayerPointer linear(int64_t in, int64_t out, bool withBias, double spread);
[[nodiscard]] LayerPointer dropout(double probability);
[[nodiscard]] LayerPointer relu(); ///< Overwrites its input.
[[nodiscard]] LayerPointer stateless(at::Tensor (*function)(const at::Tensor&));

/// A part of a network that the summary lists, and that has one learning rate.
struct Stage {
    std::string name;
    LayerPointer layer;
    int group = 0;
};

/// A backbone without its head: pictures in, a map of `features` channels out.
struct Body {
    std::vector<Stage> stages;
    int64_t features = 0;
};

} // namespace pupil
