#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

inline constexpr int maskClassLimit = 255;
inline constexpr int classLimit = 2000;

/// What the user should hear about a dataset before training on it.
struct Readiness {
    std::optional<Error> obstacle; ///< Training cannot start.
    QStringList warnings;
};

[[nodiscard]] Readiness checkReadiness(const Dataset& dataset);
[[nodiscard]] Readiness checkImages(const Dataset& dataset); ///< The same, with nothing on the classes.

/// With every image as a training image of one class, for what learns without labels.
[[nodiscard]] Dataset withoutLabels(Dataset dataset);

} // namespace pupil
