#include "core/runs/train.h"

#include "app/cli/command.h"
#include "app/cli/subject_flags.h"
#include "core/dataset/sample.h"
#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/records/run_folder.h"
#include "core/runs/apart.h"

namespace pupil::cli {
namespace {

RunEntry entryFor(const TrainingResult& result) {
    if (result.saveError) {
        throw Error(*result.saveError);
    }
    return {.model = result.modelPath,
            .finished = QDateTime::currentDateTime(),
            .accuracy = result.outcome.metrics.accuracyOrZero()};
}

Report trainingReport(const TrainingResult& result, Job& job) {
    const RunRecord::Outcome& outcome = result.outcome;
    const Assessment& assessment = result.findings.assessment;
    Report report = assessment.items.isEmpty()
                        ? Report{.json = {{"metrics", fromQt(withMetrics({}, outcome.metrics))}},
                                 .lines = {fill(tr("The model has %1."), namedScoreText(outcome.metrics))}}
                        : assessmentReport(assessment, scoresOf(assessment, job), result.config.task);
    report.json["task"] = keyOf(taskChoices, result.config.task);
    report.json["model"] = result.modelPath;
    report.json["seconds"] = outcome.seconds;
    report.json["images_per_second"] = outcome.imagesPerSecond;
    report.json["device"] = result.config.device;
    report.json["precision"] = keyOf(precisionChoices, result.config.precision);
    report.json["data_wait"] = result.dataWait ? Json(*result.dataWait) : Json();
    report.json["workers"] = result.config.workers;
    report.json["profile"] = fromQt(toJson(result.profile));
    report.json["epoch"] = outcome.epoch;
    report.json["epochs"] = outcome.epochs;
    report.json["stopped_early"] = outcome.stoppedEarly;
    report.json["fingerprint"] = result.fingerprint;
    report.json["diagnosis"] = Json::array();
    for (const auto& [kind, text] : outcome.diagnoses) {
        report.json["diagnosis"].push_back({{"kind", keyOf(diagnosisChoices, kind)}, {"text", text}});
    }
    for (const Fallback& fallback : result.profile.fallbacks) {
        report.lines << describe(fallback);
    }
    if (const Bottleneck bottleneck = bottleneckOf(result.profile); !bottleneck.key.isEmpty()) {
        report.lines << bottleneck.text;
    }
    report.lines << textsOf(outcome.diagnoses)
                 << fill(tr("Trained in %1. %2 is %3"), durationText(outcome.seconds), outcome.modelText(),
                         result.modelPath);
    return report;
}

Report train(const SubjectFlags::Chosen& chosen, const QString& runPath, Console& console) {
    Project* project = chosen.pictures ? &chosen.pictures->project() : nullptr;
    if (project != nullptr) {
        project->settle();
    }
    const QString grouping = chosen.subject->grouping();
    if (!grouping.isEmpty()) {
        Console::say(groupingLine(grouping));
    }
    const TrainingResult result =
        trainModel(chosen.subject, chosen.config, runPath, console.job(), console.sink(),
                   project == nullptr || project->runsFolder().isEmpty() ? QString() : project->file());
    const RunEntry entry = entryFor(result);
    if (project != nullptr) {
        project->recordRun(entry);
    }
    Report report = trainingReport(result, console.job());
    report.json["grouping"] = grouping;
    return report;
}

/// Does `work`, and if that fails for no fault of the input, says how to go on.
Report resumable(const QString& runPath, const std::function<Report()>& work) try {
    return work();
} catch (const Error& error) {
    if (error.kind() == Error::Kind::System && QFile::exists(runPath + run_files::checkpoint)) {
        Console::say(
            fill(tr("The run has a checkpoint. To go on from there: pupil-cli train --resume \"%1\", with "
                    "--device or --workers to change those."),
                 runPath));
    }
    throw;
}

void requireOnlyMachineFlags(const std::vector<CLI::Option*>& options) {
    for (const CLI::Option* option : options) {
        const QString name = QString::fromStdString(option->get_name());
        if (option->count() > 0 && name != "--json" &&
            !std::ranges::contains(machineSettings, name.mid(2).replace(u'-', u'_'))) {
            throw Error(
                fill(tr("--resume cannot be given with %1."), name),
                tr("A run resumes with its own data and settings, though on any device and with any workers. "
                   "To train on with others, use --continue."));
        }
    }
}

Report resume(const QString& runPath, const QJsonObject& changes, Console& console) {
    const RunInfo before = readRun(runPath);
    const TrainingResult result = resumeRun(runPath, console.job(), console.sink(), changes);
    const RunEntry entry = entryFor(result);
    try {
        if (before.state != RunState::Finished && !before.record.project.isEmpty()) {
            Project(before.record.project, Project::Access::Edit, console.job()).recordRun(entry);
        }
    } catch (const Error& error) {
        Console::warn(
            {fill(tr("The run is finished, but was not added to its project's list. %1"), error.message())});
    }
    return trainingReport(result, console.job());
}

} // namespace

Action trainCommand(CLI::App& app) {
    const SubjectFlags flags(app);
    const auto out = std::make_shared<QString>();
    const auto resumed = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the model, its settings and its log");

    const std::vector<CLI::Option*> others = app.get_options();
    CLI::Option* resumption =
        addText(app, "--resume", *resumed, "Go on with an interrupted run, in place of DATA and --out");
    app.get_option("DATA")->required(false);
    return [&app, flags, out, resumed, resumption, others](Console& console) {
        if (resumption->count() > 0) {
            requireOnlyMachineFlags(others);
            return resumable(*resumed, [&] { return resume(*resumed, flags.settings->settings, console); });
        }
        if (flags.data->path.isEmpty() || out->isEmpty()) {
            throw Error(fill(tr("%1 is required."), flags.data->path.isEmpty() ? "DATA" : "--out"),
                        tr("--help lists the commands and their flags."));
        }
        const SubjectFlags::Chosen chosen = flags.choose(Data::Use::Train, console);
        if (app.count("--overwrite") > 0) {
            std::ignore = setUp(chosen.subject, chosen.config, console.job()); // which may refuse the run
            makeWayForRun(*out);
        }
        return resumable(*out, [&] { return train(chosen, *out, console); });
    };
}

Action workCommand(CLI::App& app) {
    const auto folder = std::make_shared<QString>();
    addText(app, "FOLDER", *folder, "The errand")->required();
    return [folder](Console& console) {
        doErrand(*folder, console.job().team);
        return Report();
    };
}

Action sampleCommand(CLI::App& app) {
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out, "The folder for the run; by default a new one beside the window's runs");
    return [&app, out](Console& console) {
        const QString folder = drawSample(console.job());
        Console::say(fill(tr("Drew the sample in %1"), folder));
        Data data({.path = folder}, Data::Use::Read, console);
        if (app.count("--overwrite") > 0 && !out->isEmpty()) {
            makeWayForRun(*out);
        }
        return train({.subject = subjectOf(data.load()), .config = sampleConfig()},
                     out->isEmpty() ? newRunPath(folder) : *out, console);
    };
}

} // namespace pupil::cli
