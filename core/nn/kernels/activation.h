#pragma once

namespace pupil {

enum class Activation { None, Relu, HardSwish, Swish, Gelu };

} // namespace pupil
