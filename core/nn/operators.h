#pragma once

// The costly operators. On a CPU they are Pupil's kernels where those are the faster, and everywhere else
// LibTorch's.

#include "core/nn/layers.h"

namespace pupil {

inline constexpr double normEpsilon = 1e-5;

/// It has as many groups as the weight's inputs go into the channels.
struct ConvFilter {
    at::Tensor weight;
    at::Tensor bias; ///< May be undefined.
    int64_t stride = 1;
    int64_t padding = 0;
};

struct Norm {
    at::Tensor weight;
    at::Tensor bias;
    at::Tensor mean;
    at::Tensor variance;
};

/// What follows a norm, in this order. A residual goes with a ReLU or no activation, and pooling with a ReLU
/// and no residual. A GELU never follows.
struct Ending {
    at::Tensor residual;
    Activation activation = Activation::None;
    bool pool = false; ///< The maximum of 3 x 3 windows, at a stride of 2.
};

[[nodiscard]] at::Tensor convolve(const at::Tensor& input, const ConvFilter& filter, const Pass& pass);
[[nodiscard]] at::Tensor normalise(const at::Tensor& input, const Norm& norm, const Ending& ending,
                                   const Pass& pass);
/// The filter has no bias.
[[nodiscard]] at::Tensor convolveAndNormalise(const at::Tensor& input, const ConvFilter& filter,
                                              const Norm& norm, const Ending& ending, const Pass& pass);
/// A dense layer along the last axis.
[[nodiscard]] at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias,
                                 Activation activation, const Pass& pass);
/// Of batches x places x features, with that many heads.
[[nodiscard]] at::Tensor attended(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                                  int64_t heads);
[[nodiscard]] at::Tensor activated(const at::Tensor& input, Activation activation); ///< A ReLU overwrites it.
[[nodiscard]] at::Tensor maxPooled(const at::Tensor& input);

} // namespace pupil
