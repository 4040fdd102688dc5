#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/metrics/evaluation.h"

namespace pupil {

struct Prediction {
    QString path;
    QList<double> probabilities; ///< In the order of the model's classes.
    /// The likeliest class, or for a multi-label model all that reach its threshold, or the value in words.
    QStringList labels;
    bool unfamiliar = false;     ///< It is unlike what the model was made from.
    std::optional<double> value; ///< In place of probabilities, from a model that predicts a number.

    [[nodiscard]] int best() const { return value ? 0 : answerOf(probabilities, {}).first(); }
    [[nodiscard]] QString confidenceText() const {
        return value ? QString() : percentText(probabilities[best()]);
    }
};

[[nodiscard]] inline Error answersAreNoNumbers() {
    return {tr("The model's answers are not numbers: its weights are damaged, or its training diverged."),
            tr("Use another model, or train again with a lower learning rate.")};
}

} // namespace pupil
