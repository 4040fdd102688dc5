#include "ui/pages/data/data_page.h"

#include "core/dataset/stacks.h"
#include "core/task/registry.h"
#include "ui/pages/data/browser.h"
#include "ui/pages/data/folder_tree.h"
#include "ui/pages/data/pixel_panel.h"
#include "ui/pages/data/rule_panel.h"
#include "ui/pages/data/stack_panel.h"
#include "ui/pages/data/welcome.h"
#include "ui/pages/label/assistant_panel.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/fold_panel.h"
#include "ui/widgets/parts.h"

#include <QTabWidget>

namespace pupil::ui {

namespace {

/// What Pupil takes the data for.
QWidget* layoutLine(ProjectState& project, DataState& state, const std::function<void()>& change) {
    QLabel* label = named("layoutLine", heading({}, 1));
    label->setWordWrap(true);
    auto* button = named("changeTask", new QPushButton(tr("Change the task")));
    explain(button, {}, tr("Pupil proposes a task from the folder's layout. You can choose another."));
    QObject::connect(button, &QPushButton::clicked, button, change);
    const auto refresh = [label, &project, &state] {
        const DataState::View& view = state.view();
        const bool isProposed = project.settings().task ==
                                (findTask(view.layout.task) != nullptr ? view.layout.task : defaultTaskKey());
        const QString line =
            isProposed ? view.layout.line() : view.layout.content + ": " + project.task().title();
        label->setText(view.data.scan.annotations ? line : QString());
    };
    QObject::connect(&state, &DataState::viewChanged, label, refresh);
    QObject::connect(&project, &ProjectState::settingsChanged, label, refresh);
    return holder(stretching(0, row({label, button})));
}

} // namespace

DataPage::DataPage(Messenger& messenger, ProjectState& project, DataState& state, AssistantState& assistant,
                   StorageState& storage, ClassList& classes)
    : m_browser(new Browser(project, state, assistant, classes)) {
    auto* rules = new RulePanel(project, state);
    connect(rules, &RulePanel::patternEdited, m_browser, &Browser::showPaths);
    auto* tabs = named("sideTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    QVBoxLayout* ruleColumn = column({new StackPanel(state), rules});
    ruleColumn->insertSpacing(0, 8);
    tabs->addTab(scrolling(ruleColumn), tr("Rules"));
    tabs->addTab(new AssistantPanel(messenger, state, assistant, *m_browser), tr("Assistant"));
    tabs->addTab(new PixelPanel(state), tr("Pixels"));
    tabs->addTab(m_browser->folders(), tr("Folders"));
    auto* side = named("dataPanel", new FoldPanel({}, tabs));
    QWidget* line = layoutLine(project, state, [side, tabs, rules] {
        side->setOpen(true);
        tabs->setCurrentIndex(0);
        rules->offerGoals();
    });
    QPushButton* annotate = actionButton(named("drawBoxes", new QPushButton(tr("Draw boxes"))),
                                         [this] { m_browser->openNextToAnnotate(); });
    annotate->hide();
    connect(&state, &DataState::datasetChanged, this, [annotate, tabs, &state] {
        annotate->setText(state.dataset().hasMasks() ? tr("Paint masks") : tr("Draw boxes"));
        annotate->setVisible(state.dataset().hasPlaces());
        showTab(*tabs, 1, !state.dataset().hasPlaces());
    });
    QVBoxLayout* content = column({holder(stretching(
        0, row({line, annotate, named("toHealth", linkTo(Step::Health, tr("Next: check the data")))})))});
    QHBoxLayout* body = row({m_browser, side});
    body->setSpacing(4);
    content->addLayout(body, 1);
    setParts(welcomeView(project, storage), content);
    connect(&state, &DataState::closed, this, [this] { setHasContent(false); });

    // Once a project is scanned, the panel opens only if there is something to do in it. A heap that is
    // mostly unlabelled brings up the assistant.
    const auto isNew = std::make_shared<bool>();
    connect(&state, &DataState::opened, this, [this, isNew] {
        *isNew = true;
        setHasContent(true);
    });
    connect(&state, &DataState::statusChanged, this, [side, tabs, isNew, &project, &state] {
        const qsizetype warnings = state.warnings().size() + (state.obstacle().isEmpty() ? 0 : 1);
        side->handle().setText(warnings > 0 ? fill(tr("Rules and assistant. Warnings: %1"), warnings)
                                            : tr("Rules, assistant, pixels and folders"));
        if (!state.isBusy() && std::exchange(*isNew, false)) {
            const auto& items = state.dataset().items;
            const bool isHeap = 2 * std::ranges::count_if(items, &Item::needsLabel) > items.size();
            const bool wantsLabels = taskUiFor(project.settings().task).offersAssistant() &&
                                     findTask(state.view().layout.task) != nullptr;
            tabs->setCurrentIndex(isHeap && wantsLabels ? 1 : 0);
            side->setOpen(warnings > 0 || (isHeap && wantsLabels) ||
                          longestAxesIn(state.view().data.scan) != StackFacts());
        }
    });
}

QString DataPage::chosenClass() const {
    return m_browser->chosenClass();
}

} // namespace pupil::ui
