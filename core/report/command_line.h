// The arguments of pupil-cli that train as the window would.
#pragma once

#include "core/task/settings.h"
#include "core/task/training_data.h"

namespace pupil {

/// `dataPath` is the data's source, or a project that has its labels and its split. Only what is not the
/// default is named.
[[nodiscard]] QStringList trainingArguments(const QString& dataPath, const TrainingData& data,
                                            const Settings& settings, const QString& runPath);

[[nodiscard]] QString commandLineFor(const QStringList& arguments); ///< To paste into this system's shell.

} // namespace pupil
