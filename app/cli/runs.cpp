#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "core/project/location.h"
#include "core/project/project.h"
#include "core/report/report.h"
#include "core/runs/catalogue.h"

namespace pupil::cli {
namespace {

Summary listOf(const QList<RunInfo>& runs) {
    QJsonArray entries;
    QStringList lines;
    for (const RunInfo& run : runs) {
        QJsonObject json = toJson(run.record);
        json["path"] = run.path;
        json["name"] = run.name;
        json["state"] = keyOf(runStateChoices, run.state);
        json["settings"] = run.settings;
        entries << json;
        lines << fill("%1\n  %2\n  %3", run.name, run.path,
                      (QStringList{describe(run), fill(tr("Fingerprint: %1"), run.record.fingerprint)} +
                       warningsOf(run))
                          .join("\n  "));
    }
    QJsonObject differences;
    for (const QStringList& row : compareSettings(runs, true)) {
        differences[row.first()] = arrayOf(row.mid(1));
        lines << fill(tr("They differ in %1: %2"), row.first(), row.mid(1).join(" | "));
    }
    if (runs.isEmpty()) {
        lines << tr("There are no runs here.");
    }
    return {.json = {{"runs", entries}, {"differences", differences}}, .lines = lines};
}

} // namespace

Action runsCommand(CLI::App& app) {
    struct Flags {
        QStringList paths;
        std::optional<QString> name;
        bool deletes = false;
    };
    const auto flags = std::make_shared<Flags>();
    addTexts(app, "PATH", flags->paths, "Runs, folders of runs, or projects")
        ->required()
        ->check(CLI::ExistingPath);
    auto* rename = addText(
        app, "--rename", [flags](const QString& name) { flags->name = name; },
        "Give the runs that PATH names this name");
    app.add_flag("--delete", flags->deletes, "Delete the runs that PATH names, with their models")
        ->excludes(rename);

    return [flags](Console& console) {
        QStringList places;
        for (const QString& path : std::as_const(flags->paths)) {
            if (const auto& name = flags->name) {
                renameRun(path, *name);
            } else if (flags->deletes) {
                deleteRun(path);
                console.say(fill(tr("Deleted the run in %1"), path));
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
        return Summary{.json = {{"path", flags->out}}, .lines = {fill(tr("Wrote %1"), flags->out)}};
    };
}

} // namespace pupil::cli
