#pragma once

#include "core/task/task_definition.h"
#include "core/tasks/detect/card.h"
#include "core/vision/dense/dense_recipe.h"

namespace pupil {

/// The network and the input that suit some objects, where the settings leave them open.
struct DetectorDesign {
    DetectorCard card;         ///< With no classes.
    QList<PlanChoice> reasons; ///< Their values are left empty.
    double windowsPerImage = 1;
};

[[nodiscard]] DetectorDesign designFor(const Settings& settings, const DataFacts& facts,
                                       const Exposure& exposure = {});
[[nodiscard]] DenseEffort effortOf(const DetectorCard& card);

inline constexpr Augmentation usualForObjects{
    .crop = 0.3, .flipHorizontal = 0.5, .zoom = 0.2, .brightness = 0.2, .contrast = 0.2, .saturation = 0.2};

} // namespace pupil
