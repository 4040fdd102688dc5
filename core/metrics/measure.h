#pragma once

#include "core/base/choice.h"

#include <QJsonObject>

#include <optional>

namespace pupil {

struct Assessment;

/// What a model is judged by.
enum class Measure {
    Accuracy,
    F1,               ///< Over all answers, for several labels.
    BalancedAccuracy, ///< The mean of the classes' recalls.
    FalseAlarms,      ///< All that can be measured of an anomaly model without defects.
    Rmse,
    Distance,
};

inline constexpr std::array measureChoices{
    Choice{Measure::Accuracy, "accuracy", QT_TR_NOOP("Accuracy")},
    Choice{Measure::F1, "f1", QT_TR_NOOP("F1")},
    Choice{Measure::BalancedAccuracy, "balanced_accuracy", QT_TR_NOOP("Balanced accuracy")},
    Choice{Measure::FalseAlarms, "false_alarm_rate", QT_TR_NOOP("False alarm rate")},
    Choice{Measure::Rmse, "rmse", QT_TR_NOOP("RMSE")},
    Choice{Measure::Distance, "distance", QT_TR_NOOP("Distance")},
};

[[nodiscard]] constexpr bool isShare(Measure measure) {
    return measure != Measure::Rmse && measure != Measure::Distance;
}

struct Metrics {
    double loss = 0;
    double score = 0;
    Measure measure = Measure::Accuracy;
    std::optional<double> accuracy; ///< Beside an F1 or a balanced accuracy.
    int count = 0;                  ///< Of the answers, where that is known.

    /// Of which more is better.
    [[nodiscard]] double merit() const {
        return isShare(measure) && measure != Measure::FalseAlarms ? score : -score;
    }
    [[nodiscard]] double standardError() const; ///< Of the score, roughly. 0 with no count.
    [[nodiscard]] double accuracyOrZero() const {
        return measure == Measure::Accuracy ? score : accuracy.value_or(0);
    }
};

[[nodiscard]] Metrics metricsOf(const Assessment& assessment); ///< Needs an answer.

/// `json` with valid_loss, and the score under its measure's key.
[[nodiscard]] QJsonObject withMetrics(QJsonObject json, const Metrics& metrics);
[[nodiscard]] Metrics metricsFromJson(const QJsonValue& json);

// For people.
[[nodiscard]] QString measureName(Measure measure); ///< As within a sentence.
[[nodiscard]] QString scoreText(const Metrics& metrics);
[[nodiscard]] QString namedScoreText(const Metrics& metrics);  ///< As in "accuracy 90.0%".
[[nodiscard]] QString titledScoreText(const Metrics& metrics); ///< As in "Accuracy 90.0%".
[[nodiscard]] QString axisTitle(Measure measure);
[[nodiscard]] double plotted(const Metrics& metrics); ///< On that axis.

} // namespace pupil
