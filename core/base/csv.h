#pragma once

#include <QStringList>

#include <array>
#include <limits>

namespace pupil {

inline constexpr qint64 tableByteLimit = qint64{256} << 20;
inline constexpr qint64 tableCellLimit = 20'000'000;

inline constexpr std::array csvSeparators{',', ';', '\t', '|'};

/// A byte-order mark to begin a table with. Without it, Excel takes UTF-8 for a local code page.
inline constexpr const char* spreadsheetMark = "\xEF\xBB\xBF";

struct CsvRow {
    int number = 0; ///< From 1, as a spreadsheet counts.
    QStringList cells;
    int line = 0; ///< Where it begins, as a text editor counts. A cell may have several.
};

void requireCellsWithinLimit(qint64 cells); ///< Throws an Error.

/// The text of a file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows-1252. Throws an Error if
/// it is no text.
[[nodiscard]] QString readTableText(const QString& path);

/// The rows that hold anything, with their cells trimmed. Throws an Error if a quote is never closed.
/// It may stop early once it has `enough` rows.
[[nodiscard]] QList<CsvRow> parseCsv(const QString& text, char separator,
                                     qsizetype enough = std::numeric_limits<qsizetype>::max());

enum class Negatives { AreText, AreNumbers };

/// One line with its ending. A cell that a spreadsheet would run as a formula gets an apostrophe in front.
[[nodiscard]] QByteArray csvLine(const QStringList& cells, Negatives negatives = Negatives::AreText);
/// A cell as it was before csvLine() guarded it.
[[nodiscard]] QString withoutFormulaGuard(const QString& cell);

} // namespace pupil
