// A part of a stack is named by its file and a suffix, such as "cells.tif#z3" or "cells.tif#s2z3t1". Its
// series, slice and time count from 1, and overrule those of a StackView. A file that has the whole name
// comes first.
#pragma once

#include "core/imaging/series.h"

namespace pupil {

/// The suffix that picks only the view's series. Empty for the first.
[[nodiscard]] QString seriesPart(const StackView& view);
/// The suffixes of the images that a view makes of a file. `facts` are of the view's series. The one suffix
/// is empty if the image is the same as by default.
[[nodiscard]] QStringList partsOf(const StackFacts& facts, const StackView& view);
/// The same with the file's path, which may have to be read. One that cannot be read is named alone.
[[nodiscard]] QStringList imagesIn(const QString& path, const StackView& view);

[[nodiscard]] QString withoutPart(const QString& name); ///< The path of its file.

} // namespace pupil
