#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

inline constexpr QLatin1StringView columnPerClass("per-class"); ///< Every column of ticks is a class.

/// What the user says about a table; Pupil works out the rest.
struct TableOptions {
    QString column;                   ///< Of the labels: a name, a number from 1, or columnPerClass.
    std::optional<QString> delimiter; ///< Between the labels in a cell. Empty if a cell is one label.
    bool multiLabel = false;          ///< Several rows for one picture add up.
    QString groupColumn; ///< Of patients, lesions or the like. If it is empty, Pupil goes by the names.
    QString fileColumn;  ///< Of the images' names: a name or a number from 1.
    std::optional<bool> naIsLabel; ///< "NA" and its like are classes, and not missing labels.
    bool operator==(const TableOptions&) const = default;
};

struct TableEntry {
    QStringList labels;
    bool noneOfThem = false;
    std::optional<Split> split;
    QString group;

    /// Otherwise it gives at most a split or a group, and the image keeps its rule's label.
    [[nodiscard]] bool hasLabels() const { return noneOfThem || !labels.isEmpty(); }
};

struct LabelTable {
    QStringList files;              ///< That were read.
    QStringList columns;            ///< Those that might hold the labels.
    std::optional<Error> doubt;     ///< The options must settle this before the table can be used.
    QString reading;                ///< How it was read, in a sentence.
    QHash<int, TableEntry> entries; ///< By picture id.
    QStringList rowsWithoutFile;    ///< Their cells in the file column.
    QStringList filesWithoutRow;
    QStringList remarks; ///< On what was left out, or could be read in another way.

    [[nodiscard]] qsizetype labelledCount() const;
    [[nodiscard]] QStringList warnings() const;
};

/// Reads one label file for a dataset's images. Throws an Error if it names none of them.
[[nodiscard]] LabelTable readLabelTable(const QString& path, const Dataset& dataset,
                                        const TableOptions& options, Job& job);

} // namespace pupil
