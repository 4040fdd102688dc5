#pragma once

// From a sheet's text to values.

#include "core/tabular/sheet.h"

namespace pupil {

enum class ColumnKind { Category, Number, Date, Ignore };

inline constexpr std::array columnKindChoices{
    Choice{ColumnKind::Category, "category", QT_TR_NOOP("Category")},
    Choice{ColumnKind::Number, "number", QT_TR_NOOP("Number")},
    Choice{ColumnKind::Date, "date", QT_TR_NOOP("Date")},
    Choice{ColumnKind::Ignore, "ignore", QT_TR_NOOP("Ignore")},
};

[[nodiscard]] ColumnKind proposedKind(const Sheet& sheet, int column);
[[nodiscard]] ColumnKind proposedTargetKind(const Sheet& sheet, int column);

[[nodiscard]] inline int missingAs(ColumnKind kind, const Survey& survey) {
    return kind == ColumnKind::Number || kind == ColumnKind::Date ? survey.blank : survey.missing;
}

/// How numbers and dates are written, as far as that is known.
struct Notation {
    std::optional<DecimalMark> mark;
    std::optional<DateOrder> order;
    bool operator==(const Notation&) const = default;
};

/// A column's cells. A category has texts, empty where one is missing; numbers and dates have NaN there.
struct ColumnValues {
    QStringList texts;
    std::vector<double> numbers;
};

class ColumnReader {
public:
    /// What is `chosen` overrules the sheet. What is `usual` counts only where the sheet leaves a doubt.
    ColumnReader(const Sheet& sheet, const Notation& chosen, const Notation& usual = {});

    /// Throws an Error that names the column and the line of a cell that is not of that kind, or is
    /// ambiguous. What is among the `classes` is never missing, even if it is "NA".
    [[nodiscard]] ColumnValues read(int column, ColumnKind kind, const QStringList& classes = {}) const;
    [[nodiscard]] const Notation& notation() const { return m_whole; } ///< Of the sheet as a whole.

private:
    [[nodiscard]] DecimalMark markOf(int column) const;
    [[nodiscard]] DateOrder orderOf(int column) const;
    [[nodiscard]] Error fault(int column, int row, const QString& what, const QString& remedy,
                              Error::Kind kind) const;

    const Sheet& m_sheet;
    Notation m_chosen;
    Notation m_whole;
};

} // namespace pupil
