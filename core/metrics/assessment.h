#pragma once

#include "core/metrics/evaluation.h"
#include "core/metrics/regression.h"

namespace pupil {

/// A model's answers where the truth is known: classes or numbers, with the other left empty.
struct Assessment {
    Evaluation evaluation;
    Regression regression;
    QList<int> items; ///< For each answer, the position of its picture in Dataset::items, or of its row.

    [[nodiscard]] bool hasNumbers() const { return regression.total() > 0; }
    [[nodiscard]] QList<int> worstFirst() const {
        return hasNumbers() ? regression.byError() : evaluation.byLoss();
    }
    [[nodiscard]] QString answerText(int i) const {
        return hasNumbers() ? pupil::answerText(regression, i) : evaluation.answerText(i);
    }
};

} // namespace pupil
