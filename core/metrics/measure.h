#pragma once

#include "core/base/choice.h"

#include <QJsonObject>

#include <optional>

namespace pupil {

struct Assessment;

/// What a model is judged by.
struct Measure {
    enum class Better { Higher, Lower };

    const char* key = "accuracy";               ///< In JSON: never changes.
    const char* title = QT_TR_NOOP("Accuracy"); ///< Pass it through tr().
    Better better = Better::Higher;
    bool isShare = true; ///< From 0 to 1, and shown as a percentage.

    bool operator==(const Measure& other) const { return std::string_view(key) == other.key; }
};

namespace measures {
inline constexpr Measure accuracy;
inline constexpr Measure f1{.key = "f1",
                            .title = QT_TR_NOOP("F1")}; ///< Over all answers, for several labels.
inline constexpr Measure balancedAccuracy{.key = "balanced_accuracy",
                                          .title = QT_TR_NOOP("Balanced accuracy")};
/// All that can be measured of a classifier where only its first class occurs.
inline constexpr Measure falseAlarmRate{
    .key = "false_alarm_rate", .title = QT_TR_NOOP("False alarm rate"), .better = Measure::Better::Lower};
inline constexpr Measure rmse{
    .key = "rmse", .title = QT_TR_NOOP("RMSE"), .better = Measure::Better::Lower, .isShare = false};
} // namespace measures

void registerMeasure(const Measure& measure); ///< A task's own, so that files which name it can be read.
[[nodiscard]] Measure measureNamed(const QString& key); ///< Accuracy if it is unknown.

struct Metrics {
    double loss = 0;
    double score = 0;
    Measure measure = measures::accuracy;
    std::optional<double> accuracy; ///< Beside an F1 or a balanced accuracy.
    int count = 0;                  ///< Of the answers, where that is known.

    /// Of which more is better.
    [[nodiscard]] double merit() const { return measure.better == Measure::Better::Higher ? score : -score; }
    [[nodiscard]] double standardError() const; ///< Of the score, roughly. 0 with no count.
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
