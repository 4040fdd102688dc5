#pragma once

#include "core/labels/headings.h"
#include "core/labels/label_file.h"
#include "core/labels/sheet_layout.h"

namespace pupil {

/// One sheet of a label file, with its rows matched to a dataset's images.
struct LabelSheet : LabelFileLayout {
    QString path;
    QString title;                   ///< For messages.
    std::optional<NamedSplit> split; ///< That the name of the sheet, the file or its folder says.
    QList<PathIndex::Match> matches; ///< By row.
    QList<CsvRow> imageRows;         ///< Totals, units and notes have no say in what a column is.
    QList<int> imageIds;             ///< By image row.

    [[nodiscard]] QString stem() const;
    [[nodiscard]] bool isFor(Split wanted) const { return split && split->split == wanted; }
    [[nodiscard]] QStringList headingsOf(const QList<int>& columns) const;
    [[nodiscard]] QString fileIn(const CsvRow& row) const;
    [[nodiscard]] QSet<int> images() const;
    [[nodiscard]] QSet<QString> valuesIn(int column) const; ///< Of the image rows, without the empty one.
};

/// Throws an Error that names the file if it cannot be read, or names none of the images.
[[nodiscard]] QList<LabelSheet> readLabelSheets(const QString& path, const Dataset& dataset,
                                                const PathIndex& images, const LabelFileOptions& options,
                                                Job& job);

} // namespace pupil
