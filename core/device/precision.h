#pragma once

#include "core/base/choice.h"

#include <array>

namespace pupil {

/// Of a network's backbone. Its weights, its head and the optimiser always have 32 bits.
enum class Precision { Auto, Fp32, Bf16, Fp16 };

inline constexpr std::array precisionChoices{
    Choice{Precision::Auto, "auto", QT_TR_NOOP("Auto")},
    Choice{Precision::Fp32, "fp32", QT_TR_NOOP("fp32 (not mixed)")},
    Choice{Precision::Bf16, "bf16", QT_TR_NOOP("bf16")},
    Choice{Precision::Fp16, "fp16", QT_TR_NOOP("fp16, with loss scaling")},
};

inline constexpr std::array realPrecisions{Precision::Fp32, Precision::Bf16, Precision::Fp16};

/// On a CPU, transformers use 8 bits for what is only learnt from or corrected by hand: the features of
/// training images, and outlines from clicks. A model's answers and its scores never do, so they are the same
/// everywhere.
[[nodiscard]] inline bool int8IsAllowed() {
    return qEnvironmentVariable("PUPIL_INT8") != u"0";
}

} // namespace pupil
