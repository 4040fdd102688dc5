#include "core/search/ridge.h"

#include <ATen/ATen.h>

#include <map>

namespace pupil {
namespace {

/// Solves each family's own block of a matrix against its rows of `residuals`.
at::Tensor solvedByFamily(const at::Tensor& residuals, const at::Tensor& diagonal,
                          std::span<const int> families,
                          const std::function<at::Tensor(const at::Tensor& rows)>& blockOf) {
    std::map<int, std::vector<int64_t>> members;
    for (int64_t row = 0; const int family : families) {
        members[family].push_back(row++);
    }
    at::Tensor solved = residuals / diagonal.clamp_min(1e-6).unsqueeze(1);
    for (const auto& [family, positions] : members) {
        if (positions.size() > 1) {
            const at::Tensor rows = at::tensor(positions);
            solved.index_copy_(0, rows, at::linalg_solve(blockOf(rows), residuals.index_select(0, rows)));
        }
    }
    return solved;
}

/// Rounding in single precision grows with the sums, and must never outweigh the penalty.
at::Tensor factorWithPenalty(const at::Tensor& products, double penalty) {
    products.diagonal().add_(std::max(penalty, 2e-6 * products.trace().item<double>()));
    return at::linalg_cholesky(products);
}

at::Tensor withOnes(const at::Tensor& features) {
    return at::constant_pad_nd(features, {0, 1}, 1);
}

} // namespace

at::Tensor Standard::applied(const at::Tensor& features) const {
    return (features - centre).mul_(scale);
}

Standard standardOf(const at::Tensor& features) {
    constexpr double rounding = 1e-6; // of features that are the same for all images, and must not be raised
    const at::Tensor centre = features.mean(0);
    const at::Tensor variances = (features - centre).square_().mean(0);
    const at::Tensor scale = (variances + 0.1 * variances.mean() + 1e-12).pow(-0.25);
    const at::Tensor length = ((variances + rounding * centre.square()) * scale.square()).sum() + rounding;
    return {.centre = centre, .scale = scale / length.sqrt()};
}

KernelWeights weighKernels(const std::vector<at::Tensor>& kernels, const at::Tensor& wanted) {
    constexpr int rounds = 5; // short of convergence, which keeps the shares nearer to equal
    const at::Tensor centred = wanted - wanted.mean(0);
    KernelWeights weights{.shares = std::vector(kernels.size(), 1 / static_cast<double>(kernels.size())),
                          .penalty = 0.3};
    for (int round = 0; round < rounds; ++round) {
        const at::Tensor mix = at::zeros_like(kernels.front());
        for (size_t i = 0; i < kernels.size(); ++i) {
            mix.add_(kernels[i], weights.shares[i]);
        }
        const at::Tensor inverse = at::cholesky_inverse(factorWithPenalty(mix, weights.penalty)).contiguous();
        const at::Tensor coefficients = inverse.matmul(centred);
        const at::Tensor fit = coefficients.matmul(coefficients.t());
        const auto ratio = [](const at::Tensor& explained, const at::Tensor& expected) {
            return std::max(explained.item<double>(), 1e-12) / std::max(expected.item<double>(), 1e-3);
        };
        double sum = 0;
        for (size_t i = 0; i < kernels.size(); ++i) {
            const at::Tensor cells = kernels[i].flatten();
            sum += weights.shares[i] *= ratio(cells.dot(fit.flatten()), cells.dot(inverse.flatten()));
        }
        std::ranges::for_each(weights.shares, [sum](double& share) { share /= sum; });
        weights.penalty = std::clamp(weights.penalty * ratio(fit.trace(), inverse.trace()) / sum, 0.01, 10.0);
    }
    return weights;
}

DualFit fitDual(const at::Tensor& kernel, const at::Tensor& wanted, std::span<const int> families,
                double penalty) {
    const at::Tensor inverse = at::cholesky_inverse(factorWithPenalty(kernel + 1, penalty));
    const at::Tensor coefficients = inverse.matmul(wanted);
    const auto blockOf = [&](const at::Tensor& rows) { return inverse.index({rows.unsqueeze(1), rows}); };
    return {.coefficients = coefficients,
            .heldOut = wanted - solvedByFamily(coefficients, inverse.diagonal(), families, blockOf)};
}

PrimalFit::PrimalFit(int64_t width, int64_t outputs)
    : m_products(at::zeros({width + 1, width + 1})), m_weights(at::zeros({width + 1, outputs})) {}

void PrimalFit::add(const at::Tensor& features, const at::Tensor& wanted) {
    const at::Tensor rows = withOnes(features);
    m_products.addmm_(rows.t(), rows);
    m_weights.addmm_(rows.t(), wanted);
}

at::Tensor PrimalFit::solve(double penalty) {
    m_products = factorWithPenalty(m_products, penalty);
    return m_weights = at::cholesky_solve(m_weights, m_products);
}

at::Tensor PrimalFit::heldOut(const at::Tensor& features, const at::Tensor& wanted,
                              std::span<const int> families) const {
    const at::Tensor rows = withOnes(features);
    const at::Tensor whitened = at::linalg_solve_triangular(m_products, rows.t(), /*upper=*/false).t();
    const auto blockOf = [&](const at::Tensor& members) {
        const at::Tensor own = whitened.index_select(0, members);
        return at::eye(members.numel()) - own.matmul(own.t());
    };
    return wanted -
           solvedByFamily(wanted - rows.matmul(m_weights), 1 - whitened.square().sum(1), families, blockOf);
}

} // namespace pupil
