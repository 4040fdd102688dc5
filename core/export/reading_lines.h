// The part of a snippet that turns a file into the network's input. Both languages resize step for step as
// Pipeline and shrink() do: any simpler way changes more than one answer in a hundred.
#pragma once

#include "core/imaging/framing.h"

namespace pupil {

/// Begins the loop over the paths, and leaves `pixels`: RGB from 0 to 1, as views x 3 x height x width.
[[nodiscard]] QString pythonReading(const Framing& framing);
[[nodiscard]] QString pythonPackagesFor(const Framing& framing); ///< More of them, each after a space.

/// Defines load(path), which gives the views as RGB from 0 to 255.
[[nodiscard]] QString cppReading(const Framing& framing);

} // namespace pupil
