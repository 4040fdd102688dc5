#pragma once

#include "core/metrics/class_evaluation.h"
#include "core/metrics/measure.h"
#include "core/metrics/regression.h"

#include <functional>

namespace pupil {

/// A model's answers where the truth is known: classes or numbers, with the other left empty.
struct Assessment {
    ClassEvaluation evaluation;
    Regression regression;
    QList<int> items; ///< For each answer, the position of its image in Dataset::items, or of its row.
    Measure measure = measures::accuracy; ///< Of classes.
    /// A task's own words for how many answers are right, if it has any.
    std::function<QString(const ClassEvaluation&)> countText;
    // What may have been chosen on these very answers, and must not gain from that.
    std::optional<double> plannedThreshold; ///< That the model was trained with, if it now has another.
    bool hasMovedLimit = false;             ///< Between its two classes.
    bool isScaled = false;                  ///< By a temperature.

    [[nodiscard]] bool hasNumbers() const { return regression.total() > 0; }
    [[nodiscard]] QList<int> worstFirst() const {
        return hasNumbers() ? regression.byError() : evaluation.byLoss();
    }
    [[nodiscard]] QString answerText(int i) const {
        return hasNumbers() ? pupil::answerText(regression, i) : evaluation.answerText(i);
    }
};

} // namespace pupil
