#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

/// Quick, Balanced and Best, each with the time that it would take.
class PresetPicker : public QWidget {
    Q_OBJECT
public:
    explicit PresetPicker(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void estimate();

    Workbench& m_bench;
    QList<QLabel*> m_times;
    QTimer* m_delay;
};

} // namespace pupil::ui
