#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/setting_flags.h"
#include "core/api/device_work.h"
#include "core/api/project_runs.h"
#include "core/api/sample.h"
#include "core/dataset/sample.h"
#include "core/runs/out_of_process.h"
#include "core/runs/planning.h"
#include "core/runs/run_folder.h"
#include "core/task/run_files.h"
#include "core/task/task_definition.h"

namespace pupil::cli {
namespace {

Summary trainingSummary(const TrainingResult& result) {
    const RunRecord::Outcome& outcome = result.outcome;
    const MachineSettings& machine = result.settings.machine;
    Summary report = summaryOf(result.evaluation);
    if (result.evaluation.isEmpty()) {
        report.json["metrics"] = withMetrics({}, outcome.metrics);
        report.lines.prepend(fill(tr("The model has %1."), namedScoreText(outcome.metrics)));
    }
    QJsonArray diagnoses;
    for (const auto& [kind, text] : outcome.diagnoses) {
        diagnoses << QJsonObject{{"kind", keyOf(diagnosisChoices, kind)}, {"text", text}};
    }
    append(report, {.json = {{"task", result.settings.task},
                             {"model", result.modelPath},
                             {"measured_on", keyOf(splitChoices, Split::Valid)},
                             {"seconds", outcome.seconds},
                             {"images_per_second", outcome.imagesPerSecond},
                             {"device", machine.device},
                             {"precision", keyOf(precisionChoices, machine.precision)},
                             {"data_wait", orNull(result.dataWait)},
                             {"workers", machine.workers},
                             {"profile", toJson(result.profile)},
                             {"epoch", outcome.epoch},
                             {"epochs", outcome.epochs},
                             {"stopped_early", outcome.stoppedEarly},
                             {"fingerprint", result.fingerprint},
                             {"diagnosis", diagnoses},
                             {"choices", toJson(result.choices)}}});
    for (const Fallback& fallback : result.profile.fallbacks) {
        report.lines << describe(fallback);
    }
    if (const Bottleneck bottleneck = bottleneckOf(result.profile); !bottleneck.key.isEmpty()) {
        report.lines << bottleneck.text;
    }
    std::ranges::transform(result.choices, std::back_inserter(report.lines), lineOf);
    report.lines << textsOf(outcome.diagnoses)
                 << fill(tr("Trained in %1. %2 is %3"), durationText(outcome.seconds), outcome.modelText(),
                         result.modelPath);
    return report;
}

Summary train(DataSource& source, const TrainingInput& input, const QString& runPath, bool overwrites,
              Console& console) {
    const QString grouping = input.data->grouping();
    if (!grouping.isEmpty()) {
        console.say(groupingLine(grouping));
    }
    const Plan plan = makePlan(input.data, input.settings, console.job());
    if (overwrites) { // only now that nothing rules the run out
        makeWayForRun(runPath);
    }
    Summary report = trainingSummary(trainAndRecord(source, plan, runPath, console.sink()));
    report.json["grouping"] = grouping;
    return report;
}

/// Does `work`, and if that fails for no fault of the input, says how to go on.
Summary resumable(const QString& runPath, Console& console, const std::function<Summary()>& work) try {
    return work();
} catch (const Error& error) {
    if (!error.isAboutInput() && QFile::exists(runPath + run_files::checkpoint)) {
        console.say(fill(tr("The run has a checkpoint. To go on from there: pupil-cli train --resume \"%1\", "
                            "with --device or --workers to change those."),
                         runPath));
    }
    throw;
}

void requireOnlyMachineFlags(const std::vector<CLI::Option*>& options) {
    QStringList allowed{"--json"};
    for (const SettingInfo& info : infoOn<MachineSettings>()) {
        allowed << flagOf(info.key);
    }
    for (const CLI::Option* option : options) {
        const QString name = QString::fromStdString(option->get_name());
        if (option->count() > 0 && !allowed.contains(name)) {
            throw Error(fill(tr("--resume cannot be given with %1."), name),
                        tr("A run resumes with its own data and settings, though on any device and with any "
                           "workers. To train on with others, use --continue."));
        }
    }
}

} // namespace

Action trainCommand(CLI::App& app) {
    const auto data = addDataFlags(app);
    addTableFlags(app, data->table);
    const auto request = addTrainingFlags(app);
    const auto out = std::make_shared<QString>();
    const auto resumed = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the model, its settings and its log");

    const std::vector<CLI::Option*> others = app.get_options();
    CLI::Option* resumption =
        addText(app, "--resume", *resumed, "Go on with an interrupted run, in place of DATA and --out");
    app.get_option("DATA")->required(false);
    return [&app, data, request, out, resumed, resumption, others](Console& console) {
        if (resumption->count() > 0) {
            requireOnlyMachineFlags(others);
            return resumable(*resumed, console, [&] {
                return trainingSummary(
                    resumeAndRecord(*resumed, console.job(), console.sink(), request->json));
            });
        }
        if (data->path.isEmpty() || out->isEmpty()) {
            throw Error(fill(tr("%1 is required."), data->path.isEmpty() ? "DATA" : "--out"),
                        tr("--help lists the commands and their flags."));
        }
        DataSource source = console.open(*data, DataSource::Use::Train);
        const TrainingInput input = inputFor(source, *request);
        return resumable(*out, console,
                         [&] { return train(source, input, *out, app.count("--overwrite") > 0, console); });
    };
}

Action workCommand(CLI::App& app) {
    const auto folder = std::make_shared<QString>();
    addText(app, "FOLDER", *folder, "It holds the request")->required();
    return [folder](Console& console) {
        serveWorkRequest(*folder, console.job().processGroup, device_work::serve);
        return Summary();
    };
}

Action sampleCommand(CLI::App& app) {
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the run; by default a new one beside the window's runs");
    return [&app, out](Console& console) {
        const QString folder = drawSample(console.job());
        console.say(fill(tr("Drew the sample in %1"), folder));
        DataSource source = console.open({.path = folder});
        const Settings settings = sampleSettings();
        return train(source, {.data = settings.definition().load(source, settings), .settings = settings},
                     out->isEmpty() ? newRunPath(folder) : *out, app.count("--overwrite") > 0, console);
    };
}

} // namespace pupil::cli
