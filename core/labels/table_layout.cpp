#include "core/labels/table_layout.h"

namespace pupil {
namespace {

constexpr int titleRowLimit = 100;

bool isFileHeading(const QString& cell) {
    static const QRegularExpression names(
        "^(image|img|file|photo|picture|f)?(name|path|id|file|filename|filepath)?s?$");
    const QString name = plainName(cell);
    return name.size() > 1 && names.match(name).hasMatch();
}

/// What, beyond its matches, shows a column to hold file names.
enum class Sign { None, Heading, Extensions };

struct Candidate {
    QList<CsvRow> rows;
    int column = 0;
    qsizetype firstMatch = 0; ///< Among the rows.
    /// Compared in order: pictures named, its sign, rows as wide as the first that names one.
    std::tuple<qsizetype, Sign, qsizetype> merit;
};

Candidate weigh(const QList<CsvRow>& rows, int column, const PathIndex& pictures, Job& job) {
    Candidate candidate{.rows = rows, .column = column, .firstMatch = -1};
    auto& [named, sign, even] = candidate.merit;
    QSet<int> found;
    for (qsizetype i = 0; i < rows.size(); ++i) {
        job.yield();
        const QStringList& cells = rows[i].cells;
        if (cells.size() < 2 || column >= cells.size()) {
            continue;
        }
        const int id = pictures.find(withoutFormulaGuard(cells[column])).id;
        if (id != PathIndex::Match::none) {
            candidate.firstMatch = found.isEmpty() ? i : candidate.firstMatch;
            found << id;
            sign = cells[column].contains(u'.') ? Sign::Extensions : sign;
            even += cells.size() == rows[candidate.firstMatch].cells.size() ? 1 : 0;
        } else if (found.isEmpty() && i < titleRowLimit) {
            sign = isFileHeading(cells[column]) ? Sign::Heading : sign;
        }
    }
    named = found.size();
    return candidate;
}

/// Pictures named 1.jpg, 2.jpg... are also "named" by a column of row numbers, so a sign counts for more.
bool isBetter(const Candidate& a, const Candidate& b) {
    const auto& [namedA, signA, evenA] = a.merit;
    const auto& [namedB, signB, evenB] = b.merit;
    if (signA != signB && 2 * std::min(namedA, namedB) >= std::max({namedA, namedB, qsizetype{1}})) {
        return signA > signB;
    }
    return a.merit > b.merit;
}

/// Above the first picture there may be a title, the header, and rows whose files are absent.
qsizetype headerRow(const Candidate& table) {
    static const QRegularExpression fileLike(R"(\d|[/\\]|\.\w{3,4}$)");
    qsizetype header = -1;
    for (qsizetype i = table.firstMatch - 1; i >= 0; --i) {
        const QStringList& cells = table.rows[i].cells;
        const QString own = cells.value(table.column);
        const bool namesOthers = cells.size() - cells.count(QString()) > (own.isEmpty() ? 0 : 1);
        if (namesOthers && isFileHeading(own)) {
            return i;
        }
        if (namesOthers && header < 0 && cells.size() >= table.rows[table.firstMatch].cells.size() - 1 &&
            !own.contains(fileLike)) {
            header = i;
        }
    }
    return header;
}

} // namespace

TableLayout layOut(const QString& text, const PathIndex& pictures, Job& job) {
    constexpr int columnsSearched = 64;
    Candidate best;
    std::optional<Error> fault;
    for (const char separator : csvSeparators) {
        try {
            const QList<CsvRow> rows =
                text.contains(QLatin1Char(separator)) ? parseCsv(text, separator) : QList<CsvRow>();
            qsizetype width = 0;
            for (const CsvRow& row : rows) {
                width = std::max(width, row.cells.size());
            }
            for (int column = 0; column < width; ++column) {
                if (column < columnsSearched || column == width - 1) {
                    best = std::max(best, weigh(rows, column, pictures, job),
                                    [](const auto& a, const auto& b) { return isBetter(b, a); });
                }
            }
        } catch (const Error& error) {
            fault = fault.value_or(error); // quotes that make no sense with one separator may with another
        }
    }
    if (std::get<0>(best.merit) == 0) {
        throw fault.value_or(
            Error(tr("No column of it names any of the pictures."),
                  tr("It needs a column of file names and one of labels, separated by commas, semicolons, "
                     "tabs or bars. Check that it belongs to this folder.")));
    }
    const qsizetype header = headerRow(best);
    TableLayout layout{
        .hasHeader = header >= 0, .fileColumn = best.column, .rows = best.rows.mid(header + 1)};
    if (layout.hasHeader) {
        std::ranges::transform(best.rows[header].cells, std::back_inserter(layout.header),
                               withoutFormulaGuard);
        layout.rows.removeIf([&](const CsvRow& row) { return row.cells == best.rows.at(header).cells; });
    } else {
        layout.rows.erase(layout.rows.begin(), std::ranges::find_if(layout.rows, [](const CsvRow& row) {
                              return row.cells.size() - row.cells.count(QString()) > 1;
                          }));
        for (qsizetype i = 1; i <= best.rows[best.firstMatch].cells.size(); ++i) {
            layout.header << toText(i);
        }
    }
    return layout;
}

} // namespace pupil
