#include "core/tabular/totals.h"

#include "core/tabular/cells.h"

#include <QRegularExpression>

#include <cmath>

namespace pupil {
namespace {

constexpr qsizetype wordColumns = 4; ///< The word stands in one of the first few.
constexpr qsizetype footRows = 4;

/// Of each column so far, by either decimal mark.
class ColumnSums {
public:
    explicit ColumnSums(qsizetype width) : m_columns(static_cast<size_t>(width)) {}

    void add(const CsvRow& row) {
        for (qsizetype i = 0; auto& ways : m_columns) {
            for (const DecimalMark mark : {DecimalMark::Point, DecimalMark::Comma}) {
                if (const auto number = parseNumber(row.cells[i], mark)) {
                    ways.at(static_cast<size_t>(mark)).sum += *number;
                    ++ways.at(static_cast<size_t>(mark)).count;
                }
            }
            ++i;
        }
    }

    /// Whether half of the row's numbers, or more, are the sums of their columns, or else their means.
    [[nodiscard]] bool areIn(const CsvRow& row, bool asMeans) const {
        int numbers = 0;
        int equal = 0;
        for (qsizetype i = 0; const auto& ways : m_columns) {
            const QString& cell = row.cells[i++];
            numbers += anyNumberIn(cell).value_or(0) != 0 ? 1 : 0;
            equal += ways[0].isIn(parseNumber(cell, DecimalMark::Point), asMeans) ||
                             ways[1].isIn(parseNumber(cell, DecimalMark::Comma), asMeans)
                         ? 1
                         : 0;
        }
        return equal > 0 && 2 * equal >= numbers;
    }

private:
    struct Sum {
        double sum = 0;
        int count = 0;

        [[nodiscard]] bool isIn(std::optional<double> number, bool asMean) const {
            const double expected = asMean ? sum / std::max(count, 1) : sum;
            const double rounding = asMean ? 1e-2 : 1e-3;
            return number && expected != 0 && std::abs(*number - expected) <= rounding * std::abs(expected);
        }
    };
    std::vector<std::array<Sum, 2>> m_columns;
};

bool mentionsTotal(const QString& cell) {
    return !cell.isEmpty() && (cell.front().isLetter() || !cell.back().isDigit()) &&
           (isTotalWord(cell) || (cell.contains(u' ') && (isTotalWord(cell.section(u' ', 0, 0)) ||
                                                          isTotalWord(cell.section(u' ', -1)))));
}

/// Whether one of the row's first cells meets the condition, and no other row has the same.
bool hasOwnWord(const QList<CsvRow>& rows, const CsvRow& row, const auto& condition) {
    for (qsizetype i = 0; i < std::min(wordColumns, row.cells.size()); ++i) {
        const auto isSame = [&](const CsvRow& other) { return other.cells[i] == row.cells[i]; };
        if (condition(row.cells[i]) && std::ranges::count_if(rows, isSame) == 1) {
            return true;
        }
    }
    return false;
}

/// Rows that mention a total, if every one of them adds up: "total" may also be a category.
QSet<qsizetype> subtotalsOf(const QList<CsvRow>& rows, qsizetype end) {
    auto mentions = remembering(mentionsTotal);
    QSet<qsizetype> totals;
    for (qsizetype i = 0; i < end; ++i) {
        const QStringList& cells = rows[i].cells;
        if (std::any_of(cells.begin(), cells.begin() + std::min(wordColumns, cells.size()),
                        std::ref(mentions))) {
            totals << i;
        }
    }
    const qsizetype width = rows.first().cells.size();
    ColumnSums all(width);
    ColumnSums block(width);
    for (qsizetype i = 0; i < end && !totals.isEmpty(); ++i) {
        if (!totals.contains(i)) {
            all.add(rows[i]);
            block.add(rows[i]);
        } else if (!std::exchange(block, ColumnSums(width)).areIn(rows[i], false) &&
                   !all.areIn(rows[i], false)) {
            return {};
        }
    }
    return totals;
}

/// Whether a row below the first `end` sums them up, by its word or by its numbers.
bool isFoot(const QList<CsvRow>& rows, qsizetype end, const CsvRow& row) {
    static const QRegularExpression mean(
        "^(average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media)[.:]?$",
        QRegularExpression::CaseInsensitiveOption);
    if (hasOwnWord(rows, row, isTotalWord)) {
        return true;
    }
    const bool isMean = hasOwnWord(rows, row, [](const QString& cell) { return cell.contains(mean); });
    const bool isBare =
        row.cells.first().isEmpty() &&
        std::ranges::all_of(row.cells,
                            [](const QString& cell) { return cell.isEmpty() || anyNumberIn(cell); }) &&
        hasOwnWord(rows, row, [](const QString& cell) { return cell.isEmpty(); });
    if (!isMean && !isBare && !hasOwnWord(rows, row, mentionsTotal)) {
        return false;
    }
    ColumnSums sums(row.cells.size());
    std::for_each(rows.begin(), rows.begin() + end, [&](const CsvRow& above) { sums.add(above); });
    return sums.areIn(row, isMean);
}

} // namespace

QList<CsvRow> takeTotals(QList<CsvRow>& rows) {
    qsizetype end = rows.size();
    for (qsizetype first = std::max<qsizetype>(2, end - footRows); first < end; ++first) {
        if (std::all_of(rows.cbegin() + first, rows.cend(),
                        [&](const CsvRow& row) { return isFoot(rows, first, row); })) {
            end = first;
        }
    }
    const QSet<qsizetype> subtotals = end > 0 ? subtotalsOf(rows, end) : QSet<qsizetype>();
    QList<CsvRow> totals;
    QList<CsvRow> others;
    for (qsizetype i = 0; i < rows.size(); ++i) {
        (i >= end || subtotals.contains(i) ? totals : others) << rows.at(i);
    }
    rows = std::move(others);
    return totals;
}

} // namespace pupil
