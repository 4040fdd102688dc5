#include "core/tables/cells.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QSet>
#include <QTimeZone>

#include <cmath>

namespace pupil {
namespace {

constexpr double secondsPerDay = 86'400;
constexpr int firstShortYear = 1950; ///< The year that "50" stands for.

bool isAmong(const QString& cell, const QStringList& words) {
    return cell.size() <= 9 && words.contains(cell, Qt::CaseInsensitive);
}

QDate dateOf(const QString& text, DateOrder order) {
    static const QRegularExpression digits(R"(^(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})$)");
    const QRegularExpressionMatch match = digits.match(text);
    if (!match.hasMatch()) {
        for (const char* format :
             {"d MMM yyyy", "d MMMM yyyy", "MMM d, yyyy", "MMMM d, yyyy", "d-MMM-yyyy", "d-MMM-yy"}) {
            if (const QDate date = QLocale::c().toDate(text, format, firstShortYear); date.isValid()) {
                return date;
            }
        }
        return {};
    }
    const int first = match.captured(1).toInt();
    const int second = match.captured(3).toInt();
    const int third = match.captured(4).toInt();
    if (match.capturedLength(1) == 4) {
        return {first, second, third};
    }
    if (match.capturedLength(4) % 2 == 1) {
        return {};
    }
    const int year =
        match.capturedLength(4) == 4 ? third : firstShortYear + (third + 100 - firstShortYear % 100) % 100;
    // With full stops the day always comes first.
    return order == DateOrder::DayFirst || match.captured(2) == u'.' ? QDate(year, second, first)
                                                                     : QDate(year, first, second);
}

/// Returns either reading.
std::optional<double> castVote(Vote& vote, int row, std::optional<double> first,
                               std::optional<double> second) {
    if (first.has_value() != second.has_value()) {
        ++vote.only.at(first ? 0 : 1);
    } else if (first != second && vote.doubtful < 0) {
        vote.doubtful = row;
    }
    return first ? first : second;
}

} // namespace

bool isMissing(const QString& cell) {
    static const QStringList words{"",        "?",       "NA",      "N/A",   "n.a.",  "#N/A",
                                   "#NV",     "<NA>",    "NaN",     "NaT",   "null",  "\\N",
                                   "missing", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!"};
    return isAmong(cell, words);
}

QString categoryIn(const QString& cell) {
    return isMissing(cell) ? QString()
                           : withoutFormulaGuard(cell).simplified().normalized(QString::NormalizationForm_C);
}

bool holdsNoQuantity(const QString& cell) {
    static const QStringList words{"none", "nil",  "unknown", "-",   "--",   "–",        "—",        ".",
                                   "..",   "n.d.", "ND",      "inf", "-inf", "Infinity", "-Infinity"};
    return isMissing(cell) || isAmong(cell, words);
}

std::optional<double> parseDate(const QString& text, DateOrder order) {
    static const QRegularExpression parts(
        R"(^(.{3,18}?\d)(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:([ap])m)? *(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = parts.match(text);
    if (!match.hasMatch()) {
        return {};
    }
    const QDate date = dateOf(match.captured(1), order);
    int hour = match.captured(2).toInt();
    if (match.hasCaptured(5)) {
        hour = hour % 12 + (match.captured(5).toLower() == u'p' ? 12 : 0);
    }
    const QTime time(hour, match.captured(3).toInt(), match.captured(4).toInt());
    if (!date.isValid() || !time.isValid()) {
        return {};
    }
    return static_cast<double>(QDateTime(date, time, QTimeZone::UTC).toSecsSinceEpoch()) / secondsPerDay;
}

QString dateText(double days) {
    return QDateTime::fromSecsSinceEpoch(std::llround(days * secondsPerDay), QTimeZone::UTC)
        .toString(days == std::floor(days) ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm");
}

std::optional<int> Vote::winner() const {
    return only[0] == 0 && only[1] == 0 ? std::nullopt : std::optional(only[1] > only[0] ? 1 : 0);
}

Survey surveyOf(const QList<CsvRow>& rows, int column) {
    Survey survey;
    QSet<QString> seen;
    std::optional<double> previous;
    for (int row = 0; row < rows.size(); ++row) {
        const QString& cell = rows[row].cells[column];
        if (isMissing(cell)) {
            ++survey.missing;
            ++survey.blank;
            continue;
        }
        if (survey.examples.size() < 4 && !seen.contains(cell)) {
            survey.examples << cell;
        }
        seen << cell;
        if (holdsNoQuantity(cell)) {
            ++survey.blank;
        } else if (const auto number = castVote(survey.marks, row, parseNumber(cell, DecimalMark::Point),
                                                parseNumber(cell, DecimalMark::Comma))) {
            ++survey.numbers;
            survey.isWhole = survey.isWhole && *number == std::floor(*number);
            survey.rises = survey.rises && number > std::exchange(previous, number);
            survey.hasCodes = survey.hasCodes || (cell.size() > 2 && cell[0] == u'0' && cell[1].isDigit());
        } else if (castVote(survey.orders, row, parseDate(cell, DateOrder::DayFirst),
                            parseDate(cell, DateOrder::MonthFirst))) {
            ++survey.dates;
        } else if (survey.firstText < 0) {
            survey.firstText = row;
        }
    }
    survey.distinct = static_cast<int>(seen.size());
    return survey;
}

} // namespace pupil
