#pragma once

#include "core/labels/label_columns.h"

namespace pupil {

/// The entries of all the sheets, or else the first doubt about any of them.
[[nodiscard]] LabelFile mergeSheets(const QList<ChosenSheet>& sheets, const Dataset& dataset,
                                    const PathIndex& images, const LabelFileOptions& options, Job& job);

} // namespace pupil
