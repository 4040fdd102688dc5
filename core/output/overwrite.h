#pragma once

// The one rule for what an output may replace. Whoever takes a path from the user asks it before the work
// begins, so the functions that write do not.

#include "core/jobs/job.h"
#include "core/output/output_kind.h"

#include <QStringList>

#include <optional>

namespace pupil {

struct OverwriteRule {
    /// What is being read: files, folders of images, projects, runs and models.
    QStringList inputs;
    bool overwrites = false; ///< The user has agreed to lose a file that is not Pupil's output.
};

// Each throws an Error that names the output.

/// Refuses what nothing may replace, under any name or link: an input, a dataset's image, a project or a
/// run's file. In an input's hidden folders, that is every image that is not an output of this kind.
void requireUnprotected(const QStringList& outputs, const QStringList& inputs, Job& job,
                        std::optional<OutputKind> kind = {});
/// Refuses those, and unless the rule overwrites, any other file that is not empty or an output of this kind.
void requireSafeOutputs(const QStringList& outputs, OutputKind kind, const OverwriteRule& rule, Job& job);
void requireNewFolder(const QString& path); ///< Or an empty one.
/// Refuses a folder in which a new run's files would replace an input.
void requireNoInputInRun(const QString& runPath, const QStringList& inputs);

} // namespace pupil
