// Which class stands for the images with no defect.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

[[nodiscard]] bool isNameOfNormal(const QString& name); ///< Such as "good" or "0_normal".

/// `wanted` in any letter case if there is such a class, or else one with a name like "good", or else the
/// only one in training. Empty if none.
[[nodiscard]] QString normalClassIn(const Dataset& dataset, const QString& wanted);

} // namespace pupil
