#include "core/tabular/columns.h"

#include <QRegularExpression>

namespace pupil {
namespace {

constexpr int fewValues = 20;

/// A few stray cells among many values are mistakes to fix, and not categories.
bool isMostly(int count, const Sheet& sheet, const Survey& survey) {
    const int present = sheet.rowCount() - survey.blank;
    return count > 0 && (count == present ||
                         (count >= 0.9 * present && (survey.distinct > fewValues || count + 1 == present)));
}

/// Numbers are a spreadsheet's dates where they stand among dates, or under a date's name.
bool holdsDates(const Sheet& sheet, int column) {
    static const QRegularExpression dated(
        R"((?<!\p{L})(?i:date|datetime|day|dob|timestamp|fecha)(?!\p{Ll})|\p{Ll}Date|(?i:datum|birth(day|date)|[_ ](at|on))$)");
    const Survey& survey = sheet.surveys[column];
    const bool hasSerials =
        survey.serials == survey.numbers && (survey.dates > 0 || sheet.names[column].contains(dated));
    return isMostly(survey.dates + (hasSerials ? survey.serials : 0), sheet, survey);
}

template <class Way>
std::optional<Way> wayOf(const Vote& vote, std::optional<Way> otherwise) {
    const std::optional<int> winner = vote.winner();
    return winner ? std::optional(static_cast<Way>(*winner)) : otherwise;
}

} // namespace

ColumnKind proposedKind(const Sheet& sheet, int column) {
    static const QRegularExpression counter(
        R"((^|[\s_.-])(?i:id|index|no|nr|row|key)$|[a-z]I[dD]$|^(Unnamed: |Column )[01]$)");
    const Survey& survey = sheet.surveys[column];
    const int present = sheet.rowCount() - survey.missing;
    if (survey.distinct + (survey.missing > 0 ? 1 : 0) < 2) {
        return ColumnKind::Ignore;
    }
    if (holdsDates(sheet, column)) {
        return ColumnKind::Date;
    }
    if (isMostly(survey.numbers, sheet, survey) && !survey.hasCodes) {
        const bool namesRows = survey.isWhole && survey.distinct == present &&
                               sheet.names[column].contains(counter) &&
                               (survey.rises || !sheet.names[column].startsWith(u"Column "));
        return namesRows ? ColumnKind::Ignore : ColumnKind::Number;
    }
    // Names and remarks, of which a model would see each only once.
    return survey.distinct > fewValues && 2 * survey.distinct > present ? ColumnKind::Ignore
                                                                        : ColumnKind::Category;
}

ColumnKind proposedTargetKind(const Sheet& sheet, int column) {
    const Survey& survey = sheet.surveys[column];
    const bool isGrade = survey.isWhole && survey.distinct <= 10 && 2 * survey.distinct <= sheet.rowCount();
    return isMostly(survey.numbers, sheet, survey) && !isGrade && !survey.hasCodes ? ColumnKind::Number
                                                                                   : ColumnKind::Category;
}

ColumnReader::ColumnReader(const Sheet& sheet, const Notation& chosen, const Notation& usual)
    : m_sheet(sheet), m_chosen(chosen) {
    Vote marks;
    Vote orders;
    for (const Survey& survey : sheet.surveys) {
        for (size_t way = 0; way < 2; ++way) {
            marks.only.at(way) += isMostly(survey.numbers, sheet, survey) ? survey.marks.only.at(way) : 0;
            orders.only.at(way) +=
                isMostly(survey.dates + survey.serials, sheet, survey) ? survey.orders.only.at(way) : 0;
        }
    }
    m_whole = {.mark = chosen.mark ? chosen.mark : wayOf(marks, usual.mark),
               .order = chosen.order ? chosen.order : wayOf(orders, usual.order)};
}

Error ColumnReader::fault(int column, int row, const QString& what, const QString& remedy,
                          Error::Kind kind) const {
    const CsvRow& cells = m_sheet.rows[row];
    const QString place = cells.line > 0
                              ? fill(tr("Column \"%1\", line %2"), m_sheet.names[column], cells.line)
                              : m_sheet.names[column];
    return Error(fill("%1: \"%2\" %3", place, cells.cells[column].left(60), what), remedy, kind)
        .about(m_sheet.path);
}

DecimalMark ColumnReader::markOf(int column) const {
    const Vote& vote = m_sheet.surveys[column].marks;
    if (const auto mark = m_chosen.mark ? m_chosen.mark : wayOf(vote, m_whole.mark);
        mark || vote.doubtful < 0) {
        return mark.value_or(DecimalMark::Point);
    }
    // Spreadsheets separate by semicolons where the comma is the decimal mark.
    const bool hasComma = m_sheet.rows[vote.doubtful].cells[column].contains(u',');
    if (hasComma == (m_sheet.separator == ';')) {
        return hasComma ? DecimalMark::Comma : DecimalMark::Point;
    }
    throw fault(column, vote.doubtful, tr("may have a decimal mark or a thousands mark."),
                tr("Choose the decimal mark (--decimal point or --decimal comma), or save the numbers "
                   "without thousands marks."),
                Error::Kind::Ambiguous);
}

DateOrder ColumnReader::orderOf(int column) const {
    const Vote& vote = m_sheet.surveys[column].orders;
    if (const auto order = m_chosen.order ? m_chosen.order : wayOf(vote, m_whole.order);
        order || vote.doubtful < 0) {
        return order.value_or(DateOrder::DayFirst);
    }
    throw fault(column, vote.doubtful, tr("may begin with the day or with the month."),
                tr("Choose the order (--date-order dmy or --date-order mdy), or write dates as 2025-12-31."),
                Error::Kind::Ambiguous);
}

ColumnValues ColumnReader::read(int column, ColumnKind kind, const QStringList& classes) const {
    ColumnValues values;
    if (kind == ColumnKind::Category) {
        auto category = remembering([&](const QString& cell) {
            return isMissing(cell) && classes.contains(cell) ? cell : categoryIn(cell);
        });
        for (const CsvRow& row : m_sheet.rows) {
            values.texts << category(row.cells[column]);
        }
        return values;
    }
    const bool isDate = kind == ColumnKind::Date;
    const DecimalMark mark = isDate ? DecimalMark::Point : markOf(column);
    const DateOrder order = isDate ? orderOf(column) : DateOrder::DayFirst;
    auto parse = remembering([=](const QString& cell) {
        return isDate ? parseDate(cell, order).or_else([&] { return daysOfSerialIn(cell); })
                      : parseNumber(cell, mark);
    });
    for (int row = 0; row < m_sheet.rowCount(); ++row) {
        const QString& cell = m_sheet.rows[row].cells[column];
        const std::optional<double> value = parse(cell);
        if (!value && !holdsNoQuantity(cell)) {
            throw fault(column, row,
                        isDate ? tr("is not a date like the column's others.")
                               : tr("is not a number like the column's others."),
                        tr("Correct or empty the cell, or give the column another kind."),
                        Error::Kind::Mismatch);
        }
        values.numbers.push_back(value.value_or(qQNaN()));
    }
    return values;
}

} // namespace pupil
