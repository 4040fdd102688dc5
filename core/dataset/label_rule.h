#pragma once

#include "core/base/choice.h"

#include <QRegularExpression>

#include <array>

namespace pupil {

struct LabelRule {
    enum class Kind { ParentFolder, FolderAtLevel, NameRegex, PathRegex };
    Kind kind = Kind::ParentFolder;
    int level = 1;   ///< For FolderAtLevel: 1 is a folder directly inside the opened one.
    QString pattern; ///< For the regex kinds: the first group that takes part in the match is the label.
    bool operator==(const LabelRule&) const = default;
};

inline constexpr std::array labelKindChoices{
    Choice{LabelRule::Kind::ParentFolder, "parent-folder", QT_TR_NOOP("Parent folder")},
    Choice{LabelRule::Kind::FolderAtLevel, "folder-at-level", QT_TR_NOOP("Folder at a level")},
    Choice{LabelRule::Kind::NameRegex, "name-regex", QT_TR_NOOP("Regex on the name")},
    Choice{LabelRule::Kind::PathRegex, "path-regex", QT_TR_NOOP("Regex on the path")},
};

/// Where a label stands in its path. Empty if the rule found none.
struct Capture {
    qsizetype start = 0;
    qsizetype length = 0;
    bool operator==(const Capture&) const = default;
};

/// A rule made ready for many paths. Paths and patterns may use either separator.
class Labeller {
public:
    /// Throws an Error for a bad pattern. With `splitFolders`, a train, valid or test folder is not a label.
    explicit Labeller(LabelRule rule, const QString& root = {}, bool splitFolders = false);

    /// `path` is relative to the root. Throws an Error if the pattern backtracks without end.
    [[nodiscard]] Capture capture(const QString& path) const;
    [[nodiscard]] QString label(const QString& path) const { return labelAt(path, capture(path)); }
    [[nodiscard]] static QString labelAt(const QString& path, Capture capture);

private:
    [[nodiscard]] Capture folder(const QString& path) const;
    [[nodiscard]] Capture match(const QString& path) const;
    [[nodiscard]] Capture search(const QString& text, qsizetype from) const;

    LabelRule m_rule;
    QString m_prefix;
    bool m_splitFolders;
    QRegularExpression m_regex;
};

} // namespace pupil
