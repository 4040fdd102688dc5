#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Each class's name as a number, read with the decimal mark that suits most of them. NaN where it is none.
[[nodiscard]] QList<double> numbersOfClasses(const Dataset& dataset);
/// Why the labels cannot be learnt as numbers, if they cannot.
[[nodiscard]] std::optional<Error> obstacleToNumbers(const Dataset& dataset);

} // namespace pupil
