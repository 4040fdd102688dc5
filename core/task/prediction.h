#pragma once

#include "core/annotations/annotation.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/metrics/policy.h"

#include <QRect>

namespace pupil {

struct Prediction {
    QString path;
    QList<double> probabilities; ///< In the order of the model's classes.
    /// The likeliest class, or for a multi-label model all that reach its threshold, or the value in words.
    /// A policy may choose another class, or say "unsure".
    QStringList labels;
    bool unfamiliar = false;     ///< It is unlike what the model was made from.
    std::optional<double> value; ///< In place of probabilities, from a model that predicts a number.

    std::optional<Policy::Ruling> ruling; ///< From a model that has a policy.
    QRect tile;   ///< The one that decided, in the image's pixels, if the model reads tiles.
    QString note; ///< On what the model did not see of the file.

    /// From a model that finds them, the surest first. Then `labels` has their counts in words.
    std::optional<QList<Box>> objects;
    QSize size; ///< Of the image that they lie in.

    [[nodiscard]] int best() const {
        if (ruling) {
            return ruling->label;
        }
        return value || objects ? 0 : answerOf(probabilities, {}).first();
    }
    [[nodiscard]] bool isUnsure() const { return ruling && ruling->unsure; }
    [[nodiscard]] bool isAlarm() const { return ruling && ruling->alarm; }
    [[nodiscard]] QString confidenceText() const {
        return value || objects ? QString() : percentText(probabilities[best()]);
    }
};

[[nodiscard]] inline Error answersAreNoNumbers() {
    return {tr("The model's answers are not numbers: its weights are damaged, or its training diverged."),
            tr("Use another model, or train again with a lower learning rate."), Error::Kind::Damaged};
}

} // namespace pupil
