#pragma once

#include "ui/app/state/training_state.h"

#include <QDialog>

namespace pupil::ui {

class Notice;
class TextTableModel;

/// The backbones side by side, each timed on this machine, to choose one from.
class ModelPicker : public QDialog {
    Q_OBJECT
public:
    ModelPicker(ProjectState& project, TrainingState& training, QWidget* parent);

private:
    void startTiming();
    void showRows();

    TrainingState& m_training;
    QString m_device;
    TextTableModel* m_rows;
    Notice* m_problem;
    QList<double> m_speeds;
    bool m_hasStarted = false;
};

} // namespace pupil::ui
