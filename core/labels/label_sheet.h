#pragma once

#include "core/labels/file_roles.h"
#include "core/labels/label_table.h"
#include "core/labels/table_layout.h"

namespace pupil {

/// One table of a label file, with its rows matched to a dataset's images.
struct LabelSheet : TableLayout {
    QString path;
    QString title;                   ///< For messages.
    std::optional<NamedSplit> split; ///< That the name of the sheet, the file or its folder says.
    QList<PathIndex::Match> matches; ///< By row.
    QList<CsvRow> imageRows;         ///< Totals, units and notes have no say in what a column is.
    QList<int> imageIds;             ///< By image row.

    [[nodiscard]] QString stem() const;
    [[nodiscard]] QString fileIn(const CsvRow& row) const;
    [[nodiscard]] QSet<int> images() const;
    [[nodiscard]] QSet<QString> valuesIn(int column) const; ///< Of the image rows, without the empty one.
};

/// Throws an Error that names the file if it cannot be read, or names none of the images.
[[nodiscard]] QList<LabelSheet> readLabelSheets(const QString& path, const Dataset& dataset,
                                                const PathIndex& images, const TableOptions& options,
                                                Job& job);

} // namespace pupil
