// What the name, the headings and the cells of a label file usually mean.
#pragma once

#include "core/dataset/split.h"

namespace pupil {

struct NamedSplit {
    Split split;
    QString rest; ///< The other words, which "train_fold1" and "val_fold1" share.
};

/// The one split among the words of a name such as "trainLabels" or "val_annotations".
/// Stricter than splitNamed(), because a file called "eval" or "train_test" lists no split.
[[nodiscard]] std::optional<NamedSplit> splitAmongWords(const QString& name);

[[nodiscard]] bool soundsLikeLabels(const QString& stem);
[[nodiscard]] bool isSubmission(const QString& stem); ///< A competition's template, with made-up answers.

/// How surely a heading announces the images' names, in rising order.
enum class FileHeading {
    Never, ///< Row numbers, an annotation tool's own ids, labels.
    Unknown,
    Id,
    Image,
};
[[nodiscard]] FileHeading fileHeadingOf(const QString& heading);

/// 0 for "label" and its like, more for headings that less surely announce labels, and none for any other.
[[nodiscard]] std::optional<int> labelRankOf(const QString& heading);
/// Sizes, dates, authors and the like, which describe a file and not what it shows.
[[nodiscard]] bool isMetadataHeading(const QString& heading);
[[nodiscard]] bool isAnnotatorHeading(const QString& heading);

[[nodiscard]] bool isLabelStudioHeader(const QStringList& header);
[[nodiscard]] bool isLabelStudioBookkeeping(const QString& heading);

[[nodiscard]] std::optional<bool> tickOf(const QString& cell); ///< The ways to tick a box or leave it.
[[nodiscard]] std::optional<Split> splitIn(const QString& cell);
[[nodiscard]] bool isNaWord(const QString& cell); ///< A missing value, as R, NumPy and Excel write it.

} // namespace pupil
