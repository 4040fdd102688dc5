// The tasks that this process knows. Register them before any other thread starts.
#pragma once

#include "core/task/task_definition.h"

namespace pupil {

/// The first is the default. A key that is taken already is passed over.
void registerTask(std::unique_ptr<const TaskDefinition> task);

[[nodiscard]] QList<const TaskDefinition*> allTasks();
[[nodiscard]] const TaskDefinition*
findTask(const QString& key); ///< In any letter case. Null if there is none.
[[nodiscard]] const TaskDefinition& taskNamed(const QString& key); ///< Throws an Error that lists the keys.

/// Those that derive from `Base`, such as ImageTask.
template <class Base>
[[nodiscard]] QList<const Base*> tasksOfType() {
    QList<const Base*> found;
    for (const TaskDefinition* task : allTasks()) {
        if (const auto* own = dynamic_cast<const Base*>(task)) {
            found << own;
        }
    }
    return found;
}

} // namespace pupil
