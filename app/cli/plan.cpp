#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/json.h"
#include "app/cli/setting_flags.h"
#include "core/runs/planning.h"
#include "core/task/task_definition.h"

namespace pupil::cli {

Action planCommand(CLI::App& app) {
    const auto data = addDataFlags(app);
    addTableFlags(app, data->table);
    const auto request = addTrainingFlags(app);
    app.add_option_function<std::string>(
        "--out", [](const std::string& /*path*/) {}, "As for train; nothing is written there");

    return [data, request](Console& console) {
        DataSource source = console.open(*data);
        const TrainingInput input = inputFor(source, *request);
        Job& job = console.job();
        const Plan open = makePlan(input.data, input.settings, job);
        const Plan plan = settled(open, job.seconds(), job, console.sink());
        const std::optional<double> seconds = plan.settings.definition().estimateSeconds(plan, job);

        Summary report{.json = {{"task", plan.settings.task},
                                {"choices", toJson(plan.choices)},
                                {"estimated_seconds", orNull(seconds)}},
                       .warnings = plan.warnings + plan.machineWarnings};
        std::ranges::transform(plan.choices, std::back_inserter(report.lines), lineOf);
        if (seconds) {
            report.lines << fill(tr("With what is now cached, training would take about %1."),
                                 durationText(*seconds));
        }
        return report;
    };
}

} // namespace pupil::cli
