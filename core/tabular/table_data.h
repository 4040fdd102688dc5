#pragma once

#include "core/tabular/choices.h"
#include "core/tabular/encoder.h"
#include "core/tabular/row_groups.h"

namespace pupil {

/// What a model of rows predicts.
struct Target {
    QStringList classes; ///< None for a number.
    Scale scale;
    QList<double> range; ///< The lowest and the highest answer, if there are such.

    [[nodiscard]] bool isNumber() const { return classes.isEmpty(); }
    [[nodiscard]] double numberFor(float output) const;
    /// Each cell's number, or the position of its class. NaN if it is missing or its class is unknown.
    [[nodiscard]] std::vector<double> truthsOf(const ColumnValues& column) const;
};

/// A table, ready to learn from.
struct TableData {
    SheetPointer sheet;
    TableChoices choices; ///< Completed.
    Notation notation;    ///< As it was read.
    Target target;
    Encoder encoder;
    cv::Mat inputs;             ///< For each of the sheet's rows.
    std::vector<double> truths; ///< Likewise.
    RowKeys keys;
    std::vector<int> clusters; ///< Likewise, as from clustersOf().
    std::vector<int> training;
    std::vector<int> validation;
    QStringList titles;  ///< Of the last field's categories, if the choices name a table of them.
    QString fingerprint; ///< Of the values and the split, however they were written.
    QStringList warnings;
};

using TablePointer = std::shared_ptr<const TableData>;

/// What a task wants made of a sheet.
struct TableNeeds {
    QList<Field> fields;
    CategoryRule categories;
    bool needsEveryCategory = false; ///< A row that lacks one is left out, as is a row with no answer.
    QString needed;                  ///< What such rows lack, in words.
    QStringList warnings;            ///< Of the task's own.
};

/// For completed choices. Throws an Error if nothing can be learnt from the table so.
[[nodiscard]] TableData encodeTable(const SheetPointer& sheet, const TableChoices& choices,
                                    const TableNeeds& needs, Job& job);

/// Those of the training rows that a run holds back, to choose its epoch on.
[[nodiscard]] std::vector<int> tuningRows(const TableData& data, double share);

/// Says which rows the split keeps together. Empty if none.
[[nodiscard]] QString groupingText(const TableData& data);

} // namespace pupil
