#pragma once

#include "core/metrics/evaluation.h"
#include "core/metrics/measure.h"
#include "core/metrics/regression.h"

namespace pupil {

/// A model's answers where the truth is known: classes or numbers, with the other left empty.
struct Assessment {
    Evaluation evaluation;
    Regression regression;
    QList<int> items; ///< For each answer, the position of its picture in Dataset::items, or of its row.
    Measure measure = Measure::Accuracy; ///< Of classes.
    bool findsAnomalies = false;         ///< Then class 0 is normal, and class 1 a defect.
    // What may have been chosen on these very answers, and must not gain from that.
    std::optional<double> plannedThreshold; ///< That the model was trained with, if it now has another.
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
