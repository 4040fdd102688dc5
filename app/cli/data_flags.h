// DATA, and the flags that label and split it.
#pragma once

#include "app/cli/flags.h"
#include "core/task/data_source.h"

namespace pupil::cli {

[[nodiscard]] std::shared_ptr<DataOptions> addDataFlags(CLI::App& app);
void addPixelFlags(CLI::App& app, DataOptions& flags); ///< Only those.

// For tabular data.
void addTableFlags(CLI::App& app, TableChoices& choices);
void addNotationFlags(CLI::App& app, Notation& notation); ///< Only those.

} // namespace pupil::cli
