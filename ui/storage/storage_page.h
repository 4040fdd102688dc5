#pragma once

#include "core/storage/caches.h"
#include "ui/state/workbench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

/// Shows where Pupil keeps things and how much, and clears its caches.
class StoragePage : public QWidget {
    Q_OBJECT

public:
    explicit StoragePage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measure(std::optional<Cache> afterClearing = {});
    void showState();

    Workbench& m_bench;
    QList<qint64> m_bytes;
    QList<std::pair<QLabel*, QPushButton*>> m_rows;
};

} // namespace pupil::ui
