// One HTML file with no script and no reference to anything outside it. It holds no absolute path.
#pragma once

#include "core/runs/cross_validation.h"
#include "core/task/evaluation.h"

namespace pupil {

/// On a run, if `runPath` is one, and on an evaluation of its model.
void writeReport(const QString& path, const QString& runPath, const std::optional<Evaluation>& evaluation,
                 Job& job, FileNames names = FileNames::Hidden);
void writeReport(const QString& path, const CrossValidation& result, FileNames names = FileNames::Hidden);

/// With the results on the run's own validation data, if it has a model and that data is still there.
void writeRunReport(const QString& path, const QString& runPath, Job& job,
                    FileNames names = FileNames::Hidden);

} // namespace pupil
