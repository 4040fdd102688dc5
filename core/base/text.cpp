#include "core/base/text.h"

#include <QCoreApplication>

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

bool isDigit(QChar c) {
    return c >= u'0' && c <= u'9';
}

/// Removes the digits that open `text` and returns them without leading zeros.
QStringView takeNumber(QStringView& text) {
    const auto end = std::ranges::find_if_not(text, isDigit) - text.begin();
    QStringView number = text.first(end);
    text = text.sliced(end);
    while (number.startsWith(u'0')) {
        number = number.sliced(1);
    }
    return number;
}

int naturalCompare(QStringView a, QStringView b) {
    while (!a.isEmpty() && !b.isEmpty()) {
        int order = 0;
        if (isDigit(a.front()) && isDigit(b.front())) {
            const QStringView x = takeNumber(a);
            const QStringView y = takeNumber(b);
            order = x.size() == y.size() ? x.compare(y) : static_cast<int>(x.size() - y.size());
        } else {
            order = a.front().toCaseFolded().unicode() - b.front().toCaseFolded().unicode();
            a = a.sliced(1);
            b = b.sliced(1);
        }
        if (order != 0) {
            return order;
        }
    }
    return static_cast<int>(a.size() - b.size());
}

} // namespace

QString tr(const char* text) {
    return QCoreApplication::translate("pupil", text);
}

QString toText(double number) {
    return QString::number(number, 'g', 3);
}

QString percentText(double share) {
    return QString::number(share * 100, 'f', 1) + u'%';
}

QString durationText(double seconds) {
    const auto whole = std::llround(seconds);
    if (whole < 60) {
        return fill(tr("%1 s"), whole);
    }
    return whole < 3600 ? fill(tr("%1 min %2 s"), whole / 60, whole % 60)
                        : fill(tr("%1 h %2 min"), whole / 3600, whole % 3600 / 60);
}

QString quotedList(const QStringList& names) {
    constexpr qsizetype shown = 8;
    const QString list = u'"' + names.mid(0, shown).join(u"\", \"") + u'"';
    return names.size() > shown ? fill(tr("%1 and %2 more"), list, names.size() - shown) : list;
}

QString plainName(const QString& name) {
    return name.toLower().removeIf([](QChar c) { return !c.isLetterOrNumber(); });
}

bool naturalLess(QStringView a, QStringView b) {
    const int order = naturalCompare(a, b);
    return order != 0 ? order < 0 : a < b;
}

} // namespace pupil
