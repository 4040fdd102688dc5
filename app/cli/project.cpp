#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/scan.h"
#include "core/project/intake.h"

namespace pupil::cli {
namespace {

/// With a label file, added images get their labels in the step that adds them.
std::function<Edit(const Dataset&)> labelImportOf(DataSource& source) {
    if (source.options().labelFiles.isEmpty()) {
        return {};
    }
    return [&source](const Dataset& dataset) { return edits::importLabels(source.readLabelFiles(dataset)); };
}

} // namespace

Action projectCommand(CLI::App& app) {
    struct Flags {
        QString out;
        QStringList added;
        QString className;
    };
    const auto dataFlags = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    addText(app, "--out", flags->out,
            "Save a new project here; by default it is DATA, or lies in that folder");
    auto* add = addTexts(app, "--add", flags->added, "Images, folders or zips to copy into the project")
                    ->check(CLI::ExistingPath);
    addText(app, "--class", flags->className, "The class of the added images, also of those it already has")
        ->needs(add);

    return [dataFlags, flags](Console& console) {
        DataSource source =
            console.open(*dataFlags, flags->out.isEmpty() ? DataSource::Use::Change : DataSource::Use::Read);
        Project& project = source.project();
        source.images([&] {
            if (!flags->out.isEmpty()) {
                project.saveAs(flags->out);
            }
            if (!flags->added.isEmpty()) {
                const Intake intake =
                    takeIn(flags->added, project.data().scan, console.job(),
                           project.data().rules.exposure.stack, project.dataset().annotated);
                project.add(intake, flags->className, console.job(), labelImportOf(source));
                console.say(intake.summary());
            }
        });
        project.settle();
        console.warn(project.notice().isEmpty() ? QStringList() : QStringList{project.notice()});
        Summary report = scanSummary(project.dataset(), source.labelFile(), console.job());
        report.json["project"] = project.file();
        report.lines << fill(tr("The project is %1"), project.file());
        return report;
    };
}

} // namespace pupil::cli
