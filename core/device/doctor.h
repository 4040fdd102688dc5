#pragma once

// Checks each device in child processes, so that a crash or a hang is a finding.

#include "core/device/machine.h"
#include "core/jobs/job.h"

#include <QDateTime>

namespace pupil {

struct DeviceReport {
    Machine machine;
    QList<Device> devices; ///< The CPU first; absent kinds too.
    QDateTime checked;     ///< Null if the devices are only listed.
};

enum class Checking {
    IfThereIsAChoice, ///< Where the CPU is all that there can be, the devices are only listed.
    UnlessKnown,
    Again, ///< Also forgets crashes.
};

/// Results are kept in the cache folder until the machine, a driver, a plug-in or Pupil changes.
[[nodiscard]] DeviceReport checkDevices(Checking checking, Job& job);

struct Placement {
    Device device;
    Precision precision = Precision::Fp32;
    QStringList warnings;
};

/// Decides "auto" in both. It checks the devices only if the answer can depend on that.
/// Throws an Error for a device or a precision that cannot be used.
[[nodiscard]] Placement place(const QString& device, Precision precision, Job& job);

/// For a model that only answers. The window gets the CPU in place of a device that has crashed.
[[nodiscard]] QString deviceForInference(const QString& device, Job& job);

} // namespace pupil
