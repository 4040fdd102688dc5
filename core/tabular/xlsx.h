#pragma once

#include "core/base/error.h"
#include "core/tabular/workbook.h"

namespace pupil {

/// The visible sheets, whose rows end at their last value.
/// FreeXL 2.0 would lose inline strings, which are all the text that pandas and openpyxl write, and read the
/// text of a formula as 0.
[[nodiscard]] QList<Worksheet> readXlsx(const QString& path, Job& job);

[[nodiscard]] Error damagedWorkbook();
[[nodiscard]] QString workbookNumber(double number); ///< With the 15 digits that a spreadsheet keeps.

} // namespace pupil
