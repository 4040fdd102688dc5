#pragma once

#include "core/base/summary.h"
#include "core/dataset/dataset.h"

namespace pupil {

enum class BoxFormat { Coco, Yolo, Voc };

/// Writes the annotated images' boxes and splits: to a file for COCO, and for the others to a new or empty
/// folder, with copies of the images. Its warnings say what the format cannot hold.
Summary exportBoxes(const Dataset& dataset, BoxFormat format, const QString& path, Job& job);

} // namespace pupil
