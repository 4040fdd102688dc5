#include "core/base/numbers.h"

#include <QLocale>

#include <cmath>

namespace pupil {

std::optional<double> parseNumber(const QString& text, DecimalMark mark) {
    static const std::array locales{QLocale(QLocale::English, QLocale::UnitedStates),
                                    QLocale(QLocale::German, QLocale::Germany)};
    if (text.size() > 64 || std::ranges::none_of(text, [](QChar c) { return c.isDigit(); })) {
        return {};
    }
    const QChar group = mark == DecimalMark::Point ? u',' : u'.';
    QString plain =
        QString(text).removeIf([](QChar c) { return QStringView(u"$€£¥%").contains(c); }).trimmed();
    for (QChar& c : plain) {
        if (c.isSpace() || c == u'\'' || c == u'’') {
            if (text.contains(group)) {
                return {};
            }
            c = group;
        } else if (c == u'−') {
            c = u'-';
        }
    }
    // No one groups the thousands of a number that begins with a zero.
    if (const qsizetype sign = plain.startsWith(u'-') || plain.startsWith(u'+') ? 1 : 0;
        plain.contains(group) && plain[sign] == u'0') {
        return {};
    }
    bool isNumber = false;
    const double number = locales.at(static_cast<size_t>(mark)).toDouble(plain, &isNumber);
    return isNumber && std::abs(number) <= 1e100 ? std::optional(number) : std::nullopt;
}

QString numberText(double number) {
    const double size = std::abs(number);
    return size >= 1000 && size < 1e15 ? QString::number(number, 'f', 0) : QString::number(number, 'g', 4);
}

Scale scaleOf(std::span<const double> values) {
    // From the first value, so that equal ones have no spread at all.
    const double origin = values.empty() ? 0 : values.front();
    const auto count = static_cast<double>(values.size());
    double mean = 0;
    for (const double value : values) {
        mean += (value - origin) / count;
    }
    double variance = 0;
    for (const double value : values) {
        variance += std::pow(value - origin - mean, 2) / count;
    }
    return {.centre = origin + mean, .deviation = variance > 0 ? std::sqrt(variance) : 1};
}

} // namespace pupil
