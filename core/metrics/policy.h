// From probabilities to what is done: when to raise an alarm, and when to say "unsure".
#pragma once

#include "core/metrics/class_evaluation.h"

#include <QJsonObject>

namespace pupil {

/// For a model that gives each image one class.
struct Policy {
    QList<int> watched;   ///< The classes that must not be missed, rising. None if there is no goal.
    double missShare = 0; ///< The goal: the most of their images that may be missed.
    double threshold = 0; ///< Their probabilities' sum, from which the answer is one of them.
    double unsureBelow = 0;

    struct Ruling {
        int label = 0;
        bool alarm = false;
        bool unsure = false; ///< It does not take an alarm back.
    };
    [[nodiscard]] Ruling rule(const QList<double>& probabilities) const;
    [[nodiscard]] bool hasGoal() const { return !watched.isEmpty(); }
    [[nodiscard]] bool isSet() const { return hasGoal() || unsureBelow > 0; }
    bool operator==(const Policy&) const = default;
};

inline constexpr const char* unsureLabel = "unsure";

/// Throws an Error for shares out of range, and unless a goal leaves some class unwatched.
void validate(const Policy& policy, qsizetype classCount);

/// With the highest threshold that meets its goal at 95% confidence or, if the images are too few for any,
/// one that misses none of them. Throws an Error if none is of a watched class.
[[nodiscard]] Policy withThreshold(Policy policy, const ClassEvaluation& evaluation);

/// How a policy does on some images.
struct Trade {
    int watched = 0;
    int watchedGroups = 0; ///< As many independent images as they are worth.
    int missed = 0;
    double missBound = 1; ///< The true share of misses is at most this, at 95% confidence.
    int needed = 0;       ///< The fewest watched images that could show the goal to be met.
    int others = 0;
    int falseAlarms = 0;
    double falseAlarmsLow = 0; ///< With the next, a 95% interval for their true share.
    double falseAlarmsHigh = 1;
    int unsure = 0;
    int sure = 0;
    int sureAndRight = 0;
    bool meetsGoal = false; ///< At that confidence.
};
[[nodiscard]] Trade tradeOf(const Policy& policy, const ClassEvaluation& evaluation);

[[nodiscard]] QString policyText(const Policy& policy, const QStringList& classes);
[[nodiscard]] QStringList tradeSentences(const Trade& trade, const Policy& policy);

[[nodiscard]] QJsonObject toJson(const Policy& policy, const QStringList& classes);
[[nodiscard]] Policy policyFromJson(const QJsonValue& json, const QStringList& classes); ///< It validates.

} // namespace pupil
