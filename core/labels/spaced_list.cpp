#include "core/labels/spaced_list.h"

#include "core/tabular/cells.h"

namespace pupil {
namespace {

constexpr qsizetype wordsInName = 12;

struct SpacedLine {
    QStringList cells;
    qsizetype name = -1; ///< The cell that names a file, if any does.
};

SpacedLine cutLine(const QString& line, const PathIndex& images) {
    static const QRegularExpression word(R"re("([^"]*)"(?!\S)|(\S+))re");
    QStringList words;
    QList<std::pair<qsizetype, qsizetype>> spans;
    for (const QRegularExpressionMatch& match : word.globalMatch(line)) {
        words << match.captured(match.lastCapturedIndex());
        spans.emplace_back(match.capturedStart(), match.capturedEnd());
    }
    const auto joined = [&](qsizetype first, qsizetype last) {
        return first == last ? words[first]
                             : line.sliced(spans[first].first, spans[last].second - spans[first].first);
    };
    const auto cut = [&](qsizetype first, qsizetype last) {
        return SpacedLine{.cells =
                              words.first(first) + QStringList{joined(first, last)} + words.sliced(last + 1),
                          .name = first};
    };
    const auto isKnown = [&](qsizetype first, qsizetype last) {
        return images.find(joined(first, last)).id != PathIndex::Match::none;
    };
    const qsizetype reach = std::min(words.size(), wordsInName);
    if (const qsizetype end = std::ranges::find_if(words, endsLikeImage) - words.begin(); end < reach) {
        for (qsizetype first = 0; first <= end; ++first) {
            if (isKnown(first, end)) {
                return cut(first, end);
            }
        }
        return cut(0, end);
    }
    // "photo 1" may be an image and its label, even where there is a "photo 1.jpg", but not if more follows.
    for (qsizetype last = reach - 1; last >= 0; --last) {
        if (isKnown(0, last) && (last == 0 || last + 1 < words.size() || !isKnown(0, last - 1))) {
            return cut(0, last);
        }
    }
    return {.cells = words};
}

} // namespace

QList<CsvRow> parseSpacedList(const QString& text, const PathIndex& images, Job& job) {
    QList<CsvRow> rows;
    QList<qsizetype> named; // those that begin with a name
    QSet<qsizetype> widths;
    qint64 cells = 0;
    const char16_t ending = text.contains(u'\n') ? u'\n' : u'\r';
    for (int number = 0; const QStringView line : QStringTokenizer(text, ending)) {
        job.yield();
        ++number;
        const SpacedLine cut = cutLine(line.toString(), images);
        if (cut.cells.isEmpty() || (line.startsWith(u'#') && cut.name < 0)) {
            continue;
        }
        if (rows.size() == 1 && cut.cells.size() > 1 && cut.name < 0 &&
            anyNumberIn(rows.first().cells.join(u'|'))) {
            rows.clear(); // the number of images, above the header
            named.clear();
            widths.clear();
        }
        requireCellsWithinLimit(cells += cut.cells.size());
        if (cut.name == 0) {
            named << rows.size();
            widths << std::max<qsizetype>(cut.cells.size(), 2);
        }
        rows.append({.number = number, .cells = cut.cells, .line = number});
    }
    if (widths.size() > 1) { // labels of several words, or several labels
        for (const qsizetype i : std::as_const(named)) {
            QStringList& own = rows[i].cells;
            own = {own.first(), own.sliced(1).join(u' ')};
        }
    } else if (!named.isEmpty() && named.first() > 0) { // R and CelebA give the names no heading
        QStringList& header = rows[named.first() - 1].cells;
        if (header.size() + 1 == rows[named.first()].cells.size() && header.size() > 1 &&
            std::ranges::none_of(header, [](const QString& cell) { return anyNumberIn(cell).has_value(); })) {
            header.prepend("file");
        }
    }
    return rows;
}

} // namespace pupil
