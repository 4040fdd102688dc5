#pragma once

#include "core/vision/classifier.h"

namespace pupil {

/// Runs the file in OpenCV's DNN module, which shares no arithmetic with Pupil, and returns the largest
/// difference from the classifier's probabilities. Throws an Error if that is more than rounding.
[[nodiscard]] double checkOnnx(const QByteArray& bytes, const Classifier& classifier, Job& job);

} // namespace pupil
