#pragma once

#include "core/base/csv.h"
#include "core/labels/path_index.h"

namespace pupil {

/// A table with its header and its column of file names found.
struct TableLayout {
    QStringList header; ///< One name per column. Without a header row they are "1", "2" and so on.
    bool hasHeader = false;
    int fileColumn = 0;
    QList<CsvRow> rows; ///< Below the header.
};

/// The separator and the column are those that name the most pictures. Throws an Error if none names any.
[[nodiscard]] TableLayout layOut(const QString& text, const PathIndex& pictures, Job& job);

} // namespace pupil
