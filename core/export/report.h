#pragma once

// One HTML file with no script and no reference to anything outside it.

#include "core/insight/cross_validation.h"
#include "core/insight/review.h"

namespace pupil {

/// On a run, if `runPath` is one, and on a review of its model.
void writeReport(const QString& path, const QString& runPath, const std::optional<Review>& review, Job& job);
void writeReport(const QString& path, const CrossValidation& result);

/// With the run's own validation pictures, if it has a model and a list of them.
void writeRunReport(const QString& path, const QString& runPath, Job& job);

} // namespace pupil
