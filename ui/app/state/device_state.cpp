#include "ui/app/state/device_state.h"

#include "core/device/crashes.h"

namespace pupil::ui {

DeviceState::DeviceState() {
    CrashWatch::enable();
    check(Checking::IfThereIsAChoice);
}

void DeviceState::check(Checking checking) {
    m_checker.start([checking](Job& job) { return checkDevices(checking, job); },
                    [this](const DeviceReport& report) {
                        m_report = report;
                        Q_EMIT changed();
                    });
}

} // namespace pupil::ui
