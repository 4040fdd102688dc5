#pragma once

#include "core/device/doctor.h"
#include "core/jobs/job_runner.h"

namespace pupil::ui {

/// The devices, and what their check has found.
class DeviceState : public QObject {
    Q_OBJECT
public:
    DeviceState();

    void check(Checking checking);
    [[nodiscard]] const DeviceReport& report() const { return m_report; } ///< It has no devices at first.
    [[nodiscard]] const QList<Device>& list() const { return m_report.devices; }
    [[nodiscard]] JobRunner& checker() { return m_checker; }

Q_SIGNALS:
    void changed();

private:
    DeviceReport m_report;
    JobRunner m_checker{this};
};

} // namespace pupil::ui
