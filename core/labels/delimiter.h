#pragma once

#include <QStringList>

namespace pupil {

/// What joins several labels in these cells, or an empty text if each holds one. Throws an Error if that
/// cannot be told, as with "sea", "lion" and "sea lion".
[[nodiscard]] QString guessDelimiter(const QStringList& cells);

/// Also reads a Python or JSON list, such as ['sea', 'sunset'], and Label Studio's {"choices": [...]}.
[[nodiscard]] QStringList labelsInCell(const QString& cell, const QString& delimiter);

} // namespace pupil
