#pragma once

#include "core/dataset/dataset.h"

#include <QTreeWidget>

namespace pupil::ui {

/// The folders that hold pictures, each with the number in and below it.
class FolderTree : public QTreeWidget {
    Q_OBJECT
public:
    FolderTree();
    void restart(const QString& root);
    void grow(const QList<Item>& items);        ///< Adds the items after those that it has seen.
    [[nodiscard]] QString chosenFolder() const; ///< Empty for the root, else a relative path ending in '/'.

private:
    QTreeWidgetItem* node(const QString& folder);

    QHash<QString, QTreeWidgetItem*> m_nodes;
    qsizetype m_seen = 0;
};

} // namespace pupil::ui
