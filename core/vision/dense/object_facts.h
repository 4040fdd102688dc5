#pragma once

#include "core/task/task_definition.h"

namespace pupil {

/// With those of the objects in the training images.
[[nodiscard]] DataFacts factsWithObjects(const Dataset& dataset);
/// A little more than all but a few of the training objects overlap others of their class.
[[nodiscard]] double repeatIouFor(const Dataset& dataset);

} // namespace pupil
