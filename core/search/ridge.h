#pragma once

// Ridge regression with an intercept. One solution also tells what a fit without any one family of examples
// would say of that family, so cross-validation costs nothing more.

#include <ATen/core/Tensor.h>

#include <functional>
#include <span>

namespace pupil {

/// (features - centre) * scale has rows of about length 1, in which quiet features are raised somewhat.
struct Standard {
    at::Tensor centre;
    at::Tensor scale;

    [[nodiscard]] at::Tensor applied(const at::Tensor& features) const;
};
[[nodiscard]] Standard standardOf(const at::Tensor& features);

struct KernelWeights {
    std::vector<double> shares; ///< They add up to 1.
    double penalty = 1;
};
/// The mix of kernels, and the penalty, under which `wanted` is likeliest as a Gaussian process (MacKay's
/// updates). It looks at no held-out score, so those stay fair.
[[nodiscard]] KernelWeights weighKernels(const std::vector<at::Tensor>& kernels, const at::Tensor& wanted);

struct DualFit {
    at::Tensor coefficients; ///< Examples x outputs. Their sum is the intercept.
    at::Tensor heldOut;
};
[[nodiscard]] DualFit fitDual(const at::Tensor& kernel, const at::Tensor& wanted,
                              std::span<const int> families, double penalty);

/// The same fit for more examples than a kernel could hold. They come in parts, and no family is divided.
class PrimalFit {
public:
    PrimalFit(int64_t width, int64_t outputs);

    void add(const at::Tensor& features, const at::Tensor& wanted);
    /// Features x outputs, and a last row of intercepts. Call it once, after the last add().
    at::Tensor solve(double penalty);
    /// For a part that was added.
    [[nodiscard]] at::Tensor heldOut(const at::Tensor& features, const at::Tensor& wanted,
                                     std::span<const int> families) const;

private:
    at::Tensor m_products; ///< After solve(), their Cholesky factor.
    at::Tensor m_weights;
};

} // namespace pupil
