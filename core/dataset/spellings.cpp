#include "core/dataset/spellings.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace pupil {

QString spellingKey(const QString& name) {
    static const QRegularExpression whole(R"(^(-?)0*(\d+)(?:[.,]0{1,2})?$)");
    QString key = name.trimmed().toCaseFolded();
    return !key.isEmpty() && (key.front().isDigit() || key.front() == u'-') ? key.replace(whole, R"(\1\2)")
                                                                            : key;
}

AlikeNames alikeAmong(const QSet<QString>& names) {
    QHash<QString, QStringList> alike;
    for (const QString& name : names) {
        alike[spellingKey(name)] << name;
    }
    alike.removeIf([](const auto& entry) { return entry.value().size() < 2; });
    // In an alphabet, the letter case is the class.
    const auto isLetter = [](const QString& key) { return key.size() == 1 && key.front().isLetter(); };
    if (std::ranges::count_if(alike.keys(), isLetter) >= 5) {
        alike.removeIf([&](const auto& entry) { return isLetter(entry.key()); });
    }
    return alike.values();
}

QHash<QString, QString> commonSpellings(const AlikeNames& alike, const QHash<QString, int>& counts,
                                        const QStringList& preferred, const QSet<QString>& kept) {
    QHash<QString, int> ranks;
    for (int rank = static_cast<int>(preferred.size()); const QString& name : preferred) {
        ranks.tryInsert(name, rank--);
    }
    QHash<QString, QString> spellings;
    for (const QStringList& names : alike) {
        const QString common = std::ranges::max(names, {}, [&](const QString& name) {
            return std::tuple(ranks.value(name), -name.size(), counts.value(name), name);
        });
        for (const QString& name : names) {
            if (name != common && counts.contains(name) && !kept.contains(name)) {
                spellings[name] = common;
            }
        }
    }
    return spellings;
}

QString spellingsText(const QHash<QString, QString>& spellings) {
    const QString name = std::ranges::min(spellings.keys());
    return fill(tr("Labels that count for a class of another spelling: %1, such as \"%2\" for \"%3\"."),
                spellings.size(), name, spellings[name]);
}

} // namespace pupil
