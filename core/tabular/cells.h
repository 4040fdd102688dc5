#pragma once

#include "core/base/csv.h"
#include "core/base/numbers.h"

#include <QHash>
#include <QSet>

namespace pupil {

enum class DateOrder { DayFirst, MonthFirst };

inline constexpr std::array dateOrderChoices{
    Choice{DateOrder::DayFirst, "dmy", QT_TR_NOOP("Day first, as in 31/12/2025")},
    Choice{DateOrder::MonthFirst, "mdy", QT_TR_NOOP("Month first, as in 12/31/2025")},
};

[[nodiscard]] const QStringList& missingWords(); ///< In any case.
[[nodiscard]] bool isMissing(const QString& cell);
[[nodiscard]] QString categoryIn(const QString& cell); ///< Empty if it is missing.
/// Whether "NA" is one more code among these values, as it is beside "EU" and "AS", and not a missing one.
[[nodiscard]] bool isNaACode(const QSet<QString>& values);
/// Whether a row that begins so sums up the others: "Total", "Grand total:", "Summe" or the like.
[[nodiscard]] bool isTotalWord(const QString& cell);
/// Also for words such as "none", which among categories may be one of them.
[[nodiscard]] bool holdsNoQuantity(const QString& cell);

[[nodiscard]] std::optional<double> anyNumberIn(const QString& cell); ///< With either decimal mark.

/// Days since 1970, with the time of day as a fraction. A time zone is passed over.
[[nodiscard]] std::optional<double> parseDate(const QString& text, DateOrder order);
/// The same for the number that a spreadsheet keeps a date as. None outside the years 1900 to 9999.
[[nodiscard]] std::optional<double> daysOfSerial(double serial);
/// The same for a cell, if that would be a day from 1927 to 2099: a lower number is more likely something
/// else.
[[nodiscard]] std::optional<double> daysOfSerialIn(const QString& cell);
enum class Seconds { Hidden, Shown };
[[nodiscard]] QString dateText(double days, Seconds seconds = Seconds::Hidden);

/// Calls `work` only once for each text, as long as there are not too many: most columns repeat themselves.
[[nodiscard]] auto remembering(auto work) {
    using Result = std::invoke_result_t<decltype(work), const QString&>;
    return [work, known = QHash<QString, Result>()](const QString& cell) mutable -> Result {
        if (const auto found = known.constFind(cell); found != known.cend()) {
            return *found;
        }
        return known.size() < 4096 ? *known.insert(cell, work(cell)) : work(cell);
    };
}

/// What some cells tell about two ways of reading them.
struct Vote {
    std::array<int, 2> only{}; ///< Cells that can be read in the one way alone.
    int doubtful = -1;         ///< The first row that the two ways read differently.

    [[nodiscard]] std::optional<int> winner() const;
};

/// What a column holds.
struct Survey {
    int missing = 0;
    int blank = 0; ///< Cells with no quantity, the missing ones included.
    int distinct = 0;
    int numbers = 0;
    int dates = 0;
    int serials = 0;            ///< Numbers that may be a spreadsheet's dates.
    QSet<QString> missingWords; ///< Such as "NA" and "?".
    bool hasNaCode = false;     ///< Its "NA" looks like one of its values.
    int firstText = -1;         ///< The first row that is neither a number nor a date.
    bool isWhole = true;        ///< None of its numbers has a fraction.
    bool rises = true;          ///< Each of its numbers is larger than the one before.
    bool hasCodes = false;      ///< Some have zeros in front, as postcodes do.
    Vote marks;
    Vote orders;
    QStringList examples;
};

[[nodiscard]] Survey surveyOf(const QList<CsvRow>& rows, int column);

} // namespace pupil
