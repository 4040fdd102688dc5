#pragma once

#include "app/cli/console.h"
#include "app/cli/json.h"
#include "core/insight/groups.h"
#include "core/labels/label_table.h"
#include "core/metrics/scores.h"
#include "core/runs/subject.h"

#include <CLI/CLI.hpp>

namespace pupil::cli {

/// A command's result, for programs and for people.
struct Report {
    Json json;
    QStringList lines;
};

/// `scores` are those of its classes, if it has such.
[[nodiscard]] Report assessmentReport(const Assessment& assessment, const Scores& scores, TaskKind task);
[[nodiscard]] Report predictionReport(const Prediction& answer, const QStringList& classes);

[[nodiscard]] Report decisionReport(const Policy& policy, const Evaluation& evaluation);
[[nodiscard]] Report groupsReport(const QList<GroupResult>& groups);
[[nodiscard]] Report scanReport(const Dataset& dataset, const LabelTable& table);
[[nodiscard]] QStringList pathsOf(const Dataset& dataset, const QList<int>& ids);

using Action = std::function<Report(Console&)>;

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
