#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

namespace pupil::ui {

/// The rate finder's chart, with a button for each suggestion so that the keyboard can pick one too.
class RateView : public QWidget {
    Q_OBJECT
public:
    explicit RateView(Workbench& bench);
};

} // namespace pupil::ui
