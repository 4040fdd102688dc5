#pragma once

#include "core/task/task_definition.h"

namespace pupil {

/// With those of the objects in the training images.
[[nodiscard]] DataFacts factsWithObjects(const Dataset& dataset);

} // namespace pupil
