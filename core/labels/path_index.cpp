#include "core/labels/path_index.h"

#include "core/imaging/decode.h"

#include <QUrl>

#include <cmath>

namespace pupil {
namespace {

QString tidy(QString path) {
    path.replace(u'\\', u'/');
    while (path.startsWith(u"./") || path.startsWith(u'/')) {
        path.remove(0, path.indexOf(u'/') + 1);
    }
    return path.normalized(QString::NormalizationForm_C);
}

QString withoutExtension(const QString& path) {
    const qsizetype dot = path.lastIndexOf(u'.');
    return dot > path.lastIndexOf(u'/') + 1 && path.indexOf(u'#', dot) < 0 ? path.first(dot) : path;
}

/// Label Studio stores an upload under a name with no spaces and little punctuation.
QString uploadKey(QString name) {
    name.replace(u' ', u'_').removeIf([](QChar c) {
        return !c.isLetterOrNumber() && !QStringView(u"-_.").contains(c);
    });
    return QString(2, QChar::Null) + name.toLower();
}

QString pathInUrl(const QString& cell) {
    const qsizetype local = cell.indexOf(u"/?d=");
    const QString path = local >= 0 ? cell.sliced(local + 4) : cell;
    return QUrl::fromPercentEncoding(
        (local < 0 && path.contains(u"://") ? path.section(u'?', 0, 0) : path).toUtf8());
}

} // namespace

bool endsLikeImage(const QString& name) {
    return name.lastIndexOf(u'.') > 0 && hasImageExtension(name);
}

PathIndex::PathIndex(const QList<Item>& items) {
    for (const Item& item : items) {
        const QString path = tidy(item.path);
        const QString name = path.sliced(path.lastIndexOf(u'/') + 1);
        add(uploadKey(name), item.id, false);
        if (const QString stem = withoutExtension(name);
            std::ranges::all_of(stem, [](QChar c) { return c >= u'0' && c <= u'9'; })) {
            m_numbers.emplace_back(stem.toDouble(), item.id);
        }
        for (qsizetype start = 0, slash = 0; slash >= 0; start = slash + 1) {
            slash = path.indexOf(u'/', start);
            for (const QString& ending : {path.sliced(start), withoutExtension(path.sliced(start))}) {
                add(ending, item.id, start == 0);
                add(QChar::Null + ending.toLower(), item.id, start == 0);
            }
            if (slash >= 0) {
                m_folders << path.sliced(start, slash - start).toLower();
            }
        }
    }
    std::ranges::sort(m_numbers);
}

void PathIndex::add(const QString& key, int id, bool whole) {
    const auto claim = [id](int& owner) {
        owner = owner == Match::none || owner == id ? id : Match::several;
    };
    Ending& ending = m_endings[key];
    claim(ending.id);
    if (whole) {
        claim(ending.whole);
    }
}

PathIndex::Match PathIndex::find(const QString& cell) const {
    constexpr qsizetype longestPath = 4096;
    if (cell.isEmpty() || cell.size() > longestPath) {
        return {};
    }
    Match match = findPath(cell);
    if (match.id != Match::none) {
        return match;
    }
    const QString path = cell.contains(u'%') || cell.contains(u'?') ? pathInUrl(cell) : cell;
    if (path != cell) {
        match = findPath(path);
    }
    if (match.id == Match::none) {
        match = endsLikeImage(path) ? findUpload(path) : findNumber(cell);
    }
    if (match.id == Match::none && endsLikeImage(path)) { // the images were converted since
        match = findPath(withoutExtension(path));
        --match.closeness;
    }
    return match;
}

PathIndex::Match PathIndex::findWhole(const QString& path) const {
    return {.id = m_endings.value(tidy(path)).whole, .closeness = 2 * static_cast<int>(path.count(u'/') + 1)};
}

PathIndex::Match PathIndex::findUpload(const QString& path) const {
    // Outside Label Studio's own folder, eight digits are more likely a date.
    static const QRegularExpression prefixed(
        R"((?:upload/(?:\d+/)?|(?:^|/)(?!\d{8}))[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?-([^/]+)$)");
    const QRegularExpressionMatch match = prefixed.match(tidy(path));
    if (!match.hasMatch()) {
        return {};
    }
    return {.id = m_endings.value(uploadKey(match.captured(1))).id};
}

PathIndex::Match PathIndex::findNumber(const QString& cell) const {
    constexpr int digitsKept = 15; // by a spreadsheet
    constexpr int digitsShown = 6;
    static const QRegularExpression number(R"(^'?(\d+(?:[.,]0{1,2})?|\d(?:[.,](\d+))?([eE])\+?\d\d?)$)");
    const QRegularExpressionMatch match = number.match(cell);
    if (m_numbers.empty() || !match.hasMatch()) {
        return {};
    }
    const double value = match.captured(1).replace(u',', u'.').toDouble();
    const int written = match.hasCaptured(3) ? 1 + static_cast<int>(match.capturedLength(2)) : digitsKept;
    for (const int digits : {std::max(written, digitsShown), written}) {
        const double step =
            std::pow(10, std::floor(std::log10(std::max(value, 1.0))) + 1 - std::min(digits, digitsKept));
        // The digits that are not kept are cut off, and those that are not shown are rounded.
        const double reach = std::max(0.25, digits >= digitsKept && step > 1 ? step : step / 2);
        const auto first = std::ranges::lower_bound(m_numbers, std::pair(value - reach, 0));
        const auto count = std::ranges::lower_bound(m_numbers, std::pair(value + reach, 0)) - first;
        if (count > 0) {
            return {.id = count == 1 ? first->second : Match::several};
        }
    }
    return {};
}

PathIndex::Match PathIndex::findPath(const QString& cell) const {
    const QString path = tidy(cell);
    const Match exact = findEnding(path, false);
    const Match folded = findEnding(path.toLower(), true);
    return exact.id != Match::none && exact.closeness >= folded.closeness ? exact : folded;
}

PathIndex::Match PathIndex::findEnding(const QString& path, bool folded) const {
    for (qsizetype start = 0, slash = 0; slash >= 0; start = slash + 1) {
        slash = path.indexOf(u'/', start);
        const QString tail = path.sliced(start);
        const auto ending = m_endings.constFind(folded ? QChar::Null + tail : tail);
        if (ending == m_endings.cend()) {
            continue;
        }
        const int parts = static_cast<int>(tail.count(u'/')) + 1;
        if (start == 0) {
            return {.id = ending->whole != Match::none ? ending->whole : ending->id, .closeness = 2 * parts};
        }
        // cats/1.jpg is not dogs/1.jpg, nor 1.jpg, where there is a folder of cats.
        if (slash < 0 && m_folders.contains(path.section(u'/', -2, -2).toLower())) {
            return {};
        }
        return ending->whole != Match::none ? Match{.id = ending->whole, .closeness = 2 * parts - 1}
                                            : Match{.id = ending->id};
    }
    return {};
}

} // namespace pupil
