#pragma once

#include "core/export/redaction.h"
#include "core/insight/cross_validation.h"

namespace pupil {

/// A paragraph for a paper on how a run made its model of pictures.
[[nodiscard]] QString methodsOfRun(const Dataset& dataset, const QString& runPath,
                                   FileNames names = FileNames::Hidden);
[[nodiscard]] QString methodsOf(const CrossValidation& result, FileNames names = FileNames::Hidden);

} // namespace pupil
