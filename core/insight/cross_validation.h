#pragma once

#include "core/insight/groups.h"
#include "core/training/config.h"
#include "core/training/events.h"

namespace pupil {

struct CrossValidation {
    Dataset dataset;
    TrainingConfig config;    ///< As it was decided for the first fold.
    QList<int> foldOfItem;    ///< As from foldsOf().
    QList<GroupResult> folds; ///< Named by their numbers.
    QList<GroupResult> groups;
    std::optional<double> baseline; ///< The score of always giving the commonest class, if each has one.
    QStringList warnings;

    [[nodiscard]] QString text() const;
};

/// Trains a model for each fold, and keeps none. The sink gets the warnings, and a notice after each fold.
[[nodiscard]] CrossValidation crossValidate(const Dataset& dataset, TrainingConfig config, int folds,
                                            Job& job, const EventSink& sink);

} // namespace pupil
