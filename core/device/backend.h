#pragma once

#include "core/device/precision.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/operator_name.h>

namespace pupil {

/// Where a device's tensors live, which for "xla" is the CPU. From the first call on, operators that the
/// device lacks run on the CPU.
[[nodiscard]] at::Device torchDevice(const QString& name);
[[nodiscard]] at::ScalarType scalarTypeOf(Precision precision);

/// Starts the copy, and does not wait for what the device is still busy with. MPS cannot do that safely.
[[nodiscard]] inline at::Tensor sentTo(const at::Tensor& tensor, at::Device device) {
    return tensor.to(device, tensor.scalar_type(), /*non_blocking=*/!device.is_cpu() && !device.is_mps());
}

/// LibTorch would run a device's backward passes on a thread of its own, where no job's fallbacks are
/// counted.
void keepBackwardOnThisThread();

/// Those that the CPU has, and for which a back end has neither a kernel nor a general form.
[[nodiscard]] std::vector<c10::OperatorName> operatorsLacking(c10::DispatchKey backend);
void addCpuFallbacks(c10::DispatchKey backend);

} // namespace pupil
