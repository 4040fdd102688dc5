#pragma once

#include "core/base/csv.h"
#include "core/labels/path_index.h"

namespace pupil {

/// A sheet with its header and its column of file names found.
struct LabelFileLayout {
    QString sheet;      ///< Its name, if it is one of a workbook's several.
    QStringList header; ///< One name per column. Without a header row they are "1", "2" and so on.
    bool hasHeader = false;
    int fileColumn = 0;
    bool namesAreNumbers = false; ///< As row numbers and many other things are.
    QList<CsvRow> rows;           ///< Below the header.
};

/// The sheets in a file that name images: one, or several of a workbook. The separator and the column are
/// those that name the most, unless `fileColumn` says which it is. Throws an Error if there is none.
[[nodiscard]] QList<LabelFileLayout> layOut(const QString& path, const QString& fileColumn,
                                            const PathIndex& images, Job& job);

} // namespace pupil
