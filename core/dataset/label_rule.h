#pragma once

#include "core/dataset/split.h"

#include <QJsonObject>
#include <QRegularExpression>
#include <QVarLengthArray>

#include <array>

namespace pupil {

struct LabelRule {
    enum class Kind { ParentFolder, FolderAtLevel, NameRegex, PathRegex, None };
    Kind kind = Kind::ParentFolder;
    int level = 1;     ///< For FolderAtLevel: 1 is a folder directly inside the opened one.
    QString pattern;   ///< For the regex kinds: the first group that takes part in the match is the label.
    QString delimiter; ///< If not empty, it cuts what the rule finds into several labels.
    bool everyMatch = false; ///< Each group of each match of a regex is a label.
    /// Otherwise folders such as "images" are no labels, and a regex is tried on the name or on the path,
    /// whichever it was written for.
    bool isLiteral = false;
    bool operator==(const LabelRule&) const = default;
};

inline constexpr std::array labelKindChoices{
    Choice{LabelRule::Kind::ParentFolder, "parent-folder", QT_TR_NOOP("Parent folder")},
    Choice{LabelRule::Kind::FolderAtLevel, "folder-at-level", QT_TR_NOOP("Folder at a level")},
    Choice{LabelRule::Kind::NameRegex, "name-regex", QT_TR_NOOP("Regex on the name")},
    Choice{LabelRule::Kind::PathRegex, "path-regex", QT_TR_NOOP("Regex on the path")},
    Choice{LabelRule::Kind::None, "none", QT_TR_NOOP("No rule")},
};

[[nodiscard]] QJsonObject toJson(const LabelRule& rule);
[[nodiscard]] LabelRule labelRuleFromJson(const QJsonValue& json); ///< Throws an Error for an unknown kind.

/// Where a label stands in its path. Empty if the rule found none.
struct Capture {
    qsizetype start = 0;
    qsizetype length = 0;
    bool operator==(const Capture&) const = default;
};

/// A rule made ready for many paths. Paths and patterns may use either separator.
class Labeller {
public:
    /// Throws an Error for a bad pattern. With `splitFolders`, those are not labels.
    explicit Labeller(LabelRule rule, const QString& root = {},
                      std::optional<SplitFolders> splitFolders = {});

    /// `path` is relative to the root. Throws an Error if the pattern backtracks without end.
    [[nodiscard]] Capture capture(const QString& path) const;
    [[nodiscard]] QString label(const QString& path) const { return labelAt(path, capture(path)); }
    [[nodiscard]] static QString labelAt(const QString& path, Capture capture);

    /// All that the rule finds in a path, as a text for labelsIn(), and where the first part of it stands.
    [[nodiscard]] QString text(const QString& path, Capture& first) const;
    [[nodiscard]] QStringList labelsIn(const QString& text) const;

private:
    using Captures = QVarLengthArray<Capture, 1>;
    [[nodiscard]] Captures captures(const QString& path) const;
    [[nodiscard]] Capture folder(const QString& path) const;
    [[nodiscard]] Captures match(const QString& path) const;
    [[nodiscard]] Captures matchName(const QString& path) const;
    [[nodiscard]] Captures matchPath(const QString& path) const;
    [[nodiscard]] Captures search(const QString& text, qsizetype from) const;

    LabelRule m_rule;
    QString m_prefix;
    std::optional<SplitFolders> m_splitFolders;
    bool m_namesFolders = false; ///< The regex has a separator to match.
    QRegularExpression m_regex;
};

} // namespace pupil
