#pragma once

#include "core/base/choice.h"
#include "core/dataset/scan.h"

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
    QString groupPattern;   ///< Pictures in whose paths it finds the same text stay on one side.
    bool autoGroups = true; ///< So do those that their names, an id column or their looks relate.
    bool operator==(const SplitRule&) const = default;
};

struct SplitFolder {
    Split split;
    qsizetype start; ///< Of the folder's name within the path.
};

/// The first folder of a path that is named like train, valid or test, in any letter case.
[[nodiscard]] std::optional<SplitFolder> splitFolderOf(const QString& path);

/// Whether most pictures lie in a training folder with a validation or test folder beside it.
/// A class that is merely called "train" does not count.
[[nodiscard]] bool hasSplitFolders(const QList<ScannedPicture>& pictures);

} // namespace pupil
