#include "ui/data/data_page.h"

#include "ui/data/browser.h"
#include "ui/data/pixel_panel.h"
#include "ui/data/rule_panel.h"
#include "ui/data/stack_panel.h"
#include "ui/data/welcome.h"
#include "ui/label/assistant_panel.h"
#include "ui/widgets/parts.h"

#include <QTabWidget>

namespace pupil::ui {

namespace {

/// What Pupil takes the data for.
QWidget* layoutLine(Workbench& bench, const std::function<void()>& change) {
    QLabel* label = named("layoutLine", plainLabel());
    label->setWordWrap(true);
    auto* button = named("changeTask", new QPushButton(tr("Change the task")));
    explain(button, {}, tr("Pupil proposes a task from the folder's layout. You can choose another."));
    QObject::connect(button, &QPushButton::clicked, button, change);
    QHBoxLayout* parts = row({label, button});
    parts->setStretch(0, 1);
    const auto refresh = [label, &bench] {
        const DataState::View& view = bench.data.view();
        const bool isProposed = bench.task() == view.layout.trainedTask().value_or(TaskKind::Images);
        const QString line =
            isProposed ? view.layout.line() : view.layout.content + ": " + titleOf(taskChoices, bench.task());
        label->setText(view.data.scan.annotations ? line : QString());
    };
    QObject::connect(&bench.data, &DataState::viewChanged, label, refresh);
    QObject::connect(&bench.training, &TrainingState::configChanged, label, refresh);
    return holder(parts);
}

} // namespace

DataPage::DataPage(Workbench& bench) : Page(bench), m_browser(new Browser(bench)) {
    auto* rules = new RulePanel(bench);
    connect(rules, &RulePanel::patternEdited, m_browser, &Browser::showPaths);
    auto* tabs = named("sideTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    QVBoxLayout* ruleColumn = column({new StackPanel(bench.data), rules});
    ruleColumn->insertSpacing(0, 8);
    tabs->addTab(scrolling(ruleColumn), tr("Rules"));
    tabs->addTab(new AssistantPanel(bench, *m_browser), tr("Assistant"));
    tabs->addTab(new PixelPanel(bench.data), tr("Pixels"));
    QWidget* side = holder(
        column({tabs, named("toHealth", linkTo(Workbench::Page::Health, tr("Next: check the data")))}));
    side->setFixedWidth(sidePanelWidth);
    QWidget* line = layoutLine(bench, [tabs, rules] {
        tabs->setCurrentIndex(0);
        rules->offerGoals();
    });
    QVBoxLayout* content = column({line});
    content->addLayout(row({m_browser, side}), 1);
    setParts(welcomeView(bench), content);
    connect(&bench.data, &DataState::closed, this, [this] { setHasContent(false); });

    // Once a project is scanned, a heap that is mostly unlabelled brings up the assistant.
    const auto isNew = std::make_shared<bool>();
    connect(&bench.data, &DataState::opened, this, [this, isNew] {
        *isNew = true;
        setHasContent(true);
    });
    connect(&bench.data, &DataState::statusChanged, this, [tabs, isNew, &bench, &state = bench.data] {
        if (!state.isBusy() && std::exchange(*isNew, false)) {
            const auto& items = state.dataset().items;
            const bool isHeap = 2 * std::ranges::count_if(items, &Item::needsLabel) > items.size();
            tabs->setCurrentIndex(
                isHeap && bench.task() == TaskKind::Images && state.view().layout.trainedTask() ? 1 : 0);
        }
    });
}

QString DataPage::chosenClass() const {
    return m_browser->chosenClass();
}

} // namespace pupil::ui
