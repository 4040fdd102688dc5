#pragma once

#include "ui/state/workbench.h"

#include <QStatusBar>

namespace pupil::ui {

/// The device, and each running job with its progress and a way to stop it, whatever the page.
class StatusBar : public QStatusBar {
    Q_OBJECT
public:
    explicit StatusBar(Workbench& bench);

private:
    void watch(JobRunner& runner, const std::function<void()>& stop);
};

} // namespace pupil::ui
