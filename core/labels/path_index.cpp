#include "core/labels/path_index.h"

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
    return dot > path.lastIndexOf(u'/') + 1 ? path.first(dot) : path;
}

} // namespace

PathIndex::PathIndex(const Dataset& dataset) {
    for (const Item& item : dataset.items) {
        const QString path = tidy(item.path);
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
    if (cell.size() > longestPath) {
        return {};
    }
    const QString path = tidy(cell);
    const Match exact = find(path, false);
    const Match folded = find(path.toLower(), true);
    return exact.id != Match::none && exact.closeness >= folded.closeness ? exact : folded;
}

PathIndex::Match PathIndex::find(const QString& path, bool folded) const {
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
