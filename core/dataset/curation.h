#pragma once

// What has been decided about a folder's images, over and above its rules.

#include "core/annotations/annotation.h"
#include "core/dataset/label_rule.h"
#include "core/dataset/split.h"

#include <QHash>
#include <QMap>

namespace pupil {

/// Where an image's labels come from.
enum class Origin { Rule, LabelFile, Hand, Suggestion };

inline constexpr std::array originChoices{
    Choice{Origin::Rule, "rule", QT_TR_NOOP("by rule")},
    Choice{Origin::LabelFile, "table", QT_TR_NOOP("from a label file")},
    Choice{Origin::Hand, "hand", QT_TR_NOOP("by hand")},
    Choice{Origin::Suggestion, "suggestion", QT_TR_NOOP("accepted suggestion")},
};

enum class Presence {
    Included,
    Excluded,
    Withdrawn, ///< Added to the project, and that was undone.
};

inline constexpr std::array presenceChoices{
    Choice{Presence::Included, "included", ""},
    Choice{Presence::Excluded, "excluded", ""},
    Choice{Presence::Withdrawn, "withdrawn", ""},
};

/// An image's boxes or masks. With no boxes, it has been looked at and has no objects.
struct Objects {
    Origin origin = Origin::Rule; ///< No rule gives boxes, so this one stands for "not annotated yet".
    QList<NamedBox> boxes;

    [[nodiscard]] bool areKnown() const { return origin != Origin::Rule; }
    bool operator==(const Objects&) const = default;
};

struct Decision {
    Origin origin = Origin::Rule; ///< With any other, `labels` stand in place of the rule's.
    QStringList labels;
    bool noneOfThem = false; ///< In multi-label data: it has been looked at, and shows none of the classes.
    std::optional<Split> split;
    Presence presence = Presence::Included;
    int dismissed = 0; ///< One bit for each kind of health finding that the user has waved away.
    QString group;     ///< Such as its patient, from a label file.
    Objects objects;
    Objects masks;

    [[nodiscard]] Objects placesOf(AnnotationKind kind) const { return isOfMasks(kind) ? masks : objects; }
    void setPlaces(AnnotationKind kind, const Objects& places) {
        (isOfMasks(kind) ? masks : objects) = places;
    }
    bool operator==(const Decision&) const = default;
};

struct ClassStyle {
    quint32 colour = 0; ///< 0xRRGGBB.
    QString key;        ///< The one character that labels the selection, or none.
    bool kept = false;  ///< It is listed even with no images.
    bool operator==(const ClassStyle&) const = default;
};

struct ClassBook {
    QMap<QString, ClassStyle> styles;
    QMap<QString, QString> aliases; ///< From a rule's label to its class, which is empty if that was deleted.
    bool operator==(const ClassBook&) const = default;
};

/// What Pupil made of the folder, kept so that adding images cannot change it.
struct Proposal {
    LabelRule labels;
    bool splitFolders = false;
    SplitFolders splits;
    int otherLevel = 0; ///< Of folders that could be the classes just as well, if there are any.

    [[nodiscard]] std::optional<SplitFolders> splitsIfAny() const {
        return splitFolders ? std::optional(splits) : std::nullopt;
    }
    bool operator==(const Proposal&) const = default;
};

/// What the label files in the folder say. It stands between the rule and the user's decisions.
struct FoundLabels {
    QStringList files;            ///< Relative to the root.
    QHash<int, Decision> entries; ///< By image id.
    bool replacesRule = false;    ///< The rule's classes are mere folder names, which the files do not know.
    QStringList warnings;
    /// Places if the entries have them, and no other file gives whole images a class.
    AnnotationKind annotated = AnnotationKind::Classes;
    QStringList boxWarnings;
    bool operator==(const FoundLabels&) const = default;
};

struct Curation {
    QHash<int, Decision> decisions; ///< By image id.
    QHash<int, Split> randomSplit;  ///< So far, by image id.
    ClassBook classes;
    std::optional<Proposal> proposal;
    FoundLabels found;
    bool operator==(const Curation&) const = default;
};

/// Images that are added to a project are copied into this folder of its root. Rules do not see its name.
inline constexpr QLatin1StringView
    addedFolder("Added pictures/"); ///< Projects have this name in their paths.

} // namespace pupil
