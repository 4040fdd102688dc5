#pragma once

#include <QString>
#include <QStringList>

#include <concepts>

namespace pupil {

/// Translates a message written outside a QObject.
[[nodiscard]] QString tr(const char* text);

[[nodiscard]] inline QString toText(const QString& text) {
    return text;
}
[[nodiscard]] QString toText(double number); ///< Three significant digits.
[[nodiscard]] QString toText(std::integral auto number) {
    return QString::number(number);
}

/// Replaces %1, %2... in one pass, so that a file named "%2" stays as it is.
[[nodiscard]] QString fill(const QString& pattern, const auto&... values) {
    return pattern.arg(toText(values)...);
}

[[nodiscard]] QString percentText(double share);
[[nodiscard]] QString durationText(double seconds);
[[nodiscard]] QString quotedList(const QStringList& names); ///< The first few, then how many more.

/// A name without letter case, spaces or punctuation, for comparing.
[[nodiscard]] QString plainName(const QString& name);

/// Orders as people count: "2" before "10", letter case second. The same on every system and locale.
[[nodiscard]] bool naturalLess(QStringView a, QStringView b);

} // namespace pupil
