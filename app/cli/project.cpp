#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/project/intake.h"

namespace pupil::cli {
namespace {

/// With a label file, added images get their labels in the step that adds them.
std::function<Edit(const Dataset&)> tableImportOf(Data& data) {
    if (data.flags().tables.isEmpty()) {
        return {};
    }
    return [&data](const Dataset& dataset) { return edits::importTable(data.readTables(dataset)); };
}

} // namespace

Action projectCommand(CLI::App& app) {
    struct Flags {
        QString out;
        std::vector<std::string> added;
        QString className;
    };
    const auto dataFlags = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    addText(app, "--out", flags->out,
            "Save a new project here; by default it is DATA, or lies in that folder");
    auto* add = app.add_option("--add", flags->added, "Pictures, folders or zips to copy into the project")
                    ->check(CLI::ExistingPath);
    addText(app, "--class", flags->className, "The class of the added pictures, also of those it already has")
        ->needs(add);

    return [dataFlags, flags](Console& console) {
        Data data(*dataFlags, flags->out.isEmpty() ? Data::Use::Change : Data::Use::Read, console);
        Project& project = data.project();
        data.load([&] {
            if (!flags->out.isEmpty()) {
                project.saveAs(flags->out);
            }
            if (!flags->added.empty()) {
                const Intake intake = takeIn(toTexts(flags->added), project.data().scan, console.job(),
                                             project.data().rules.exposure.stack);
                project.add(intake.scan, intake.pictures, flags->className, console.job(),
                            tableImportOf(data));
                Console::say(intake.summary());
            }
        });
        project.settle();
        Console::warn(project.notice().isEmpty() ? QStringList() : QStringList{project.notice()});
        Report report = scanReport(project.dataset(), data.table());
        report.json["project"] = project.file();
        report.lines << fill(tr("The project is %1"), project.file());
        return report;
    };
}

} // namespace pupil::cli
