#pragma once

#include "core/device/device.h"

namespace pupil {

/// One entry for each kind of device, the CPU first, with a reason if this build or system cannot have it.
/// No driver is started.
[[nodiscard]] QList<Device> deviceKinds();

/// Starts the driver of one of deviceKinds(), which can take seconds, hang or crash, and lists its devices.
[[nodiscard]] QList<Device> devicesOfKind(Device kind);

/// Workers on one machine take its NVIDIA GPUs in turn, beginning with the one that is named.
[[nodiscard]] QString deviceOfWorker(const QString& name, int localRank);

[[nodiscard]] QString torchPluginPath(); ///< A LibTorch back end of another maker, or an empty text.

} // namespace pupil
