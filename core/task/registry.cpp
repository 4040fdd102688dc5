#include "core/task/registry.h"

#include <ranges>

namespace pupil {
namespace {

std::vector<std::unique_ptr<const TaskDefinition>>& registeredTasks() {
    static std::vector<std::unique_ptr<const TaskDefinition>> tasks;
    return tasks;
}

} // namespace

void registerTask(std::unique_ptr<const TaskDefinition> task) {
    if (findTask(task->key()) == nullptr) {
        std::ranges::for_each(task->info().measures, registerMeasure);
        registeredTasks().push_back(std::move(task));
    }
}

QList<const TaskDefinition*> allTasks() {
    return registeredTasks() | std::views::transform([](const auto& task) { return task.get(); }) |
           std::ranges::to<QList<const TaskDefinition*>>();
}

const TaskDefinition* findTask(const QString& key) {
    const auto found = std::ranges::find_if(registeredTasks(), [&](const auto& task) {
        return key.compare(task->key(), Qt::CaseInsensitive) == 0;
    });
    return found == registeredTasks().end() ? nullptr : found->get();
}

const TaskDefinition& taskNamed(const QString& key) {
    QList<Choice<const TaskDefinition*>> choices;
    for (const TaskDefinition* task : allTasks()) {
        choices.append({task, task->info().key, task->info().title});
    }
    return *valueOf(choices, key, tr("task"));
}

} // namespace pupil
