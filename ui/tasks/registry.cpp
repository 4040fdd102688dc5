#include "ui/tasks/registry.h"

#include "core/task/predictor.h"
#include "core/task/registry.h"
#include "core/tasks/built_in.h"
#include "ui/tasks/anomaly/task_ui.h"
#include "ui/tasks/classify/task_ui.h"
#include "ui/tasks/detect/task_ui.h"
#include "ui/tasks/generate/task_ui.h"
#include "ui/tasks/recommend/task_ui.h"
#include "ui/tasks/segment/task_ui.h"
#include "ui/tasks/tabular/task_ui.h"
#include "ui/widgets/config_form.h"

#include <map>

namespace pupil::ui {
namespace {

std::map<QString, std::unique_ptr<const TaskUi>>& taskUis() {
    static std::map<QString, std::unique_ptr<const TaskUi>> known;
    return known;
}

} // namespace

void registerTaskUi(std::unique_ptr<const TaskUi> ui) {
    const QString key = ui->key();
    taskUis().try_emplace(key, std::move(ui));
}

void registerBuiltInTaskUis() {
    registerBuiltInTasks();
    registerTaskUi(std::make_unique<ClassifyUi>());
    registerTaskUi(std::make_unique<AnomalyUi>());
    registerTaskUi(std::make_unique<DetectUi>());
    registerTaskUi(std::make_unique<SegmentUi>(segmentKey));
    registerTaskUi(std::make_unique<SegmentUi>(instancesKey));
    registerTaskUi(std::make_unique<TabularUi>());
    registerTaskUi(std::make_unique<RecommendUi>());
    registerTaskUi(std::make_unique<GenerateUi>());
}

const TaskUi& taskUiFor(const QString& key) {
    std::unique_ptr<const TaskUi>& ui = taskUis()[key];
    if (!ui) {
        ui = std::make_unique<TaskUi>(key);
    }
    return *ui;
}

const TaskUi& taskUiFor(const Predictor& model) {
    return taskUiFor(model.task().key());
}

void addRowsOfTasks(ConfigForm& form, const std::function<void(const TaskUi&)>& add) {
    QFormLayout* rows = form.form();
    for (const TaskDefinition* task : allTasks()) {
        const auto own = std::make_shared<std::pair<int, int>>(rows->rowCount(), rows->rowCount());
        const auto showIf = [rows, own, key = task->key()](bool isChosen, const Settings& settings) {
            for (int row = own->first; row < own->second && (settings.task == key) == isChosen; ++row) {
                rows->setRowVisible(row, isChosen);
            }
        };
        // In between, the task may hide some of its rows.
        form.follow(std::bind_front(showIf, true));
        add(taskUiFor(task->key()));
        own->second = rows->rowCount();
        form.follow(std::bind_front(showIf, false));
    }
}

} // namespace pupil::ui
