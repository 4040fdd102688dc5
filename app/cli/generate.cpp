#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "app/cli/outputs.h"
#include "core/imaging/decode.h"
#include "core/tasks/generate/samples.h"
#include "core/tasks/generate/task.h"

#include <QJsonArray>

namespace pupil::cli {

Action generateCommand(CLI::App& app) {
    struct Flags {
        QString model;
        QString folder;
        QString grid;
        std::optional<int> count;
        quint32 first = 0;
        std::optional<std::pair<quint32, quint32>> ends;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "MODEL", flags->model, "A generator")->required();
    CLI::Option_group* target = app.add_option_group("Where to");
    target->require_option(1, 2);
    addText(*target, "--out", flags->folder, "A folder for a PNG of each");
    addText(*target, "--grid", flags->grid, "One image of them all, such as grid.png");
    app.add_option("--count", flags->count, "How many; by default 64 samples or 10 steps");
    auto* first = app.add_option("--first", flags->first,
                                 "The number of the first sample. Each number always gives the same image");
    app.add_option("--between", flags->ends,
                   "In place of samples, the steps from one sample's number to another's")
        ->excludes(first);

    return [flags, &app](Console& console) {
        Job& job = console.job();
        const auto generator = openModelAs<ImageGenerator>(flags->model, GenerateTask().title());
        const auto& ends = flags->ends;
        const int count = flags->count.value_or(ends ? 10 : gridSamples);
        Summary report{
            .json = {{"paths", QJsonArray()}, {"grid", QJsonValue()}, {"size", generator.card().size}}};
        if (!flags->grid.isEmpty()) {
            requireWithin(tr("number of images in a grid"), count, ends ? 2 : 1, betweenLimit);
            saveImage(ends ? gridOf(generator.between(ends->first, ends->second, count, job), count)
                           : gridOf(generator.samples(flags->first, count, job)),
                      flags->grid);
            markImage(flags->grid, OutputKind::Generated);
            report.json["grid"] = flags->grid;
            report.lines << fill(tr("Wrote %1"), flags->grid);
        }
        if (!flags->folder.isEmpty()) {
            const OverwriteRule rule = overwriteRuleOf(app);
            report.json["paths"] = QJsonArray::fromStringList(
                ends ? saveBetween(generator, ends->first, ends->second, count, flags->folder, job, rule)
                     : saveSamples(generator, flags->first, count, flags->folder, job, rule));
            report.lines << fill(tr("Images written to %1: %2."), flags->folder, count);
        }
        return report;
    };
}

} // namespace pupil::cli
