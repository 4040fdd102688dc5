#include "ui/shell/status_bar.h"

#include "ui/widgets/parts.h"

#include <QDir>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

namespace pupil::ui {

StatusBar::StatusBar(Workbench& bench) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    setMinimumHeight(fontMetrics().height() + 14);
    watch(bench.data.scanner(), [&bench] { bench.data.scanner().finishEarly(); });
    watch(bench.training.runner(), [&bench] { bench.training.stop(); });
    watch(bench.live.player(), [&bench] { bench.live.player().finishEarly(); });
    watch(bench.assistant.embedder(), [&bench] { bench.assistant.stop(); });
    for (JobRunner* runner : {&bench.sampleDrawer, &bench.exporter, &bench.downloader, &bench.cleaner,
                              &bench.devices.checker(), &bench.assistant.checker(), &bench.model.opener(),
                              &bench.model.saver(), &bench.model.predictor(), &bench.review.student(),
                              &bench.table.reader(), &bench.tableReview.reviewer(), &bench.live.watcher()}) {
        watch(*runner, [runner] { runner->cancel(); });
    }

    QLabel* saved = named("saveStatus", hintLabel());
    saved->setWordWrap(false);
    saved->setContentsMargins(0, 0, 14, 0);
    addPermanentWidget(saved);
    connect(&bench.data, &DataState::statusChanged, this, [saved, &state = bench.data] {
        const QString& file = state.view().file;
        saved->setVisible(!state.view().runsFolder.isEmpty());
        saved->setText(state.isSaving() ? tr("Saving…")
                                        : fill(tr("Saved in %1"), QFileInfo(file).fileName()));
        saved->setToolTip(plainToolTip(QDir::toNativeSeparators(file)));
    });

    QLabel* device = named("deviceStatus", hintLabel());
    device->setWordWrap(false);
    addPermanentWidget(device);
    const auto showDevice = [device, &bench] {
        const QList<Device>& devices = bench.devices.list();
        const QString& wanted = bench.training.config().device;
        const auto named = std::ranges::find(devices, wanted, &Device::name);
        if (named != devices.end() || (wanted == "auto" && !devices.isEmpty())) {
            device->setText(fill(tr("Device: %1"), named != devices.end()
                                                       ? named->title
                                                       : chooseDevice(wanted, devices).title));
        }
    };
    connect(&bench.devices, &DeviceState::changed, this, showDevice);
    connect(&bench.training, &TrainingState::configChanged, this, showDevice);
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
