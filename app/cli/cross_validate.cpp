#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "app/cli/outputs.h"
#include "app/cli/subject_flags.h"
#include "core/export/methods.h"
#include "core/export/report.h"

namespace pupil::cli {

Action crossValidateCommand(CLI::App& app) {
    struct Flags {
        int folds = 5;
        QString report;
        FileNames names = FileNames::Hidden;
    };
    const auto data = addDataFlags(app);
    const auto settings = addConfigFlags(app, Settings::Training);
    const auto flags = std::make_shared<Flags>();
    app.add_option("--folds", flags->folds, "How many parts the pictures are dealt into")
        ->capture_default_str();
    addText(app, "--report", flags->report, "Also write an HTML report");
    addFileNamesFlag(app, flags->names);
    return [data, settings, flags](Console& console) {
        std::ignore = meansTable(data->path, TaskKind::Images);
        Data pictures(*data, Data::Use::Read, console);
        const TrainingConfig config = settings->config(pictures);
        const CrossValidation result =
            crossValidate(pictures.load(), config, flags->folds, console.job(),
                          [](const Event& event) { Console::say(std::get<NoticeEvent>(event).text); });
        if (!flags->report.isEmpty()) {
            writeReport(flags->report, result, flags->names);
        }
        const Spread spread = spreadOf(result.folds);
        const QString methods = methodsOf(result, flags->names);
        const Report groups = groupsReport(result.groups);
        Json folds = groupsReport(result.folds).json;
        for (qsizetype i = 0; i < result.foldOfItem.size(); ++i) {
            if (const int fold = result.foldOfItem[i]; fold >= 0) {
                folds[fold]["paths"].push_back(result.dataset.items[i].name());
            }
        }
        return Report{.json = {{"measure", keyOf(measureChoices, spread.mean.measure)},
                               {"mean", spread.mean.score},
                               {"deviation", spread.deviation},
                               {"baseline", result.baseline ? Json(*result.baseline) : Json()},
                               {"folds", folds},
                               {"groups", groups.json},
                               {"methods", methods},
                               {"warnings", result.warnings}},
                      .lines = QStringList{result.text()} + groups.lines + QStringList{{}, methods}};
    };
}

} // namespace pupil::cli
