#pragma once

// The costly operators. On an x86 processor they are Pupil's kernels where those are the faster, and
// everywhere else LibTorch's.

#include "core/nn/layers.h"

namespace pupil {

inline constexpr double normEpsilon = 1e-5;

struct Norm {
    at::Tensor weight;
    at::Tensor bias;
    at::Tensor mean;
    at::Tensor variance;
};

/// What follows a norm, in this order. Pooling goes with a ReLU and no residual.
struct Ending {
    at::Tensor residual;
    bool relu = false;
    bool pool = false; ///< The maximum of 3 x 3 windows, at a stride of 2.
};

[[nodiscard]] at::Tensor convolve(const at::Tensor& input, const at::Tensor& weight, int64_t stride,
                                  const Pass& pass);
[[nodiscard]] at::Tensor normalise(const at::Tensor& input, const Norm& norm, const Ending& ending,
                                   const Pass& pass);
[[nodiscard]] at::Tensor convolveAndNormalise(const at::Tensor& input, const at::Tensor& weight,
                                              int64_t stride, const Norm& norm, const Ending& ending,
                                              const Pass& pass);
[[nodiscard]] at::Tensor maxPooled(const at::Tensor& input);

} // namespace pupil
