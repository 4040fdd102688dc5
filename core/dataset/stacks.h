// Which images of its stacks a dataset has.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// A project as a view shows it. What lies outside the view is withdrawn. A file that is one image keeps its
/// id. The parts of any other follow what was decided about their file, until they are decided about
/// themselves.
struct ViewedStacks {
    Scan scan;
    Curation curation;
    QHash<int, int> fileIds; ///< By the ids of the parts that are shown.

    ViewedStacks(const Scan& all, Curation decided, const StackView& view);

    void markParts(Dataset& dataset) const; ///< Among the items that were made of `scan`.

private:
    void handDown(QHash<int, Decision>& decisions) const;
};

[[nodiscard]] bool hasParts(const Dataset& dataset);
/// With one item for each file, under the file's id. A stack has the labels of its first used part.
[[nodiscard]] Dataset wholeFilesOf(Dataset dataset);
/// All that a label file or an edit can name: the whole files, and the parts with their names for paths.
[[nodiscard]] Dataset filesAndPartsOf(const Dataset& dataset);
[[nodiscard]] ContentHash fileHashOf(const Item& item);

/// The most series, slices and times of any file.
[[nodiscard]] StackFacts longestAxesIn(const Scan& scan);
[[nodiscard]] StackFacts longestAxesIn(const Dataset& dataset);

/// Says which part of the files is used. Empty if there is nothing to choose.
[[nodiscard]] QString stackText(const StackFacts& longest, const StackView& view);

} // namespace pupil
