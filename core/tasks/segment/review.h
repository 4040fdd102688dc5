// A segmenter's masks on a dataset's images, against their own.
#pragma once

#include "core/vision/dense/object_review.h"

namespace pupil {

[[nodiscard]] Evaluation maskEvaluationOf(const ObjectReview& review, double threshold, Job& job);

/// An image's errors, apart by their kind.
struct MaskErrors {
    QList<Mask> right;
    QList<Mask> missed;   ///< True objects that are not found, or pixels that are taken for the background.
    QList<Mask> invented; ///< The other way about.
    QList<Mask> confused;
};

[[nodiscard]] MaskErrors maskErrorsOf(const ObjectReview& review, qsizetype image, double threshold);
/// Each image's position in the review and its score, the worst first.
[[nodiscard]] QList<std::pair<qsizetype, double>> imagesByScore(const ObjectReview& review, double threshold,
                                                                Job& job);

} // namespace pupil
