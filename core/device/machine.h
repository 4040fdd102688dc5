#pragma once

#include "core/device/device.h"
#include "core/platform/system.h"

namespace pupil {

/// What can be known without starting a driver.
struct Machine {
    QString system;
    QString buildArchitecture;
    QString architecture; ///< The real one, under any emulation.
    QString instructions; ///< The widest vector instructions that LibTorch uses here.
    int cores = 0;
    qint64 memory = 0;
    QStringList gpuMakers; ///< Where the system tells.
    QList<Version> versions;
};

[[nodiscard]] Machine thisMachine();

/// LibTorch's own choice of threads, as it was at the first call.
[[nodiscard]] int threadsAlone();
/// Those for each of so many workers on this machine.
[[nodiscard]] int threadsForEachOf(int workers);

} // namespace pupil
