#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Writes every image that is not excluded, with its labels, split and origin, in a form that
/// readLabelFiles() reads back. Multi-label data gets one column per class. Returns the number of rows.
int exportLabelFile(const Dataset& dataset, const QString& path, Job& job);

/// Copies each used image into a folder named after its class, or into several if it has several. The
/// target must be new or empty and lie outside the dataset. Returns the number of copies.
int exportFolders(const Dataset& dataset, const QString& target, Job& job);

} // namespace pupil
