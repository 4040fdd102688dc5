#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "app/cli/outputs.h"
#include "core/export/report.h"
#include "core/project/location.h"
#include "core/project/project.h"
#include "core/records/catalogue.h"

namespace pupil::cli {
namespace {

Report listOf(const QList<RunInfo>& runs) {
    Report report{.json = {{"runs", Json::array()}, {"differences", Json::object()}}};
    for (const RunInfo& run : runs) {
        Json json{{"path", run.path},
                  {"name", run.name},
                  {"state", keyOf(runStateChoices, run.state)},
                  {"settings", fromQt(run.settings)}};
        json.update(fromQt(toJson(run.record)));
        report.json["runs"].push_back(json);
        report.lines << fill("%1\n  %2\n  %3", run.name, run.path,
                             (QStringList{describe(run)} + warningsOf(run)).join("\n  "));
    }
    for (const QStringList& row : compareSettings(runs, true)) {
        report.json["differences"][row.first().toStdString()] = row.mid(1);
        report.lines << fill(tr("They differ in %1: %2"), row.first(), row.mid(1).join(" | "));
    }
    if (runs.isEmpty()) {
        report.lines << tr("There are no runs here.");
    }
    return report;
}

} // namespace

Action runsCommand(CLI::App& app) {
    struct Flags {
        std::vector<std::string> paths;
        std::optional<QString> name;
        bool deletes = false;
    };
    const auto flags = std::make_shared<Flags>();
    app.add_option("PATH", flags->paths, "Runs, folders of runs, or projects")
        ->required()
        ->check(CLI::ExistingPath);
    auto* rename = addText(
        app, "--rename", [flags](const QString& name) { flags->name = name; },
        "Give the runs that PATH names this name");
    app.add_flag("--delete", flags->deletes, "Delete the runs that PATH names, with their models")
        ->excludes(rename);

    return [flags](Console& console) {
        QStringList places;
        for (const QString& path : toTexts(flags->paths)) {
            if (const auto& name = flags->name) {
                renameRun(path, *name);
            } else if (flags->deletes) {
                deleteRun(path);
                Console::say(fill(tr("Deleted the run in %1"), path));
            }
            places << (isProjectFile(path)
                           ? runPlacesOf(path, Project(path, Project::Access::Look, console.job()).data())
                           : QStringList{path});
        }
        return listOf(findRuns(flags->deletes ? QStringList() : places, console.job()));
    };
}

Action reportCommand(CLI::App& app) {
    struct Flags {
        QString run;
        QString out;
        FileNames names = FileNames::Hidden;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "RUN", flags->run, "The folder of a run")->required();
    addText(app, "--out", flags->out, "The HTML file to write")->required();
    addFileNamesFlag(app, flags->names);
    return [flags](Console& console) {
        writeRunReport(flags->out, flags->run, console.job(), flags->names);
        return Report{.json = {{"path", flags->out}}, .lines = {fill(tr("Wrote %1"), flags->out)}};
    };
}

} // namespace pupil::cli
