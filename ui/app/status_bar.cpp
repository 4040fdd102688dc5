#include "ui/app/status_bar.h"

#include "ui/widgets/parts.h"

#include <QDir>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

namespace pupil::ui {

StatusBar::StatusBar(ProjectState& project, DataState& state, DeviceState& devices) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    setMinimumHeight(fontMetrics().height() + 14);
    QLabel* saved = named("saveStatus", hintLabel());
    saved->setWordWrap(false);
    saved->setContentsMargins(0, 0, 14, 0);
    addPermanentWidget(saved);
    connect(&state, &DataState::statusChanged, this, [saved, &state] {
        const QString& file = state.view().file;
        saved->setVisible(!state.view().runsFolder.isEmpty());
        saved->setText(state.isSaving() ? tr("Saving…")
                                        : fill(tr("Saved in %1"), QFileInfo(file).fileName()));
        saved->setToolTip(plainToolTip(QDir::toNativeSeparators(file)));
    });

    QLabel* device = named("deviceStatus", hintLabel());
    device->setWordWrap(false);
    addPermanentWidget(device);
    const auto showDevice = [device, &devices, &project] {
        const QList<Device>& all = devices.list();
        const QString& wanted = project.settings().machine.device;
        const auto found = std::ranges::find(all, wanted, &Device::name);
        if (found != all.end() || (wanted == "auto" && !all.isEmpty())) {
            device->setText(
                fill(tr("Device: %1"), found != all.end() ? found->title : chooseDevice(wanted, all).title));
        }
    };
    connect(&devices, &DeviceState::changed, this, showDevice);
    connect(&project, &ProjectState::settingsChanged, this, showDevice);
}

void StatusBar::watch(JobRunner& runner, const std::function<void()>& stop) {
    auto* stage = new QLabel;
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    bar->setFixedSize(140, 10);
    bar->setAccessibleName(tr("Progress"));
    auto* button = new QToolButton;
    button->setText(tr("Stop"));
    button->setAutoRaise(true);
    connect(button, &QToolButton::clicked, this, stop);
    QWidget* entry = holder(row({bar, button, stage}));
    addWidget(entry);
    entry->hide();

    auto* timer = new QTimer(this);
    timer->setInterval(200);
    const auto refresh = [=, &runner] {
        entry->setVisible(runner.isRunning());
        if (!runner.isRunning()) {
            timer->stop();
            return;
        }
        constexpr int full = 1000;
        const Progress progress = runner.job()->progress();
        const int done = progress.total > 0 ? static_cast<int>(full * progress.done / progress.total) : 0;
        bar->setRange(0, progress.total > 0 ? full : 0);
        bar->setValue(done);
        const QString text = runner.isPaused() ? tr("Paused") : progress.stage;
        stage->setText(progress.total > 0 ? fill("%1, %2%", text, done / 10) : text);
        timer->start();
    };
    connect(timer, &QTimer::timeout, this, refresh);
    connect(&runner, &JobRunner::stateChanged, this, refresh);
    refresh();
}

} // namespace pupil::ui
