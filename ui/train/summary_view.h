#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class TextTableModel;

/// The chosen model's stages, shapes and parameters. Worked out only while it is in view.
class SummaryView : public QWidget {
    Q_OBJECT
public:
    explicit SummaryView(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Workbench& m_bench;
    QLabel* m_total;
    TextTableModel* m_stages;
    JobRunner m_runner;
};

} // namespace pupil::ui
