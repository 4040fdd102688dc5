// What the name of a label file says about it.
#pragma once

#include "core/dataset/split.h"

namespace pupil {

struct NamedSplit {
    Split split;
    QString rest; ///< The other words, which "train_fold1" and "val_fold1" share.
};

/// The one split among the words of a name such as "trainLabels" or "val_annotations".
[[nodiscard]] std::optional<NamedSplit> splitAmongWords(const QString& name);

[[nodiscard]] bool soundsLikeLabels(const QString& stem);
[[nodiscard]] bool isSubmission(const QString& stem); ///< A competition's template, with made-up answers.

} // namespace pupil
