#pragma once

#include "core/embeddings/features.h"
#include "core/project/edits.h"
#include "core/quality/problem.h"
#include "core/vectors/neighbours.h"

namespace pupil {

/// One image, or one set of duplicates with the one to keep first.
struct Finding {
    Ids ids;
    QString note;               ///< A few words to show under the images.
    QStringList labels;         ///< That its remedy gives.
    Split split = Split::Train; ///< Likewise.
    float chance = 0;           ///< That a label is wrong.
};

struct Health {
    QMap<Problem, QList<Finding>> findings;
    QHash<int, int> problems; ///< The bits of each image that has any, by id.
};

/// The slow part of a check, which holds for as long as the features do.
[[nodiscard]] Neighbours neighboursIn(const Features& features, Job& job);

/// Without features it still finds what the scan can tell: copies, dark, tiny and missing images,
/// imbalance.
[[nodiscard]] Health checkHealth(const Dataset& dataset, const Features& features,
                                 const Neighbours& neighbours, Job& job, const LabelScores& scores = {});

/// The remedy for imbalance is a training setting, not an edit.
[[nodiscard]] Edit remedyFor(Problem problem, const QList<Finding>& findings);

} // namespace pupil
