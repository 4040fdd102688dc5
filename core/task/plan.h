#pragma once

#include "core/task/settings.h"
#include "core/task/training_data.h"
#include "core/training/recipe.h"

namespace pupil {

/// Something that Pupil chose, and why.
struct PlanChoice {
    QString setting; ///< Its key.
    QString value;
    QString reason;
    bool operator==(const PlanChoice&) const = default;
};

/// A run with nothing left to choose. It is made once and stored; resuming and reports read it.
struct Plan {
    DataPointer data;
    Settings settings; ///< With all that was left open filled in.
    Recipe recipe;
    QJsonObject details; ///< What else the task has chosen or fitted.
    QList<PlanChoice> choices;
    QStringList warnings;
    /// The task still has to search, which the run does first: there it has its device, its workers and its
    /// log.
    bool isOpen = false;
    qint64 logBytes = 0; ///< The length of the run's log after that search.

    // These hold only for the present machine, and are not stored.
    QStringList machineWarnings;
    bool isOutOfProcess = false;

    /// Fills in a setting. If the user had left it open, that is recorded with the reason.
    void decide(const QString& key, const QJsonValue& value, const QString& reason);
};

[[nodiscard]] QString lineOf(const PlanChoice& choice); ///< For people.
[[nodiscard]] QJsonArray toJson(const QList<PlanChoice>& choices);
/// All that is stored but its data and its settings, which have files of their own.
[[nodiscard]] QJsonObject toJson(const Plan& plan);
[[nodiscard]] Plan withJson(Plan plan, const QJsonObject& json); ///< Throws an Error if that is damaged.

} // namespace pupil
