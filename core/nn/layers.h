#pragma once

// Layers draw from a generator that they are given, never from LibTorch's global one: a prediction or a
// summary made on another thread must not change what a run learns.

#include "core/nn/graph.h"
#include "core/nn/kernels/activation.h"
#include "core/nn/safetensors.h"

#include <ATen/core/Generator.h>
#include <torch/nn/module.h>

namespace pupil {

/// What has been worked out from weights, such as the forms that the kernels read.
class PackedWeights {
public:
    /// `form` tells apart what is made of one tensor.
    [[nodiscard]] const at::Tensor& formOf(const at::Tensor& weight, std::array<int64_t, 2> form,
                                           const auto& make) {
        at::Tensor& kept = m_forms[{weight.const_data_ptr(), form}];
        return kept.defined() ? kept : kept = make();
    }

private:
    std::map<std::pair<const void*, std::array<int64_t, 2>>, at::Tensor> m_forms;
};

/// A part of a batch.
struct Rows {
    int first = 0;
    int count = 0;
    int total = 0;
};

/// What differs between one forward pass and another.
struct Pass {
    bool training = false;
    /// Norm layers use their running statistics, and leave them alone, in training too.
    bool fixedNorms = false;
    double normMomentum = 0.1; ///< The weight of this batch in the norm layers' running statistics.
    at::Generator random;      ///< On the CPU; for dropout, so needed only in training.
    /// Where the pass has only a part of its batch. Dropout draws for the whole, so dividing changes no mask.
    std::optional<Rows> rows;
    at::ScalarType type = at::kFloat; ///< For the backbone. The weights and the head stay 32-bit.
    /// For passes with no gradients, between which the weights do not change. The first fills it.
    PackedWeights* packed = nullptr;
    bool allowsInt8 = false; ///< With `packed`, for dense layers on a CPU. See core/device/precision.h.
    /// A transformer leaves the tokens that its last attention reads here, ready to take their gradient.
    at::Tensor* tokens = nullptr;

    [[nodiscard]] bool usesBatchStatistics() const { return training && !fixedNorms; }
};

class Layer : public torch::nn::Module {
public:
    [[nodiscard]] virtual at::Tensor forward(const at::Tensor& input, const Pass& pass) = 0;
    /// Draws this layer's own starting weights, not its children's.
    virtual void initialise(const at::Generator& /*random*/) {}
    /// Adds what forward() does outside training to the graph, and returns the name of its result.
    /// Throws an Error for a layer that cannot be exported.
    virtual std::string describe(Graph& graph, const std::string& input) const;
};

/// In the number type of the input, unless it is undefined.
[[nodiscard]] at::Tensor castFor(const at::Tensor& input, const at::Tensor& weight);
std::string activationIn(Graph& graph, const std::string& input, Activation activation);
/// Adds a copy of the tensor to the graph, and returns its name.
std::string constantIn(Graph& graph, const at::Tensor& tensor);
/// For each cell of a batch of rows, `chosen` with that probability and else `otherwise`.
[[nodiscard]] at::Tensor chanceMask(const at::Tensor& rows, double probability, double chosen,
                                    double otherwise, const Pass& pass);

using LayerPointer = std::shared_ptr<Layer>;

/// Runs its children in the order they were added. A convolution, its norm, and any activation and pooling
/// that follow run as one.
class Sequence : public Layer {
public:
    /// `name` becomes part of the parameters' names; by default it is the child's position.
    void add(const LayerPointer& layer, const std::string& name = {});
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override;
    std::string describe(Graph& graph, const std::string& input) const override;

protected:
    /// forward(), plus the residual, through a ReLU or no activation. The last layers must be a convolution
    /// and its norm.
    [[nodiscard]] at::Tensor forwardOnto(const at::Tensor& input, const at::Tensor& residual,
                                         Activation activation, const Pass& pass);
    /// All steps but the last `left`, of which a fused run of layers is one.
    [[nodiscard]] at::Tensor allBut(size_t left, const at::Tensor& input, const Pass& pass);
    std::string describeAllBut(size_t left, Graph& graph, const std::string& input) const;

private:
    std::vector<LayerPointer> m_steps;
};

using LayerOperation = std::function<at::Tensor(const at::Tensor& input)>;
using LayerDescription = std::function<std::string(Graph& graph, const std::string& input)>;
/// A layer that has no weights, and is the same in every pass. Without a description it cannot be exported.
[[nodiscard]] LayerPointer stateless(LayerOperation operation, LayerDescription description = {});

[[nodiscard]] LayerPointer convolution(int64_t in, int64_t out, int64_t kernel, int64_t stride = 1);
[[nodiscard]] LayerPointer depthwiseConvolution(int64_t channels, int64_t kernel, int64_t stride);
[[nodiscard]] LayerPointer batchNorm(int64_t channels);
/// Its weights start with a standard deviation of `spread`.
[[nodiscard]] LayerPointer linear(int64_t in, int64_t out, bool withBias, double spread);
[[nodiscard]] LayerPointer dropout(double probability);
[[nodiscard]] LayerPointer activation(Activation kind);
[[nodiscard]] LayerPointer relu();    ///< Overwrites its input.
[[nodiscard]] LayerPointer maxPool(); ///< 3 x 3 windows at a stride of 2.
/// Each channel's mean over the whole map, after its maximum if that is asked for.
[[nodiscard]] LayerPointer globalPool(bool withMaximum);

/// A part of a network that the summary lists, and that has one learning rate.
struct Stage {
    std::string name; ///< Begins its parameters' names. It may have dots, or be empty.
    LayerPointer layer;
    int group = 0;
    /// If what it gives is one of the backbone's feature maps: the input's pixels along the side of a cell.
    int stride = 0;
    int64_t channels = 0; ///< Of that map.
};

/// A backbone without its head.
struct BackboneLayers {
    std::vector<Stage> stages; ///< From images to a map, or to tokens.
    /// From there to a row for each image. With none, the head pools the map.
    std::vector<Stage> neck;
    int64_t features = 0; ///< What the last of those gives.
    /// Its strided convolutions are padded, which centres the first cell on the first pixel.
    bool pads = false;
    std::string classifier = "fc"; ///< timm's name for the last layer.
    /// Gives weights that its publisher has named otherwise timm's names.
    TensorMap (*translate)(const TensorMap&) = nullptr;
};

} // namespace pupil
