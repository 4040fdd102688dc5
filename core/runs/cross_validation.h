#pragma once

#include "core/metrics/groups.h"
#include "core/task/plan.h"
#include "core/training/events.h"

namespace pupil {

struct CrossValidation {
    DataPointer data;
    Plan plan;                ///< Of the first fold. The others take its settings.
    QList<QStringList> names; ///< Of the items that each fold holds out.
    QList<GroupResult> folds; ///< Named by their numbers.
    QList<GroupResult> groups;
    std::optional<double> baseline; ///< The score of always giving the commonest answer.
    QStringList warnings;

    [[nodiscard]] QString text() const;
};

/// Trains a model for each fold, and keeps none. The sink gets the warnings, and a notice after each fold.
[[nodiscard]] CrossValidation crossValidate(const DataPointer& data, Settings settings, int folds, Job& job,
                                            const EventSink& sink);

} // namespace pupil
