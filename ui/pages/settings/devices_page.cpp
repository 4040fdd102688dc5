#include "ui/pages/settings/devices_page.h"

#include "core/device/findings.h"
#include "ui/app/state/device_state.h"
#include "ui/app/state/training_state.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

QStringList withPrecisions(QStringList headers) {
    for (const Precision precision : realPrecisions) {
        headers << keyOf(precisionChoices, precision);
    }
    return headers;
}

QString stateOf(const Device& device) {
    if (!device.isUsable()) {
        return device.checks.isEmpty() ? tr("Not available") : tr("Failed its check");
    }
    return device.hasCrashed ? tr("Usable, but has crashed before") : tr("Usable");
}

QStringList rowOf(const Device& device) {
    QStringList cells{device.title, stateOf(device)};
    for (const Precision precision : realPrecisions) {
        const bool wasChecked = std::ranges::contains(device.checks, precision, &Check::precision);
        const double speed = device.speedIn(precision);
        const QString lacking =
            device.isUsable() && !device.precisions.contains(precision) ? tr("Not in its hardware") : "–";
        const QString found = speed > 0 ? speedText(speed) : tr("Failed");
        cells << (wasChecked ? found : lacking);
    }
    return cells;
}

QStringList rowOf(const Device& device, Family family) {
    QStringList cells{titleOf(familyChoices, family)};
    for (const Precision precision : realPrecisions) {
        const auto check = std::ranges::find_if(device.checks, [&](const Check& each) {
            return each.family == family && each.precision == precision;
        });
        cells << (check == device.checks.end() ? "–" : describe(*check));
    }
    return cells;
}

void fitRows(Table& table, qsizetype rows) {
    table.setFixedHeight(table.horizontalHeader()->sizeHint().height() +
                         static_cast<int>(rows) * table.verticalHeader()->defaultSectionSize() + 4);
}

} // namespace

DevicesPage::DevicesPage(Messenger& messenger, DeviceState& state, TrainingState& training)
    : m_state(state), m_training(training), m_choice(named("deviceChoice", heading({}, 1.25))),
      m_age(hintLabel()), m_again(named("checkAgain", new QPushButton(tr("Check again")))),
      m_copy(named("copyReport", new QPushButton(tr("Copy the report")))),
      m_failure(named("deviceFailure", new Notice(Notice::Tone::Problem))),
      m_findings(named("deviceFindings", new Notice(Notice::Tone::Warning))),
      m_devices(named("devices", new TextTableModel(withPrecisions({tr("Device"), tr("State")}), this))),
      m_table(named("deviceTable", new Table(m_devices, tr("Devices"), m_devices->columnCount()))),
      m_chosen(heading()), m_reason(named("deviceReason", plainLabel())),
      m_checks(named("deviceChecks", new TextTableModel(withPrecisions({tr("Check")}), this))),
      m_checkTable(new Table(m_checks, tr("Checks"), m_checks->columnCount())),
      m_machine(named("machine", hintLabel())) {
    QBoxLayout* top = stretching(0, row({holder(column({m_choice, m_age})), m_again, m_copy}));
    QWidget* details =
        holder(column({m_table, m_chosen, m_reason, m_checkTable, heading(tr("This machine")), m_machine}));
    details->hide();
    QVBoxLayout* content = column({holder(top), m_failure, m_findings, details});
    content->addStretch();
    setLayout(column({scrolling(content)}));
    layout()->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    fitRows(*m_checkTable, familyChoices.size());
    m_machine->setTextInteractionFlags(Qt::TextSelectableByMouse);

    connect(m_again, &QPushButton::clicked, this, [this, &state] {
        m_failure->say({});
        state.check(Checking::Again);
    });
    connect(m_copy, &QPushButton::clicked, this, [&messenger, &state] {
        QGuiApplication::clipboard()->setText(reportText(state.report()));
        messenger.say(tr("The report is on the clipboard, for pasting into a bug report."));
    });
    connect(&state, &DeviceState::changed, this, &DevicesPage::showReport);
    connect(&state, &DeviceState::changed, details, &QWidget::show);
    connect(&state.checker(), &JobRunner::failed, m_failure, &Notice::say);
    for (JobRunner* runner : {&state.checker(), &training.runner()}) {
        connect(runner, &JobRunner::stateChanged, this, &DevicesPage::showState);
    }
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &DevicesPage::showChosen);
    showState();
}

void DevicesPage::showEvent(QShowEvent* /*event*/) {
    if (m_state.report().checked.isNull() && m_again->isEnabled()) {
        m_state.check(Checking::UnlessKnown);
    }
}

void DevicesPage::showState() {
    const DeviceReport& report = m_state.report();
    const bool checking = m_state.checker().isRunning();
    const bool training = m_training.runner().isRunning();
    m_again->setEnabled(!checking && !training);
    m_copy->setEnabled(!report.devices.isEmpty());
    if (checking) {
        m_choice->setText(tr("Checking the devices…"));
        m_age->setText(tr("Each is tried in a process of its own, so a crash or a hang does no harm here."));
    } else if (report.checked.isNull()) {
        m_choice->setText(tr("The devices have not been checked"));
        m_age->setText(training ? tr("Their speed can be measured once training has ended.") : QString());
    } else {
        m_choice->setText(describeChoice(report));
        m_age->setText(fill(tr("Checked on %1. Speeds are for training a ResNet-18 on images of 224 x 224."),
                            report.checked.toLocalTime().toString("yyyy-MM-dd HH:mm")));
    }
}

void DevicesPage::showReport() {
    const DeviceReport& report = m_state.report();
    m_findings->say(findingsOf(report).join("\n\n"));
    m_devices->setRows(report.devices.size(),
                       [devices = report.devices](int row) { return rowOf(devices[row]); });
    fitRows(*m_table, report.devices.size());
    m_machine->setText(describe(report.machine).join(u'\n'));
    if (!m_table->selectionModel()->hasSelection()) {
        m_table->selectRow(0);
    }
    showChosen();
}

void DevicesPage::showChosen() {
    const Device device = m_state.list().value(m_table->selectionModel()->selectedRows().value(0).row());
    QStringList lines = device.isUsable() ? QStringList() : QStringList{device.reason};
    for (const Version& library : device.libraries) {
        lines << describe(library);
    }
    m_chosen->setText(device.title);
    m_reason->setText(lines.join(u'\n'));
    m_reason->setVisible(!lines.isEmpty());
    m_checks->setRows(familyChoices.size(),
                      [device](int row) { return rowOf(device, familyChoices.at(row).value); });
    m_checkTable->setVisible(!device.checks.isEmpty());
}

} // namespace pupil::ui
