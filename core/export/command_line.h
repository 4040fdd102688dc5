// The arguments of pupil-cli that train as the window would.
#pragma once

#include "core/tables/table_data.h"
#include "core/training/config.h"

namespace pupil {

/// `data` is a project, which has the labels and the split, or a folder. Only what is not the default is
/// named.
[[nodiscard]] QStringList trainingArguments(const QString& data, const TrainingConfig& config,
                                            const QString& runPath, quint32 splitSeed = 0);
[[nodiscard]] QStringList trainingArguments(const TableData& table, const TrainingConfig& config,
                                            const QString& runPath);

[[nodiscard]] QString commandLineFor(const QStringList& arguments); ///< To paste into this system's shell.

} // namespace pupil
