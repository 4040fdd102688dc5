#pragma once

#include "core/models/layers.h"

#include <array>

namespace pupil {

enum class ResidualBlock { Basic, Bottleneck };

/// The ResNets of He, Zhang, Ren and Sun (2015), with timm's parameter names. A bottleneck strides in its
/// 3 x 3 convolution. `depths` counts the blocks of each of the four stages.
[[nodiscard]] Body resNet(ResidualBlock kind, const std::array<int, 4>& depths);

} // namespace pupil
