#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Sets each item's number from its label, with the decimal mark that suits most of the labels in use. The
/// dataset must have been counted.
void readNumbers(Dataset& dataset);

/// Why the labels cannot be learnt as numbers, if they cannot.
[[nodiscard]] std::optional<Error> obstacleToNumbers(const Dataset& dataset);

} // namespace pupil
