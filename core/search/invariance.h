#pragma once

// Which changes of an image its label survives, as a linear probe sees it.

#include "core/search/ensemble_fit.h"
#include "core/search/targets.h"
#include "core/task/plan.h"

namespace pupil {

struct Invariances {
    Augmentation augmentation;
    QList<PlanChoice> choices;
    qsizetype imagesSeen = 0; ///< Changed ones, by the backbones.
};

/// Fits a probe to most of the examples, and shows it the others with each change. A change stays unless the
/// probe then errs clearly more. Where the probe cannot tell, no image is flipped or turned.
[[nodiscard]] Invariances testInvariances(const TapSource& source, const ModelCard& card,
                                          const ProbeWeights& weights, const Targets& targets);

/// The views that an augmentation allows at test time, in the order in which they are worth having.
[[nodiscard]] QList<int> viewsAllowedBy(const Augmentation& augmentation, const Framing& framing);

} // namespace pupil
