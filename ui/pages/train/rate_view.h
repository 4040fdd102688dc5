#pragma once

#include "ui/app/state/training_state.h"

#include <QWidget>

namespace pupil::ui {

/// The rate finder's chart, with a button for each suggestion so that the keyboard can pick one too.
class RateView : public QWidget {
    Q_OBJECT
public:
    RateView(ProjectState& project, TrainingState& training);
};

} // namespace pupil::ui
