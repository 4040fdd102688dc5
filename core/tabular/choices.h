#pragma once

#include "core/tabular/columns.h"

#include <QJsonObject>
#include <QMap>

namespace pupil {

/// What the user says about a table. Pupil proposes what is left empty.
struct TableChoices {
    QString task; ///< Its key.
    QString target;
    QString user;
    QString item;
    QMap<QString, ColumnKind> kinds;
    Notation notation;
    double validShare = 0.2;
    quint32 seed = 0;
    QString titles;         ///< A table of items and what they are called.
    QString group;          ///< The column whose rows of one value stay on one side of the split.
    bool autoGroups = true; ///< Pupil looks for such a column, and keeps repeated rows together.
    std::optional<bool>
        naIsClass;            ///< In the target, "NA" and the other words for a missing value are classes.
    bool keepsTotals = false; ///< Rows that sum up the others count, as in what earlier releases saved.
    bool operator==(const TableChoices&) const = default;
};

// These give the sheet's own names, and throw an Error for one that it lacks.
/// With no name, that of the column at `otherwise`.
[[nodiscard]] QString columnNamed(const Sheet& sheet, const QString& name, qsizetype otherwise);
[[nodiscard]] TableChoices withNamesOf(const Sheet& sheet,
                                       TableChoices choices); ///< In its group and its kinds.

[[nodiscard]] QJsonObject toJson(const Notation& notation);
[[nodiscard]] Notation notationFromJson(const QJsonValue& json);
[[nodiscard]] QJsonObject toJson(const TableChoices& choices);
[[nodiscard]] TableChoices choicesFromJson(const QJsonValue& json);
/// Those of a run or a model, whose split had no groups unless it says so.
[[nodiscard]] TableChoices pastChoicesFromJson(const QJsonValue& json);

} // namespace pupil
