#pragma once

#include "ui/app/state/training_state.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

/// Quick, Balanced and Best, each with the time that it would take.
class PresetPicker : public QWidget {
    Q_OBJECT
public:
    PresetPicker(ProjectState& project, TrainingState& training);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void estimate();

    ProjectState& m_project;
    TrainingState& m_training;
    QList<QLabel*> m_times;
    QTimer* m_delay;
};

} // namespace pupil::ui
