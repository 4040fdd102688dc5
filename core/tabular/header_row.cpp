#include "core/tabular/header_row.h"

#include "core/tabular/cells.h"

#include <QMap>
#include <QSet>

namespace pupil {
namespace {

constexpr qsizetype rowsSampled = 200;
using SomeRows = std::span<const CsvRow>;

SomeRows sampleOf(const QList<CsvRow>& rows) {
    return SomeRows(rows).first(std::min(rows.size(), rowsSampled));
}

/// How many rows have the commonest number of cells, and that number. One cell is no table.
std::pair<qsizetype, qsizetype> usualWidth(SomeRows rows) {
    QMap<qsizetype, qsizetype> counts;
    std::pair<qsizetype, qsizetype> usual;
    for (const CsvRow& row : rows) {
        if (const qsizetype width = row.cells.size(); width > 1) {
            usual = std::max(usual, {++counts[width], width});
        }
    }
    return usual;
}

qsizetype filledCells(const CsvRow& row) {
    return row.cells.size() - row.cells.count(QString());
}

/// A title or a note fills less than half of its row, or only the first cell.
bool isHeading(const CsvRow& row, qsizetype width) {
    const qsizetype filled = filledCells(row);
    return 2 * filled >= width && (filled > 1 || row.cells.first().isEmpty()) &&
           !row.cells.first().startsWith("# ");
}

/// Whether the first row has a word where the second has a number.
bool namesNumbers(SomeRows rows) {
    for (qsizetype i = 0; rows.size() > 1 && i < rows[0].cells.size(); ++i) {
        if (anyNumberIn(rows[1].cells.value(i)) && !anyNumberIn(rows[0].cells[i]) &&
            !holdsNoQuantity(rows[0].cells[i])) {
            return true;
        }
    }
    return false;
}

/// As years and wavelengths do, which name the columns of many tables.
bool risesAlong(const CsvRow& row) {
    std::vector<double> numbers;
    for (const QString& cell : row.cells) {
        if (const auto number = anyNumberIn(cell)) {
            numbers.push_back(*number);
        }
    }
    return numbers.size() >= 5 && std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

/// Whether there are columns of a few words that repeat, and the first row has none of those words.
bool standsApart(SomeRows rows) {
    bool isApart = false;
    for (qsizetype i = 0; i < rows[0].cells.size(); ++i) {
        QSet<QString> below;
        for (const CsvRow& row : rows.subspan(1)) {
            below << row.cells.value(i);
        }
        if (const QString& own = rows[0].cells[i];
            !holdsNoQuantity(own) && !anyNumberIn(own) && 5 * below.size() < std::ssize(rows)) {
            if (below.contains(own)) {
                return false;
            }
            isApart = true;
        }
    }
    return isApart;
}

bool beginsWithData(SomeRows rows) {
    const bool hasNumber =
        std::ranges::any_of(rows[0].cells, [](const QString& cell) { return anyNumberIn(cell).has_value(); });
    return hasNumber && !namesNumbers(rows) && !standsApart(rows) &&
           (rows.size() < 2 || !risesAlong(rows[0]) || risesAlong(rows[1]));
}

} // namespace

/// The one that cuts most rows alike. Commas lose a tie, because they also stand in numbers and in text.
char separatorOf(const QString& text) {
    char best = ',';
    qsizetype most = 0;
    for (const char separator : csvSeparators) {
        try {
            const QList<CsvRow> rows = text.contains(QLatin1Char(separator))
                                           ? parseCsv(text, separator, rowsSampled)
                                           : QList<CsvRow>();
            if (const qsizetype alike = usualWidth(sampleOf(rows)).first; alike > 0 && alike >= most) {
                best = separator;
                most = alike;
            }
        } catch (const Error&) {
            // Quotes that make no sense with one separator may with another.
            best = most == 0 ? separator : best;
        }
    }
    return best;
}

TableStart startOf(const QList<CsvRow>& rows) {
    const SomeRows sample = sampleOf(rows);
    const qsizetype width = usualWidth(sample).second;
    const auto wide = std::ranges::find_if(
        sample, [&](const CsvRow& row) { return row.cells.size() >= width && isHeading(row, width); });
    qsizetype first = wide == sample.end() ? 0 : wide - sample.begin();
    if (first > 0 && beginsWithData(sample.subspan(first)) && isHeading(sample[first - 1], width)) {
        --first; // every row below the header ends in a separator, or has a cell too many
    }
    // A title of several cells, with the header below it.
    for (qsizetype next = first + 1; next < std::ssize(sample) && filledCells(sample[next - 1]) < width;
         ++next) {
        if (filledCells(sample[next]) > filledCells(sample[first]) && namesNumbers(sample.subspan(next)) &&
            std::ranges::none_of(sample[next].cells,
                                 [](const QString& cell) { return anyNumberIn(cell).has_value(); })) {
            first = next;
        }
    }
    return {.row = first, .isHeader = !beginsWithData(sample.subspan(first)), .width = width};
}

} // namespace pupil
