#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

inline constexpr int classLimit = 2000;

/// What the user should hear about a dataset before training on it.
struct Readiness {
    std::optional<Error> obstacle; ///< Training cannot start.
    QStringList warnings;
};

[[nodiscard]] Readiness checkReadiness(const Dataset& dataset);
[[nodiscard]] Readiness checkPictures(const Dataset& dataset); ///< The same, with nothing on the classes.

/// Every picture at hand, as a training picture of one class: what a generator learns from.
[[nodiscard]] Dataset withoutLabels(Dataset dataset);
[[nodiscard]] Readiness checkReadinessToGenerate(const Dataset& dataset);

} // namespace pupil
