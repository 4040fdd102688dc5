#pragma once

#include "core/embeddings/features.h"

namespace pupil {

struct WrongLabel {
    int id = 0;
    QStringList suggested;
    float chance = 0; ///< That the label is wrong.
};

/// The labels that are likely to be wrong, going by held-out scores, the likeliest first. The scores are
/// the `known` ones if those cover the dataset, and else those of a discriminant on the features.
[[nodiscard]] QList<WrongLabel> findWrongLabels(const Dataset& dataset, const Features& features, Job& job,
                                                const LabelScores& known = {});

} // namespace pupil
