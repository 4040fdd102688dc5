#pragma once

#include "core/task/task_definition.h"
#include "core/tasks/segment/card.h"
#include "core/vision/dense/dense_recipe.h"

namespace pupil {

inline constexpr const char* sceneBackbone = "dinov2-small";

/// The network and the input that suit some masks, where the settings leave them open.
struct SegmenterDesign {
    SegmenterCard card;        ///< With no classes.
    QList<PlanChoice> reasons; ///< Their values are left empty.
    double windowsPerImage = 1;
    bool mayTryScenes =
        false; ///< The backbone is left open, and a test can tell whether the one for scenes is better.
};

[[nodiscard]] SegmenterDesign segmenterDesignFor(const Settings& settings, const DataFacts& facts,
                                                 const Exposure& exposure = {});
[[nodiscard]] DenseEffort effortOf(const SegmenterCard& card, const DataFacts& facts);
/// Flips along an axis unless some class keeps to one side of it, as a left lung or the sky does.
QList<PlanChoice> chooseMaskFlips(SegmenterCard& card, const Dataset& dataset);

inline constexpr Augmentation usualForMasks{
    .crop = 0.3, .flipHorizontal = 0.5, .zoom = 0.25, .brightness = 0.4, .contrast = 0.3, .saturation = 0.3};

} // namespace pupil
