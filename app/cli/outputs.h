#pragma once

// What the commands that write share: their flags, and the check of their outputs before they begin.

#include "app/cli/command.h"
#include "core/output/overwrite.h"

namespace pupil::cli {

/// If the command is one that writes, adds --overwrite to its flags and puts the check before its action.
[[nodiscard]] Action guardOutputs(CLI::App& command, Action action);

/// From a parsed command, for outputs whose names no flag gives.
[[nodiscard]] OverwriteRule overwriteRuleOf(const CLI::App& command);

CLI::Option* addFileNamesFlag(CLI::App& command, FileNames& names);

} // namespace pupil::cli
