#include "ui/data/folder_tree.h"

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
    setHeaderLabels({tr("Folder"), tr("Pictures")});
    setUniformRowHeights(true);
    setIndentation(14);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1, fontMetrics().horizontalAdvance(tr("Pictures")) + 14);
}

void FolderTree::restart(const QString& root) {
    clear();
    m_seen = 0;
    auto* top = new QTreeWidgetItem(this, {QDir(root).dirName()});
    m_nodes = {{QString(), top}};
    top->setExpanded(true);
    setCurrentItem(top);
}

void FolderTree::grow(const QList<Item>& items) {
    QHash<QTreeWidgetItem*, int> added;
    for (; m_seen < items.size(); ++m_seen) {
        for (QTreeWidgetItem* folder = node(folderOf(items[m_seen].path)); folder != nullptr;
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
