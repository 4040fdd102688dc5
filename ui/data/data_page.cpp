#include "ui/data/data_page.h"

#include "ui/data/browser.h"
#include "ui/data/pixel_panel.h"
#include "ui/data/rule_panel.h"
#include "ui/label/assistant_panel.h"
#include "ui/state/recent_projects.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QDir>
#include <QTabWidget>

namespace pupil::ui {

DataPage::DataPage(Workbench& bench) : Page(bench), m_browser(new Browser(bench)) {
    auto* rules = new RulePanel(bench);
    connect(rules, &RulePanel::patternEdited, m_browser, &Browser::showPaths);
    auto* tabs = named("sideTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    QVBoxLayout* ruleColumn = column({rules});
    ruleColumn->insertSpacing(0, 8);
    tabs->addTab(scrolling(ruleColumn), tr("Rules"));
    tabs->addTab(new AssistantPanel(bench, *m_browser), tr("Assistant"));
    tabs->addTab(new PixelPanel(bench.data), tr("Pixels"));
    QWidget* side = holder(
        column({tabs, named("toHealth", linkTo(Workbench::Page::Health, tr("Next: check the data")))}));
    side->setFixedWidth(sidePanelWidth);
    setParts(makeWelcome(), row({m_browser, side}));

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
            tabs->setCurrentIndex(isHeap && bench.task() == TaskKind::Images ? 1 : 0);
        }
    });
}

QString DataPage::chosenClass() const {
    return m_browser->chosenClass();
}

QWidget* DataPage::makeWelcome() {
    QPushButton* open = primaryButton(tr("Open a folder…"));
    QPushButton* openTable = askingButton(new QPushButton(tr("Open a table…")), bench(), askForTableToLearn);
    auto* sample = named("trySample", new QPushButton(tr("Try a sample")));
    connect(open, &QPushButton::clicked, this, [this] { askForFolder(bench(), this); });
    connect(sample, &QPushButton::clicked, &bench(), &Workbench::trySample);

    const QStringList paths = recentProjects();
    auto* recent = named("recent", new TextTableModel({tr("Recent projects"), tr("Place")}, this));
    recent->setRows(paths.size(), [paths](int i) {
        return QStringList{QFileInfo(paths[i]).fileName(),
                           QDir::toNativeSeparators(QFileInfo(paths[i]).path())};
    });
    auto* table = named("recentTable", new Table(recent, tr("Recent projects"), 2));
    table->setFixedSize(560, 170);
    const auto openRecent = [this, paths](const QModelIndex& index) { bench().open(paths[index.row()]); };
    connect(table, &Table::clicked, this, openRecent);
    connect(table, &Table::activated, this, openRecent);

    QVBoxLayout* layout = column({emptyPage(
        tr("Drop a folder of pictures here"),
        tr("Or a zip, a project, or a CSV table of data or of ratings. Pupil reads labels from folder or "
           "file names, or helps you label by dragging, "
           "and never changes your files. With none at hand, try the sample: it needs no network."),
        {open, openTable, sample})});
    layout->addWidget(table, 0, Qt::AlignHCenter);
    QWidget* welcome = holder(layout);
    table->setHidden(paths.isEmpty());
    return welcome;
}

} // namespace pupil::ui
