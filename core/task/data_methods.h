#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

[[nodiscard]] QStringList methodsOfData(const Dataset& dataset, int folds); ///< See TrainingData::methods().

} // namespace pupil
