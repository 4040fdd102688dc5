#include "core/tabular/cells.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace pupil {
namespace {

constexpr double secondsPerDay = 86'400;
constexpr int firstShortYear = 1950; ///< The year that "50" stands for.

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

/// All that a cell might be. Numbers and dates have two ways of being read.
struct CellReadings {
    using Ways = std::array<std::optional<double>, 2>;
    bool isMissing = false;
    bool isBlank = false;
    bool isSerial = false;
    Ways numbers;
    Ways dates;
};

CellReadings readingsOf(const QString& cell) {
    CellReadings readings{.isMissing = isMissing(cell),
                          .isBlank = holdsNoQuantity(cell),
                          .isSerial = daysOfSerialIn(cell).has_value()};
    readings.numbers[0] = parseNumber(cell, DecimalMark::Point);
    readings.numbers[1] = cell.contains(u'.') || cell.contains(u',') ? parseNumber(cell, DecimalMark::Comma)
                                                                     : readings.numbers[0];
    if (readings.numbers == CellReadings::Ways()) {
        readings.dates = {parseDate(cell, DateOrder::DayFirst), parseDate(cell, DateOrder::MonthFirst)};
    }
    return readings;
}

/// Returns either reading.
std::optional<double> castVote(Vote& vote, int row, const CellReadings::Ways& ways) {
    if (ways[0].has_value() != ways[1].has_value()) {
        ++vote.only.at(ways[0] ? 0 : 1);
    } else if (ways[0] != ways[1] && vote.doubtful < 0) {
        vote.doubtful = row;
    }
    return ways[0] ? ways[0] : ways[1];
}

} // namespace

const QStringList& missingWords() {
    static const QStringList words{"",        "?",       "NA",      "N/A",   "n.a.",  "#N/A",
                                   "#NV",     "<NA>",    "NaN",     "NaT",   "null",  "\\N",
                                   "missing", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!"};
    return words;
}

bool isMissing(const QString& cell) {
    return missingWords().contains(cell, Qt::CaseInsensitive);
}

QString categoryIn(const QString& cell) {
    return isMissing(cell) ? QString()
                           : withoutFormulaGuard(cell).simplified().normalized(QString::NormalizationForm_C);
}

bool isNaACode(const QSet<QString>& values) {
    static const QRegularExpression code("^[A-Z]{2,5}$");
    static const QRegularExpression peer("^([A-Z]{2}|EMEA|APAC|LATAM)$");
    static const QStringList answers{"NO", "OK", "NG"};
    QSet<QString> others = values;
    others.removeIf(isMissing);
    const auto isAnswer = [](const QString& value) { return answers.contains(value); };
    return values.contains("NA") && !others.isEmpty() &&
           (others.size() > 3 || std::ranges::none_of(others, isAnswer)) &&
           std::ranges::all_of(others, [](const QString& value) { return value.contains(code); }) &&
           2 * std::ranges::count_if(others, [](const QString& value) { return value.contains(peer); }) >=
               others.size();
}

bool isTotalWord(const QString& cell) {
    static const QRegularExpression words(
        R"(^((grand|sub|overall)[ -]?)?(totals?|sum|totale|totaal|totalt|summe|summa|somme|suma|gesamt|)"
        R"(gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|итого|всего|合计|合計|总计)( général| general)? ?:?$)",
        QRegularExpression::CaseInsensitiveOption);
    return cell.contains(words);
}

bool holdsNoQuantity(const QString& cell) {
    static const QStringList words{"none", "nil",  "unknown", "-",   "--",   "–",        "—",        ".",
                                   "..",   "n.d.", "ND",      "inf", "-inf", "Infinity", "-Infinity"};
    return isMissing(cell) || words.contains(cell, Qt::CaseInsensitive);
}

std::optional<double> anyNumberIn(const QString& cell) {
    return parseNumber(cell, DecimalMark::Point).or_else([&] {
        return parseNumber(cell, DecimalMark::Comma);
    });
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

std::optional<double> daysOfSerial(double serial) {
    constexpr double serialOf1970 = 25'569;
    constexpr double serialOf10000 = 2'958'466;
    return serial >= 1 && serial < serialOf10000
               ? std::optional(std::round((serial - serialOf1970) * secondsPerDay) / secondsPerDay)
               : std::nullopt;
}

std::optional<double> daysOfSerialIn(const QString& cell) {
    const double serial = cell.size() < 5 ? 0 : QString(cell).replace(u',', u'.').toDouble();
    return serial >= 10'000 && serial <= 73'050 ? daysOfSerial(serial) : std::nullopt;
}

QString dateText(double days, Seconds seconds) {
    const char* withTime = seconds == Seconds::Shown ? "yyyy-MM-dd HH:mm:ss" : "yyyy-MM-dd HH:mm";
    return QDateTime::fromSecsSinceEpoch(std::llround(days * secondsPerDay), QTimeZone::UTC)
        .toString(days == std::floor(days) ? "yyyy-MM-dd" : withTime);
}

std::optional<int> Vote::winner() const {
    return only[0] == 0 && only[1] == 0 ? std::nullopt : std::optional(only[1] > only[0] ? 1 : 0);
}

Survey surveyOf(const QList<CsvRow>& rows, int column) {
    Survey survey;
    QSet<QString> seen;
    std::optional<double> previous;
    auto read = remembering(readingsOf);
    for (int row = 0; row < rows.size(); ++row) {
        const QString& cell = rows[row].cells[column];
        const CellReadings readings = read(cell);
        if (readings.isMissing) {
            ++survey.missing;
            ++survey.blank;
            survey.missingWords << cell;
            continue;
        }
        if (survey.examples.size() < 4 && !seen.contains(cell)) {
            survey.examples << cell;
        }
        seen << cell;
        if (readings.isBlank) {
            ++survey.blank;
        } else if (const auto number = castVote(survey.marks, row, readings.numbers)) {
            ++survey.numbers;
            survey.serials += static_cast<int>(readings.isSerial);
            survey.isWhole = survey.isWhole && *number == std::floor(*number);
            survey.rises = survey.rises && number > std::exchange(previous, number);
            survey.hasCodes = survey.hasCodes || (cell.size() > 2 && cell[0] == u'0' && cell[1].isDigit());
        } else if (castVote(survey.orders, row, readings.dates)) {
            ++survey.dates;
        } else if (survey.firstText < 0) {
            survey.firstText = row;
        }
    }
    survey.distinct = static_cast<int>(seen.size());
    survey.missingWords.remove({});
    survey.hasNaCode = survey.missingWords.contains("NA") && isNaACode(seen << "NA");
    return survey;
}

} // namespace pupil
