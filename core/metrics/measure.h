#pragma once

#include "core/base/choice.h"
#include "core/metrics/assessment.h"

#include <QJsonObject>

#include <array>

namespace pupil {

/// What a run is judged by. Only of an accuracy is more better.
enum class Measure { Accuracy, Rmse, Distance };

inline constexpr std::array measureChoices{
    Choice{Measure::Accuracy, "accuracy", QT_TR_NOOP("Accuracy")},
    Choice{Measure::Rmse, "rmse", QT_TR_NOOP("RMSE")},
    Choice{Measure::Distance, "distance", QT_TR_NOOP("Distance")},
};

struct Metrics {
    double loss = 0;
    double score = 0;
    Measure measure = Measure::Accuracy;

    [[nodiscard]] double merit() const { return measure == Measure::Accuracy ? score : -score; }
    [[nodiscard]] double accuracyOrZero() const { return measure == Measure::Accuracy ? score : 0; }
};

[[nodiscard]] Metrics metricsOf(const Assessment& assessment); ///< Needs an answer.

/// `json` with valid_loss, and the score under its measure's key.
[[nodiscard]] QJsonObject withMetrics(QJsonObject json, const Metrics& metrics);
[[nodiscard]] Metrics metricsFromJson(const QJsonValue& json);

// For people.
[[nodiscard]] QString scoreText(const Metrics& metrics);
[[nodiscard]] QString namedScoreText(const Metrics& metrics); ///< As in "accuracy 90.0%".
[[nodiscard]] QString axisTitle(Measure measure);
[[nodiscard]] double plotted(const Metrics& metrics); ///< On that axis.

} // namespace pupil
