// What kind of dataset a folder is, and the task that fits it.
#pragma once

#include "core/base/task_kind.h"
#include "core/dataset/dataset.h"

namespace pupil {

struct Layout {
    QString name;      ///< Such as "class-folders" or "yolo".
    QString content;   ///< What there is, in a few words.
    QString task;      ///< Its key, also for one that Pupil does not train.
    QString taskTitle; ///< In the field's words.

    [[nodiscard]] std::optional<TaskKind> trainedTask() const;
    [[nodiscard]] QString line() const { return content + ": " + taskTitle; }
};

/// Asks each recogniser in turn. The labels that the dataset has count, wherever they came from.
[[nodiscard]] Layout layoutOf(const Dataset& dataset);

} // namespace pupil
