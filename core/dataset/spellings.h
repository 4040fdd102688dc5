#pragma once

#include <QHash>
#include <QSet>
#include <QStringList>

namespace pupil {

/// Names that differ only as Cat and cat or 1 and 1.0 do.
using AlikeNames = QList<QStringList>;
[[nodiscard]] AlikeNames alikeAmong(const QSet<QString>& names);

/// For those that have `counts`, the spelling that stands for each other one. That is one of `preferred`, or
/// else the shortest and most frequent. Those in `kept` stay as they are.
[[nodiscard]] QHash<QString, QString> commonSpellings(const AlikeNames& alike,
                                                      const QHash<QString, int>& counts,
                                                      const QStringList& preferred,
                                                      const QSet<QString>& kept);

/// What the spellings of one class have in common.
[[nodiscard]] QString spellingKey(const QString& name);

[[nodiscard]] QString spellingsText(const QHash<QString, QString>& spellings); ///< With an example.

} // namespace pupil
