#pragma once

#include "core/tasks/detect/design.h"

namespace pupil {

/// The images of 224 x 224 that ResNet-18 goes through in a second on two cores. Work is counted in such
/// passes.
inline constexpr double usualPassesPerSecond = 57;

struct DetectorRecipe {
    Recipe recipe;
    int views = 1;   ///< Of each window, whose maps are kept while the backbone is frozen.
    double work = 0; ///< Of the whole run.
};

/// `passesPerSecond` matters only to a budget of minutes.
[[nodiscard]] DetectorRecipe detectorRecipe(const Settings& settings, const DetectorCard& card, int windows,
                                            double passesPerSecond = usualPassesPerSecond);

} // namespace pupil
