#pragma once

#include "core/dataset/dataset.h"

#include <QTreeWidget>

namespace pupil::ui {

/// The folders that hold images, each with the number in and below it.
class FolderTree : public QTreeWidget {
    Q_OBJECT
public:
    FolderTree();
    void show(const Dataset& dataset);
    void chooseRoot() { setCurrentItem(topLevelItem(0)); }
    [[nodiscard]] QString chosenFolder() const; ///< Empty for the root, else a relative path ending in '/'.

Q_SIGNALS:
    void chosen();

private:
    QTreeWidgetItem* node(const QString& folder);

    QString m_root;
    QHash<QString, QTreeWidgetItem*> m_nodes;
    QStringList m_paths; ///< Of the images that are counted.
};

} // namespace pupil::ui
