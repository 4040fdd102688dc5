#pragma once

// One HTML file with no script and no reference to anything outside it. It holds no absolute path.

#include "core/export/redaction.h"
#include "core/insight/cross_validation.h"
#include "core/insight/review.h"

namespace pupil {

/// On a run, if `runPath` is one, and on a review of its model.
void writeReport(const QString& path, const QString& runPath, const std::optional<Review>& review, Job& job,
                 FileNames names = FileNames::Hidden);
void writeReport(const QString& path, const CrossValidation& result, FileNames names = FileNames::Hidden);

/// With the run's own validation pictures, if it has a model and a list of them.
void writeRunReport(const QString& path, const QString& runPath, Job& job,
                    FileNames names = FileNames::Hidden);

} // namespace pupil
