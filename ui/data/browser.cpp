#include "ui/data/browser.h"

#include "ui/data/folder_tree.h"
#include "ui/data/path_delegate.h"
#include "ui/data/picture_grid.h"
#include "ui/data/viewer.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QHeaderView>
#include <QSlider>
#include <QTabWidget>

namespace pupil::ui {
namespace {

enum Tab { GridTab, PathTab, UnlabelledTab, UnreadableTab };

void openViewerFrom(QAbstractItemView* view, const PictureModel& pictures) {
    QObject::connect(view, &QAbstractItemView::activated, view, [view, &pictures](const QModelIndex& index) {
        (new Viewer(pictures, index.row(), view))->show();
    });
}

} // namespace

Browser::Browser(DataState& state)
    : m_state(state), m_pictures(named("pictures", new PictureModel(this))),
      m_unlabelled(named("unlabelled", new PictureModel(this))),
      m_unreadable(named("unreadable", new TextTableModel({tr("File"), tr("Why it is left out")}, this))),
      m_classes(named("classes", new TextTableModel({tr("Class"), tr("Pictures")}, this))),
      m_folders(new FolderTree), m_classTable(named("classTable", new Table(m_classes, tr("Classes")))),
      m_grid(new PictureGrid(*m_pictures)), m_tabs(named("dataTabs", new QTabWidget)) {
    auto* filters = new QSplitter(Qt::Vertical);
    filters->addWidget(m_folders);
    filters->addWidget(m_classTable);
    filters->setSizes({200, 400});
    auto* unreadable = new Table(m_unreadable, tr("Unreadable files"), 0);
    unreadable->horizontalHeader()->setStretchLastSection(true);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeGridTab(), {});
    m_tabs->addTab(makePathTable(*m_pictures, tr("Paths")), tr("Paths"));
    m_tabs->addTab(makePathTable(*m_unlabelled, tr("Pictures with no label")), {});
    m_tabs->addTab(unreadable, {});
    addWidget(filters);
    addWidget(m_tabs);
    setChildrenCollapsible(false);
    setHandleWidth(12);
    setStretchFactor(1, 1);
    setSizes({230, 600});

    connect(&state, &DataState::opened, this, [this] {
        m_grid->thumbnails().clear();
        m_folders->restart(m_state.folder());
        m_tabs->setCurrentIndex(GridTab);
    });
    connect(&state, &DataState::datasetChanged, this, &Browser::refresh);
    connect(m_folders, &FolderTree::currentItemChanged, this, &Browser::applyFilter);
    connect(m_classTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &Browser::applyFilter);
}

void Browser::showPaths() {
    if (m_tabs->currentIndex() != UnlabelledTab) {
        m_tabs->setCurrentIndex(PathTab);
    }
}

QWidget* Browser::makeGridTab() {
    auto* zoom = named("tileSize", new QSlider(Qt::Horizontal));
    zoom->setAccessibleName(tr("Thumbnail size"));
    zoom->setRange(PictureGrid::smallestTile, PictureGrid::largestTile);
    zoom->setSingleStep(16);
    zoom->setPageStep(64);
    zoom->setValue(PictureGrid::usualTile);
    zoom->setFixedWidth(130);
    connect(zoom, &QSlider::valueChanged, m_grid, &PictureGrid::setTileSide);
    connect(m_grid, &PictureGrid::zoomWanted, zoom,
            [zoom](int steps) { zoom->setValue(zoom->value() + steps * zoom->singleStep()); });
    openViewerFrom(m_grid, *m_pictures);
    QHBoxLayout* footer = row({new QLabel(tr("Zoom")), zoom});
    footer->insertWidget(0, hintLabel(tr("Double-click a picture to see it at full size.")), 1);
    return holder(column({m_grid, holder(footer)}));
}

QWidget* Browser::makePathTable(PictureModel& pictures, const QString& name) {
    auto* table = new Table(&pictures, name);
    table->setItemDelegateForColumn(PictureModel::PathColumn, new PathDelegate(pictures));
    table->horizontalHeader()->setSectionResizeMode(PictureModel::LabelColumn, QHeaderView::Interactive);
    table->horizontalHeader()->setSectionResizeMode(PictureModel::SplitColumn, QHeaderView::Interactive);
    table->setColumnWidth(PictureModel::LabelColumn, 170);
    table->setColumnWidth(PictureModel::SplitColumn, 90);
    openViewerFrom(table, pictures);
    return table;
}

void Browser::refresh() {
    const Dataset& dataset = m_state.dataset();
    const QString chosen = m_classTable->currentIndex().siblingAtColumn(0).data().toString();
    const bool anyChosen = m_classTable->currentIndex().row() > 0;
    m_folders->grow(dataset.items);
    m_unlabelled->show(dataset, {.onlyUnlabelled = true});
    m_unreadable->setRows(dataset.unreadable.size(), [files = dataset.unreadable](int i) {
        return QStringList{files[i].path, files[i].reason};
    });
    m_classes->setRows(dataset.classes.size() + 1,
                       [classes = dataset.classes, all = dataset.items.size()](int i) {
                           return i == 0 ? QStringList{tr("All pictures"), toText(all)}
                                         : QStringList{classes[i - 1].name, toText(classes[i - 1].total())};
                       });
    const auto same = std::ranges::find(dataset.classes, chosen, &ClassInfo::name);
    m_classTable->selectRow(anyChosen && same != dataset.classes.end()
                                ? static_cast<int>(same - dataset.classes.begin()) + 1
                                : 0);
    m_tabs->setTabText(UnlabelledTab, fill(tr("No label (%1)"), m_unlabelled->rowCount()));
    m_tabs->setTabText(UnreadableTab, fill(tr("Unreadable (%1)"), dataset.unreadable.size()));
    applyFilter();
}

void Browser::applyFilter() {
    const Dataset& dataset = m_state.dataset();
    m_pictures->show(dataset, {.folder = m_folders->chosenFolder(),
                               .label = dataset.classes.value(m_classTable->currentIndex().row() - 1).name});
    m_tabs->setTabText(GridTab, fill(tr("Pictures (%1)"), m_pictures->rowCount()));
}

} // namespace pupil::ui
