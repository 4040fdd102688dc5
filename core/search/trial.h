#pragma once

#include "core/search/ensemble_fit.h"
#include "core/search/targets.h"

namespace pupil {

/// An ensemble, weighed and cross-validated on some examples.
class Trial {
public:
    Trial() = default;

    /// This one with a member added, or in the place of that with the same backbone. `features` has all its
    /// taps for the targets' examples. Taps and members that count for little are left out, as are as many
    /// more as make it fit `widest`.
    [[nodiscard]] Trial with(const Member& member, const at::Tensor& features, const Targets& targets,
                             qint64 widest) const;

    [[nodiscard]] Ensemble ensemble() const; ///< The costliest backbone comes first.
    [[nodiscard]] ProbeWeights weights() const;
    [[nodiscard]] double shareOf(const std::function<bool(const Tap&)>& counts) const; ///< Of the weights.

    // Held out.
    at::Tensor scores;
    at::Tensor logits;
    at::Tensor losses;
    double error = 0;

private:
    struct Part {
        Member member; ///< Its taps do not matter.
        Tap tap;
        std::vector<at::Tensor> kernels; ///< One for each pass.
        std::vector<double> shares;

        [[nodiscard]] double share() const;
    };

    void prune(qint64 widest);

    QList<Part> m_parts;
    double m_penalty = 1;
};

} // namespace pupil
