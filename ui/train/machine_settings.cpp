#include "ui/train/machine_settings.h"

#include "core/jobs/prefetcher.h"

namespace pupil::ui {

void addDeviceSetting(ConfigForm& form, Workbench& bench) {
    auto* box = new QComboBox;
    const auto select = [box](const TrainingConfig& config) {
        box->setCurrentIndex(box->findData(config.device));
    };
    box->addItem(tr("Auto"), "auto");
    QObject::connect(&bench.devices, &DeviceState::changed, box, [&bench, box, select] {
        const QList<Device>& devices = bench.devices.list();
        box->clear();
        box->addItem(fill(tr("Auto (%1)"), chooseDevice("auto", devices).title), "auto");
        for (const Device& device : devices) {
            const QString reason =
                device.checks.isEmpty() ? device.reason : tr("It failed its check: see Devices.");
            box->addItem(device.isUsable() ? device.title : fill("%1: %2", device.title, reason),
                         device.name);
            qobject_cast<QStandardItemModel*>(box->model())
                ->item(box->count() - 1)
                ->setEnabled(device.isUsable());
        }
        box->view()->setMinimumWidth(std::min(700, box->view()->sizeHintForColumn(0) + 24));
        select(bench.training.config());
    });
    QObject::connect(box, &QComboBox::activated, box, [&bench, box] {
        bench.training.edit([&](TrainingConfig& config) { config.device = box->currentData().toString(); });
    });
    form.follow(select);
    form.add({"device", tr("Device"),
              tr("What does the arithmetic; Auto takes the fastest that has passed its check.")},
             box);
}

void addExpertMachineSettings(ConfigForm& form) {
    form.addOptional({"loaderThreads", tr("Loader threads"),
                      tr("Threads that prepare pictures; the result does not depend on them.")},
                     &TrainingConfig::loaderThreads, {1, threadLimit},
                     [](const Recipe& /*recipe*/) { return defaultLoaderThreads(); });
    auto* cache = new QSpinBox;
    cache->setRange(0, cacheMegabyteLimit);
    cache->setSingleStep(256);
    cache->setSuffix(tr(" MB"));
    form.bind(cache, &TrainingConfig::cacheMegabytes);
    form.add({"cacheMb", tr("Picture cache"), tr("Memory for decoded pictures; the rest wait on the disk.")},
             cache);
    form.addChoice(
        {"precision", tr("Precision"),
         tr("bf16 and fp16 have fewer digits. Auto takes one if the device's check shows it to be sound and "
            "clearly quicker.")},
        &TrainingConfig::precision, precisionChoices);
    auto* workers = new QSpinBox;
    workers->setRange(1, threadLimit);
    form.bind(workers, &TrainingConfig::workers);
    form.add({"workers", tr("Workers"),
              tr("Processes that share each batch: one for each graphics card, or for each group of a large "
                 "processor's cores.")},
             workers);
    form.addChoice(
        {"separate", tr("Own process"),
         tr("A crash in a separate process leaves this window open. Auto uses one on any device but the "
            "CPU.")},
        &TrainingConfig::separate,
        QList<Choice<std::optional<bool>>>{{.title = QT_TR_NOOP("Auto")},
                                           {.value = true, .title = QT_TR_NOOP("On")},
                                           {.value = false, .title = QT_TR_NOOP("Off")}});
}

} // namespace pupil::ui
