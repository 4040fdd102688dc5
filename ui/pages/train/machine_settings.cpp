#include "ui/pages/train/machine_settings.h"

#include "core/jobs/prefetcher.h"
#include "ui/pages/train/setting_rows.h"

namespace pupil::ui {

void addDeviceSetting(ConfigForm& form, DeviceState& state) {
    ProjectState& project = form.project();
    auto* box = new QComboBox;
    const auto select = [box](const Settings& settings) {
        box->setCurrentIndex(box->findData(settings.machine.device));
    };
    box->addItem(tr("Auto"), "auto");
    QObject::connect(&state, &DeviceState::changed, box, [&state, &project, box, select] {
        const QList<Device>& devices = state.list();
        box->clear();
        box->addItem(fill(tr("Auto (%1)"), chooseDevice("auto", devices).title), "auto");
        for (const Device& device : devices) {
            const QString reason =
                device.checks.isEmpty() ? device.reason : tr("It failed its check: see Settings.");
            box->addItem(device.isUsable() ? device.title : fill("%1: %2", device.title, reason),
                         device.name);
            qobject_cast<QStandardItemModel*>(box->model())
                ->item(box->count() - 1)
                ->setEnabled(device.isUsable());
        }
        box->view()->setMinimumWidth(std::min(700, box->view()->sizeHintForColumn(0) + 24));
        select(project.settings());
    });
    QObject::connect(box, &QComboBox::activated, box, [&project, box] {
        project.edit([&](Settings& settings) { settings.machine.device = box->currentData().toString(); });
    });
    form.follow(select);
    form.add({"device", tr("Device"),
              tr("What does the arithmetic; Auto takes the fastest that has passed its check.")},
             box);
}

void addExpertMachineSettings(ConfigForm& form) {
    form.addOptional(
        {"loaderThreads", tr("Loader threads"),
         tr("Threads that prepare images; the result does not depend on them.")},
        &MachineSettings::loaderThreads, {1, threadLimit},
        [](const Settings& /*settings*/, const DataFacts& /*facts*/) { return defaultLoaderThreads(); });
    auto* cache = new QSpinBox;
    cache->setRange(0, cacheMegabyteLimit);
    cache->setSingleStep(256);
    cache->setSuffix(tr(" MB"));
    form.bind(cache, &MachineSettings::cacheMegabytes);
    form.add({"cacheMb", tr("Image cache"), tr("Memory for decoded images; the rest wait on the disk.")},
             cache);
    form.addChoice({"precision", tr("Precision"),
                    tr("bf16 and fp16 have fewer digits. Auto takes one if the device's check shows it to be "
                       "sound and clearly quicker.")},
                   &MachineSettings::precision, precisionChoices);
    auto* workers = new QSpinBox;
    workers->setRange(1, threadLimit);
    form.bind(workers, &MachineSettings::workers);
    form.add({"workers", tr("Workers"),
              tr("Distributed training. Processes that share each batch: one for each GPU, or for each group "
                 "of a large processor's cores.")},
             workers);
    form.addChoice({"separate", tr("Own process"),
                    tr("A crash in a separate process leaves this window open. Auto uses one on any device "
                       "but the CPU.")},
                   &MachineSettings::separate, automaticSwitchChoices);
}

} // namespace pupil::ui
