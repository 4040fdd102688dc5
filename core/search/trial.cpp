#include "core/search/trial.h"

#include "core/nn/architecture.h"

#include <ATen/ATen.h>

#include <numeric>

namespace pupil {

double Trial::Part::share() const {
    return std::reduce(shares.begin(), shares.end());
}

Trial Trial::with(const Member& member, const at::Tensor& features, const Targets& targets,
                  qint64 widest) const {
    Trial next = *this;
    next.m_parts.removeIf([&](const Part& part) { return part.member.backbone == member.backbone; });
    for (int64_t first = 0; const Tap& tap : member.taps) {
        Part& part = next.m_parts.emplace_back(Part{.member = member, .tap = tap});
        for (const at::Tensor& pass : features.narrow(2, first, member.widthOf(tap)).unbind(1)) {
            const at::Tensor rows = standardOf(pass).applied(pass);
            part.kernels.push_back(rows.matmul(rows.t()));
        }
        first += member.widthOf(tap);
    }
    std::ranges::stable_sort(next.m_parts, std::greater(),
                             [](const Part& part) { return backboneNamed(part.member.backbone).cost; });

    std::vector<at::Tensor> kernels;
    for (const Part& part : std::as_const(next.m_parts)) {
        std::ranges::copy(part.kernels, std::back_inserter(kernels));
    }
    const KernelWeights weighed = weighKernels(kernels, targets.wanted());
    for (auto share = weighed.shares.begin(); Part& part : next.m_parts) {
        part.shares.assign(share, share + features.size(1));
        share += features.size(1);
    }
    next.prune(widest / features.size(1));
    next.m_penalty = 2 * weighed.penalty; // labels are no Gaussian process, and do better with more

    const at::Tensor mix = at::zeros_like(kernels.front());
    for (const Part& part : std::as_const(next.m_parts)) {
        for (size_t pass = 0; pass < part.kernels.size(); ++pass) {
            mix.add_(part.kernels[pass], part.shares[pass]);
        }
    }
    next.scores = fitDual(mix, targets.wanted(), targets.families(), next.m_penalty).heldOut;
    next.logits = targets.calibration(next.scores, false).logitsOf(next.scores);
    next.losses = targets.losses(next.logits);
    next.error = targets.errors(next.logits).mean().item<double>();
    return next;
}

void Trial::prune(qint64 widest) {
    constexpr double leastOfMember = 0.04;
    constexpr double leastOfTap = 0.01;
    QHash<QString, double> byMember;
    for (const Part& part : std::as_const(m_parts)) {
        byMember[part.member.backbone] += part.share();
    }
    m_parts.removeIf([&](const Part& part) {
        return byMember[part.member.backbone] < leastOfMember ||
               (part.tap != Tap() && part.share() < leastOfTap);
    });
    while (widthOf(ensemble()) > widest) {
        const auto weakest = std::ranges::min_element(m_parts, {}, [](const Part& part) {
            return part.tap == Tap() ? qInf() : part.share() / std::sqrt(part.member.widthOf(part.tap));
        });
        if (weakest->tap == Tap()) {
            break;
        }
        m_parts.erase(weakest);
    }
    const double sum = shareOf([](const Tap& /*tap*/) { return true; });
    for (Part& part : m_parts) {
        std::ranges::for_each(part.shares, [sum](double& share) { share /= sum; });
    }
}

Ensemble Trial::ensemble() const {
    Ensemble members;
    for (const Part& part : m_parts) {
        if (part.tap == Tap()) {
            members.emplace_back(part.member).taps.clear();
        }
        members.last().taps << part.tap;
    }
    return members;
}

ProbeWeights Trial::weights() const {
    ProbeWeights all{.penalty = m_penalty};
    for (const Part& part : m_parts) {
        std::ranges::copy(part.shares, std::back_inserter(all.shares));
    }
    return all;
}

double Trial::shareOf(const std::function<bool(const Tap&)>& counts) const {
    double sum = 0;
    for (const Part& part : m_parts) {
        sum += counts(part.tap) ? part.share() : 0;
    }
    return sum;
}

} // namespace pupil
