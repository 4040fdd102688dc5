#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/model_flags.h"
#include "app/cli/outputs.h"
#include "core/report/report.h"
#include "core/runs/catalogue.h"
#include "core/task/image_task.h"

namespace pupil::cli {

Action evaluateCommand(CLI::App& app) {
    struct Flags {
        std::optional<Split> only;
        QString report;
        FileNames names = FileNames::Hidden;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto data = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    addText(
        app, "--only",
        [&only = flags->only](const QString& text) { only = valueOf(splitChoices, text, tr("split")); },
        "train|valid|test; by default all counts that the model has not learnt from");
    addText(app, "--report", flags->report, "Also write an HTML report");
    addFileNamesFlag(app, flags->names);
    addNotationFlags(app, data->table.notation);
    return [model, data, flags](Console& console) {
        const std::unique_ptr<Predictor> predictor = model->open(console.job());
        DataSource source = console.open(*data);
        const Evaluation evaluation = predictor->evaluate(source, flags->only, console.job());
        if (!flags->report.isEmpty()) {
            writeReport(flags->report, runOf(model->path), evaluation, console.job(), flags->names);
        }
        Summary report = summaryOf(evaluation);
        append(report, summaryOf(evaluation.worstFirst));
        if (dynamic_cast<const ImageTask*>(&predictor->task()) != nullptr) {
            append(report, summaryOf(evaluation.groups));
        }
        if (!report.json.contains("warnings")) {
            report.json["warnings"] = arrayOf(report.warnings);
        }
        return report;
    };
}

} // namespace pupil::cli
