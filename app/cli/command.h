#pragma once

#include "app/cli/console.h"
#include "app/cli/flags.h"
#include "app/cli/json.h"
#include "core/base/summary.h"

namespace pupil::cli {

/// Its warnings are shown when the command is done.
using Action = std::function<Summary(Console&)>;

/// Adds the fields, lines and warnings of `part`.
inline void append(Summary& whole, const Summary& part) {
    for (const QString& key : part.json.keys()) {
        whole.json[key] = part.json[key];
    }
    whole.lines << part.lines;
    whole.warnings << part.warnings;
}

// Each adds its flags to a subcommand, and returns what to do once they are parsed.
Action scanCommand(CLI::App& app);
Action projectCommand(CLI::App& app);
Action suggestCommand(CLI::App& app);
Action healthCommand(CLI::App& app);
Action embedCommand(CLI::App& app);
Action exportLabelsCommand(CLI::App& app);
Action inspectCommand(CLI::App& app);
Action previewCommand(CLI::App& app);
Action lrFindCommand(CLI::App& app);
Action planCommand(CLI::App& app);
Action trainCommand(CLI::App& app);
Action sampleCommand(CLI::App& app);
Action predictCommand(CLI::App& app);
Action evaluateCommand(CLI::App& app);
Action crossValidateCommand(CLI::App& app);
Action decideCommand(CLI::App& app);
Action captureCommand(CLI::App& app);
Action liveCommand(CLI::App& app);
Action watchCommand(CLI::App& app);
Action recommendCommand(CLI::App& app);
Action generateCommand(CLI::App& app);
Action explainCommand(CLI::App& app);
Action outlineCommand(CLI::App& app);
Action exportCommand(CLI::App& app);
Action runsCommand(CLI::App& app);
Action reportCommand(CLI::App& app);
Action modelsCommand(CLI::App& app);
Action summaryCommand(CLI::App& app);
Action doctorCommand(CLI::App& app);
Action downloadCommand(CLI::App& app);
Action cachesCommand(CLI::App& app);
// These two are what Pupil starts as child processes.
Action probeCommand(CLI::App& app);
Action workCommand(CLI::App& app);

} // namespace pupil::cli
