#pragma once

#include "core/base/choice.h"
#include "core/dataset/scan.h"

#include <QMap>

#include <array>
#include <optional>

namespace pupil {

enum class Split { Train, Valid, Test };

inline constexpr std::array splitChoices{
    Choice{Split::Train, "train", QT_TR_NOOP("training")},
    Choice{Split::Valid, "valid", QT_TR_NOOP("validation")},
    Choice{Split::Test, "test", QT_TR_NOOP("test")},
};

struct SplitRule {
    bool byFolders = false;  ///< With no validation folder, validShare still applies to the training folder.
    double validShare = 0.2; ///< In [0, 1).
    quint32 seed = 0;
    QString groupPattern;   ///< Images in whose paths it finds the same text stay on one side.
    bool autoGroups = true; ///< So do those that their names, an id column or their looks relate.
    bool operator==(const SplitRule&) const = default;
};

/// The folders of a dataset that are splits, by their paths with a '/' at the end.
using SplitFolders = QMap<QString, Split>;

struct SplitFolder {
    Split split = Split::Train;
    qsizetype start = 0; ///< Of the folder's name within the path.
    qsizetype end = 0;   ///< Of that name, or of the last one where split folders are nested.

    [[nodiscard]] bool covers(qsizetype position) const { return position >= start && position < end; }
    bool operator==(const SplitFolder&) const = default;
};

/// The split that a word of a folder's or file's name speaks of, as in training_set, val2017 or seg_pred.
/// Images for prediction count as test images.
[[nodiscard]] std::optional<Split> splitNamed(QStringView name);

/// Among `known`, or else the first folder that is named just train, valid or test, in any letter case.
[[nodiscard]] std::optional<SplitFolder> splitFolderOf(const QString& path, const SplitFolders& known = {});

/// Empty unless the images are laid out in splits. Classes that are called "train" or "test tube" are none.
[[nodiscard]] SplitFolders findSplitFolders(const QStringList& paths);

/// Whether a folder's name, such as "images", says nothing about what is in it.
[[nodiscard]] bool isContainer(QStringView name);

} // namespace pupil
