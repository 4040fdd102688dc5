#pragma once

#include "core/annotations/annotation.h"
#include "core/dataset/curation.h"
#include "core/dataset/scan.h"

#include <optional>

namespace pupil {

struct Item {
    enum class Placed { NotYet, Randomly, ByFolder, ByHand };

    int id = 0;
    QString path;
    QString part;    ///< As in a scan, if its file gives several items.
    int fileId = -1; ///< The id of that file.
    QSize size;
    ContentHash hash = 0;
    ContentHash copyGroup = 0;
    QByteArray sketch;
    ClassLabels labels;
    QList<Box> boxes;               ///< In a dataset of places. Then `labels` are their classes.
    std::optional<double> number;   ///< If it has one label, and that is a number: see readNumbers().
    bool isNumberAmbiguous = false; ///< Its comma may be a decimal mark or a thousands mark.
    bool noneOfThem = false;
    Origin origin = Origin::Rule;
    Capture capture;
    std::optional<SplitFolder> splitFolder;
    Split split = Split::Train;
    Placed placed = Placed::NotYet; ///< How it came by its split.
    bool excluded = false;
    bool missing = false;
    int dismissed = 0;
    Depth depth;
    QString group; ///< Its patient, clip or the like, if it has one.
    /// Shared by the images that no split may part: a group, and the copies of its members. -1 if it is
    /// alone.
    int cluster = -1;
    bool tunes = false;    ///< A training image that a run holds back, for early stopping.
    bool isLearnt = false; ///< The model in question has learnt from it, or from a relative.

    [[nodiscard]] QString name() const { return path + part; }
    [[nodiscard]] bool isLabelled() const { return noneOfThem || !labels.isEmpty(); }
    [[nodiscard]] bool isAtHand() const { return !excluded && !missing; }
    [[nodiscard]] bool isUsed() const { return isAtHand() && isLabelled(); } ///< In some split.
    [[nodiscard]] bool isInTestFolder() const { return splitFolder && splitFolder->split == Split::Test; }
    [[nodiscard]] bool needsLabel() const { return isAtHand() && !isLabelled(); }
    /// A model's own guess, accepted, is something to learn from and nothing to measure against.
    [[nodiscard]] bool isTruth() const { return isUsed() && origin != Origin::Suggestion; }
    /// For a model whose `outputs` give each class's position in it, or -1. None if it knows none of the
    /// labels.
    [[nodiscard]] std::optional<QList<int>> labelsAmong(const QList<int>& outputs) const;
    bool operator==(const Item&) const = default;
};

/// Numbers of used images.
struct SplitCounts {
    std::array<int, 3> counts{};

    void add(Split split) { ++counts.at(static_cast<size_t>(split)); }
    [[nodiscard]] int count(Split split) const { return counts.at(static_cast<size_t>(split)); }
    [[nodiscard]] int total() const { return counts[0] + counts[1] + counts[2]; }
    bool operator==(const SplitCounts&) const = default;
};

struct ClassInfo : SplitCounts {
    QString name;
    ClassStyle style;
    bool operator==(const ClassInfo&) const = default;
};

/// A scan with its labels and split. A run works from a copy, which later edits cannot reach.
struct Dataset : SplitCounts {
    QString root;
    Proposal proposal;
    LabelRule labelRule;
    SplitRule splitRule;
    bool multiLabel = false; ///< An image may have several classes, or none.
    bool isNumeric = false;  ///< For regression on Item::number. The classes are the labels as written.
    AnnotationKind annotated = AnnotationKind::Classes; ///< Which stands for any labels of whole images.
    QList<Item> items;                                  ///< In the order of their ids.
    QList<ClassInfo> classes;                           ///< In natural order.
    QList<Unreadable> unreadable;
    QStringList splitWarnings;
    QStringList masks; ///< The paths of masks and other companions, which are not among the items.
    AnnotationFormats annotations;
    QStringList labelFiles;            ///< Found in the folder, and in use.
    QStringList labelWarnings;         ///< About those.
    QHash<QString, QString> spellings; ///< Of labels that count for a class that is spelt otherwise.
    /// Images that are not among the items, and that a run's starting model has learnt from.
    QList<Item> inherited;
    bool isSnapshot = false; ///< Of a run, whose split is settled.
    Exposure exposure;       ///< With the proposed range, if none was chosen.

    [[nodiscard]] bool hasPlaces() const { return isOfPlaces(annotated); }
    [[nodiscard]] bool hasMasks() const { return isOfMasks(annotated); }
    [[nodiscard]] AnnotationKind annotationKind() const {
        return isNumeric ? AnnotationKind::Number : annotated;
    }
    /// Of the dataset's kind. None if the item has no label of that kind.
    [[nodiscard]] std::optional<Annotation> annotationOf(const Item& item) const;
    [[nodiscard]] QString fileOf(const Item& item) const { return root + u'/' + item.name(); }
    [[nodiscard]] const Item* find(int id) const; ///< Null if there is none.
    [[nodiscard]] QStringList namesOf(const QList<int>& labels) const;
    [[nodiscard]] QStringList classNames() const;
    [[nodiscard]] QStringList pathsWhere(const std::function<bool(const Item&)>& condition) const;
    [[nodiscard]] QStringList unlabelled() const { return pathsWhere(&Item::needsLabel); }
    void recount();
    bool operator==(const Dataset&) const = default;
};

/// What the user chose; Pupil proposes the rest from the folder.
struct DatasetRules {
    std::optional<LabelRule> labels;
    std::optional<bool> splitByFolders;
    double validShare = SplitRule().validShare;
    quint32 seed = 0;
    QString groupPattern;
    bool multiLabel = false; ///< Also so, whatever this says, once any image has two labels.
    bool isNumeric = false;
    Exposure exposure;
    bool autoGroups = true;
    bool setsMasksAside = true;
    bool usesLabelFiles = true;  ///< Those that lie in the folder.
    bool mergesSpellings = true; ///< Cat and cat are one class, and so are 1 and 1.0.
    /// As in Dataset. Unset: places if there are any, and whole images have no classes.
    std::optional<AnnotationKind> annotated;
    QString maskFolder;              ///< Absolute. If it is empty, masks are found among the images.
    std::optional<int> ignoredValue; ///< In masks: that of the unknown pixels. -1 for none.
    QStringList modelClasses;        ///< Of a model that the data is for, whose spelling holds. Not saved.

    bool operator==(const DatasetRules&) const = default;
};

/// Throws an Error for a bad regex, level or share.
void validate(const DatasetRules& rules);

[[nodiscard]] Dataset makeDataset(const Scan& all, const DatasetRules& rules, Job& job,
                                  const Curation& decided = {});

} // namespace pupil
