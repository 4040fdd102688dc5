#include "ui/pages/data/browser.h"

#include "ui/pages/data/filter_bar.h"
#include "ui/pages/data/folder_tree.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/data/path_delegate.h"
#include "ui/pages/data/viewer.h"
#include "ui/pages/label/class_list.h"
#include "ui/pages/label/image_actions.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSlider>
#include <QTabWidget>
#include <QToolButton>

namespace pupil::ui {
namespace {

enum Tab { GridTab, PathTab, UnreadableTab };

/// The first problem of each image that has one.
QHash<int, QString> notesOn(const Health& health) {
    QStringList titles;
    std::ranges::transform(problemChoices, std::back_inserter(titles),
                           [](const ProblemInfo& info) { return tr(info.title); });
    QHash<int, QString> notes;
    for (const auto& [id, bits] : health.problems.asKeyValueRange()) {
        notes[id] = titles[std::countr_zero(static_cast<unsigned>(bits))];
    }
    return notes;
}

} // namespace

Browser::Browser(ProjectState& project, DataState& state, AssistantState& assistant, ClassList& classes)
    : m_state(state), m_assistant(assistant), m_images(named("images", new ImageListModel(this))),
      m_unreadable(named("unreadable", new TextTableModel({tr("File"), tr("Why it is left out")}, this))),
      m_classes(&classes), m_folders(new FolderTree), m_filters(new FilterBar),
      m_onlyTitle(named("onlyTitle", plainLabel())), m_grid(named("grid", new ImageGrid(*m_images))),
      m_tabs(named("dataTabs", new QTabWidget)) {
    new ImageActions(*m_grid, m_state);
    auto* unreadable = new Table(m_unreadable, tr("Unreadable files"), 0);
    unreadable->horizontalHeader()->setStretchLastSection(true);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeGridTab(), {});
    m_tabs->addTab(makePathTable(), tr("Paths"));
    m_tabs->addTab(unreadable, {});
    m_tabs->setCornerWidget(makeTools());
    setLayout(column({m_tabs}));

    m_gallery->setCanvasSource([this, &project, canvases = QHash<QString, QWidget*>()]() mutable {
        const QString key = project.settings().task;
        if (!canvases.contains(key)) {
            canvases[key] =
                taskUiFor(key).makeCanvas(*m_grid, project, m_state, [this] { m_gallery->closeCanvas(); });
        }
        return canvases[key];
    });
    connect(&m_state, &DataState::opened, this, [this] {
        m_grid->thumbnails().clear();
        m_images->show({}, false);
        showOnly({}, {}, Query::Scope::All);
    });
    connect(&m_state.scanner(), &JobRunner::stateChanged, this, [this] {
        if (m_state.scanner().isRunning()) {
            m_grid->thumbnails().clear(); // files may have changed
        }
    });
    connect(&m_state, &DataState::datasetChanged, this, &Browser::refresh);
    connect(&m_assistant, &AssistantState::suggestionsChanged, this, [this] {
        m_images->setSuggestions(m_assistant.suggestions());
        if (m_filters->query().order >= Query::Order::MostSure && m_sortedBy.isEmpty()) {
            runQuery();
        }
    });
    connect(&m_assistant, &AssistantState::learningChanged, this,
            [this] { m_images->setLearning(m_assistant.learning()); });
    connect(&m_assistant, &AssistantState::healthChanged, this, [this] {
        if (m_filters->query().needsHealth()) {
            runQuery();
        }
    });
    connect(m_folders, &FolderTree::chosen, this, &Browser::runQuery);
    connect(m_classes, &ClassList::chosen, this, [this] {
        m_only.reset();
        runQuery();
    });
    connect(m_filters, &FilterBar::changed, this, &Browser::runQuery);
}

void Browser::showPaths() {
    m_tabs->setCurrentIndex(PathTab);
}

void Browser::openNextToAnnotate() {
    int row = 0;
    while (row < m_images->rowCount() && !m_images->item(row).needsLabel()) {
        ++row;
    }
    m_tabs->setCurrentIndex(GridTab);
    if (m_images->rowCount() > 0) {
        m_gallery->openCanvas(row % m_images->rowCount());
    }
}

void Browser::showSuggestions() {
    showOnly({}, {}, Query::Scope::Unlabelled);
    m_filters->reset(Query::Order::MostSure);
    runQuery();
}

void Browser::showOnly(const std::optional<Ids>& ids, const QString& title, Query::Scope scope) {
    m_classes->selectRow(scope == Query::Scope::Unlabelled ? ClassModel::UnlabelledRow : ClassModel::AllRow);
    m_folders->chooseRoot();
    m_filters->reset();
    m_only = ids;
    m_shown.reset();
    m_onlyTitle->setText(title);
    m_tabs->setCurrentIndex(GridTab);
    m_gallery->closeCanvas();
    runQuery();
}

QString Browser::chosenClass() const {
    return m_classes->chosenClass();
}

QWidget* Browser::makeTools() {
    auto* toggle = named("showFilters", new QToolButton);
    toggle->setText(tr("Filter and sort"));
    toggle->setCheckable(true);
    connect(toggle, &QToolButton::toggled, m_filters, &FilterBar::setExpanded);
    m_filters->setExpanded(false);
    QHBoxLayout* tools = row({m_filters->nameField(), toggle});
    QWidget* widget = holder(tools);
    tools->setContentsMargins(0, 0, 0, 4);
    return widget;
}

void Browser::showNarrowing(const Query& query) {
    const bool isEmpty = m_images->rowCount() == 0 && !m_state.dataset().items.isEmpty();
    if (!query.only) {
        m_onlyTitle->setText(
            isEmpty ? tr("There are no such images.")
                    : fill(tr("In the folder \"%1\""), query.folder.chopped(query.folder.isEmpty() ? 0 : 1)));
    }
    m_onlyBar->setVisible(query.only || isEmpty || !query.folder.isEmpty());
}

QWidget* Browser::makeGridTab() {
    auto* zoom = named("tileSize", new QSlider(Qt::Horizontal));
    explain(zoom, tr("Thumbnail size"), tr("How large the images are shown; the model is not affected."));
    zoom->setRange(ImageGrid::smallestTile, ImageGrid::largestTile);
    zoom->setSingleStep(16);
    zoom->setPageStep(64);
    zoom->setValue(ImageGrid::usualTile);
    zoom->setFixedWidth(110);
    connect(zoom, &QSlider::valueChanged, m_grid, &ImageGrid::setTileSide);
    connect(m_grid, &ImageGrid::zoomWanted, zoom,
            [zoom](int steps) { zoom->setValue(zoom->value() + steps * zoom->singleStep()); });
    QLabel* hint = named("selectionHint", hintLabel());
    const auto showHint = [this, hint] {
        const qsizetype count = m_grid->selectedRows().size();
        if (m_state.dataset().hasPlaces()) {
            hint->setText(m_state.dataset().hasMasks()
                              ? tr("Double-click an image to paint or correct its masks.")
                              : tr("Double-click an image to draw or correct its boxes."));
            return;
        }
        hint->setText(count == 0 ? tr("Select images to label them. Double-click to enlarge.")
                                 : fill(tr("%1 selected. Drag onto a class, or press its key."), count));
    };
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, hint, showHint);
    connect(m_images, &ImageListModel::modelReset, hint, showHint);
    connect(&m_state, &DataState::datasetChanged, hint, showHint);

    auto* showAll = named("showAll", new QToolButton);
    showAll->setText(tr("Show all"));
    connect(showAll, &QToolButton::clicked, this, [this] { showOnly({}, {}, Query::Scope::All); });
    m_onlyBar = holder(stretching(0, row({m_onlyTitle, showAll})));
    m_onlyBar->hide();
    m_gallery = new Gallery(
        *m_grid, holder(column(
                     {m_onlyBar, m_grid, holder(stretching(0, row({hint, new QLabel(tr("Zoom")), zoom})))})));
    showHint();
    QVBoxLayout* tab = column({m_filters, m_gallery});
    tab->setSpacing(0);
    return holder(tab);
}

QWidget* Browser::makePathTable() {
    auto* table = new Table(m_images, tr("Paths"));
    table->setItemDelegateForColumn(ImageListModel::PathColumn, new PathDelegate(*m_images));
    for (int i = ImageListModel::LabelColumn; const int width : {140, 90, 80}) {
        table->horizontalHeader()->setSectionResizeMode(i, QHeaderView::Interactive);
        table->setColumnWidth(i++, width);
    }
    connect(table, &Table::activated, this, [this](const QModelIndex& index) {
        m_tabs->setCurrentIndex(GridTab);
        m_gallery->openCanvas(index.row());
    });
    return table;
}

void Browser::refresh() {
    const Dataset& dataset = m_state.dataset();
    m_folders->show(dataset);
    m_unreadable->setRows(dataset.unreadable.size(), [files = dataset.unreadable](int i) {
        return QStringList{files[i].path, withoutFlags(files[i].reason)};
    });
    m_tabs->setTabText(UnreadableTab, fill(tr("Unreadable (%1)"), dataset.unreadable.size()));
    showTab(*m_tabs, UnreadableTab, !dataset.unreadable.isEmpty());
    runQuery();
}

void Browser::runQuery() {
    Query query = m_filters->query();
    query.scope = m_classes->scope();
    query.className = m_classes->chosenClass();
    query.folder = m_folders->chosenFolder();
    query.only = m_only;
    m_assistant.setHealthWanted(this, query.needsHealth());
    if (query != m_shown || m_sortedBy.isEmpty()) {
        m_sortedBy = m_assistant.suggestions();
    }
    m_selector.start(
        [query, dataset = m_state.dataset(), suggestions = m_sortedBy,
         health = query.needsHealth() ? m_assistant.health() : Health()](Job& /*job*/) {
            return ImageListModel::Content{.dataset = dataset,
                                           .rows = select(dataset, query, suggestions, health),
                                           .notes = notesOn(health)};
        },
        [this, query](const ImageListModel::Content& content) {
            m_images->show(content, std::exchange(m_shown, query) == query);
            showNarrowing(query);
            m_tabs->setTabText(GridTab, fill(tr("Images (%1)"), m_images->rowCount()));
        });
}

} // namespace pupil::ui
