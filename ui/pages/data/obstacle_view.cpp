#include "ui/pages/data/obstacle_view.h"

#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

QPushButton* goalButton(const TaskUi& task, const TaskUi::Goal& goal, ProjectState& project,
                        DataState& state) {
    auto* button = named("offeredGoal", new QPushButton(fill(tr("Switch to %1"), goal.title.toLower())));
    QObject::connect(
        &project, &ProjectState::readinessChanged, button, [button, goal, &task, &project, &state] {
            const bool isChosen = project.settings().task == task.key() &&
                                  goal.isNumeric.value_or(state.rules().isNumeric) == state.rules().isNumeric;
            button->setVisible(!isChosen && goal.suits(state.dataset()));
        });
    return actionButton(button, [goal, &task, &project, &state] { chooseGoal(task, goal, project, state); });
}

} // namespace

QWidget* obstacleView(const char* name, ProjectState& project, DataState& state, QWidget* extraButton) {
    auto* notice = named(name, new Notice(Notice::Tone::Problem));
    QPushButton* open = askingButton(
        named("offeredFolder", new QPushButton(tr("Open another folder…"))),
        [&project](QWidget* parent) { return askForImageFolder(project.source(), parent); },
        std::bind_front(&ProjectState::open, &project));
    QPushButton* locate = askingButton(
        new QPushButton(tr("Locate the images…")),
        [](QWidget* parent) {
            return QFileDialog::getExistingDirectory(parent, tr("Where are the project's images now?"));
        },
        std::bind_front(&DataState::scan, &state));
    QVBoxLayout* layout = column({notice, open, locate});
    QWidget* view = holder(layout);
    for (const ImageTask* task : tasksOfType<ImageTask>()) {
        for (const TaskUi::Goal& goal : taskUiFor(task->key()).goals()) {
            if (goal.suits != nullptr) {
                layout->addWidget(goalButton(taskUiFor(task->key()), goal, project, state));
            }
        }
    }
    if (extraButton != nullptr) {
        layout->addWidget(extraButton);
    }
    view->hide();
    QObject::connect(&project, &ProjectState::readinessChanged, view, [=, &project, &state] {
        const QList<Item>& items = state.dataset().items;
        notice->say(project.obstacle());
        view->setVisible(!notice->text().isEmpty());
        open->setVisible(!project.isTabular() && items.isEmpty());
        locate->setVisible(!items.isEmpty() &&
                           (std::ranges::all_of(items, &Item::missing) || state.hasScanFailed()));
    });
    return view;
}

void chooseGoal(const TaskUi& task, const TaskUi::Goal& goal, ProjectState& project, DataState& state) {
    DatasetRules rules = state.rules();
    rules.isNumeric = goal.isNumeric.value_or(rules.isNumeric);
    const AnnotationKind wanted = task.task().annotated();
    const bool isChange = wanted != state.dataset().annotated;
    rules.annotated = isChange || rules.annotated ? std::optional(wanted) : std::nullopt;
    state.setRules(rules);
    if (isChange && isOfPlaces(wanted) &&
        (state.dataset().annotations.exist() || !rules.maskFolder.isEmpty())) {
        state.rescan(); // files are read for the kind that is wanted
    }
    project.chooseTask(task.key());
}

} // namespace pupil::ui
