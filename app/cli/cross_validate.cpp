#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/outputs.h"
#include "app/cli/setting_flags.h"
#include "core/report/methods.h"
#include "core/report/report.h"
#include "core/task/task_definition.h"

namespace pupil::cli {

Action crossValidateCommand(CLI::App& app) {
    struct Flags {
        int folds = 5;
        QString report;
        FileNames names = FileNames::Hidden;
    };
    const auto data = addDataFlags(app);
    const auto request = addTrainingFlags(app);
    const auto flags = std::make_shared<Flags>();
    app.add_option("--folds", flags->folds, "How many parts the images are split into")
        ->capture_default_str();
    addText(app, "--report", flags->report, "Also write an HTML report");
    addFileNamesFlag(app, flags->names);
    return [data, request, flags](Console& console) {
        DataSource source = console.open(*data);
        TrainingInput input = inputFor(source, *request);
        if (!input.settings.definition().info().crossValidates) { // a proposal gives way to the usual task
            input.settings = settingsFor(source, *request);
            input.data = input.settings.definition().load(source, input.settings);
        }
        const CrossValidation result =
            crossValidate(input.data, input.settings, flags->folds, console.job(),
                          [&](const Event& event) { console.say(std::get<NoticeEvent>(event).text); });
        if (!flags->report.isEmpty()) {
            writeReport(flags->report, result, flags->names);
        }
        QJsonArray folds;
        for (const QJsonArray scores = summaryOf(result.folds).json.value("groups").toArray();
             const QJsonValue score : scores) {
            QJsonObject fold = score.toObject();
            fold["paths"] = arrayOf(result.names[folds.size()]);
            folds << fold;
        }
        const Spread spread = spreadOf(result.folds);
        const QString methods = methodsOf(result, flags->names);
        Summary report{.json = {{"measure", spread.mean.measure.key},
                                {"mean", spread.mean.score},
                                {"deviation", spread.deviation},
                                {"baseline", orNull(result.baseline)},
                                {"folds", folds},
                                {"methods", methods},
                                {"warnings", arrayOf(result.warnings)}},
                       .lines = {result.text()}};
        append(report, summaryOf(result.groups));
        report.lines << QString() << methods;
        return report;
    };
}

} // namespace pupil::cli
