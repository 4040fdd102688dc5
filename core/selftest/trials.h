#pragma once

#include "core/device/device.h"

#include <ATen/core/Tensor.h>

namespace pupil {

struct Site {
    at::Device device;
    at::ScalarType type;
    bool onXla = false;
};

/// Whether its trial uses Pupil's own layers, and so its kernels and its way to XLA.
[[nodiscard]] bool isMadeOfLayers(Family family);

/// A small computation's output and all its gradients, as doubles on the CPU. Its inputs are the same at
/// every site, and exact in every precision.
[[nodiscard]] std::vector<at::Tensor> runTrial(Family family, const Site& site);

} // namespace pupil
