// What kind of dataset a folder is, and the task that fits it.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

struct Layout {
    QString name;      ///< Such as "class-folders" or "yolo".
    QString content;   ///< What there is, in a few words.
    QString task;      ///< The key of the task that such data is for, which Pupil may not have.
    QString taskTitle; ///< In the field's words.
    /// Boxes or masks, if the images are annotated with those and not with classes.
    std::optional<AnnotationKind> places;

    [[nodiscard]] QString line() const { return content + ": " + taskTitle; }
};

/// Asks each recogniser in turn. The labels that the dataset has count, wherever they came from.
[[nodiscard]] Layout layoutOf(const Dataset& dataset);

} // namespace pupil
