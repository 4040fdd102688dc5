#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// Sets each image's copyGroup. Copies have the same bytes, or the same pattern and colours, mirrored or
/// turned too.
void markCopies(QList<ScannedImage>& images, Job& job);

} // namespace pupil
