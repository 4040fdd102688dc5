#include "ui/pages/data/folder_tree.h"

#include <QDir>
#include <QHeaderView>

namespace pupil::ui {
namespace {

QString folderOf(const QString& path) {
    return path.left(path.lastIndexOf(u'/') + 1);
}

} // namespace

FolderTree::FolderTree() {
    setAccessibleName(tr("Folders"));
    setHeaderLabels({tr("Folder"), tr("Images")});
    setUniformRowHeights(true);
    setIndentation(14);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1, fontMetrics().horizontalAdvance(tr("Images")) + 14);
    connect(this, &QTreeWidget::currentItemChanged, this, &FolderTree::chosen);
}

void FolderTree::show(const Dataset& dataset) {
    const auto& items = dataset.items;
    // Unless files have moved, the paths are the very same strings, so this is quick.
    const auto isCounted = [](const QString& path, const Item& item) {
        return path.isSharedWith(item.path) || path == item.path;
    };
    if (dataset.root != m_root || items.size() < m_paths.size() ||
        !std::equal(m_paths.cbegin(), m_paths.cend(), items.begin(), isCounted)) {
        clear();
        m_root = dataset.root;
        m_paths.clear();
        m_nodes = {{QString(), new QTreeWidgetItem(this, {QDir(m_root).dirName()})}};
        topLevelItem(0)->setExpanded(true);
        chooseRoot();
    }
    QHash<QTreeWidgetItem*, int> added;
    while (m_paths.size() < items.size()) {
        m_paths << items[m_paths.size()].path;
        for (QTreeWidgetItem* folder = node(folderOf(m_paths.last())); folder != nullptr;
             folder = folder->parent()) {
            ++added[folder];
        }
    }
    for (const auto& [folder, count] : added.asKeyValueRange()) {
        folder->setText(1, QString::number(folder->text(1).toInt() + count));
    }
}

QString FolderTree::chosenFolder() const {
    return currentItem() != nullptr ? currentItem()->data(0, Qt::UserRole).toString() : QString();
}

QTreeWidgetItem* FolderTree::node(const QString& folder) {
    if (QTreeWidgetItem* known = m_nodes.value(folder)) {
        return known;
    }
    const QString path = folder.chopped(1);
    auto* item = new QTreeWidgetItem(QStringList{path.section(u'/', -1)});
    item->setData(0, Qt::UserRole, folder);
    node(folderOf(path))->addChild(item);
    m_nodes[folder] = item;
    return item;
}

} // namespace pupil::ui
