#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/export/report.h"
#include "core/records/catalogue.h"
#include "core/tasks/images/held_out.h"

namespace pupil::cli {
namespace {

Json topLossesOf(const Review& review) {
    const Evaluation& evaluation = review.evaluation();
    Json losses = Json::array();
    for (const int picture : review.byLoss.mid(0, 20)) {
        const Item& item = review.item(picture);
        QStringList answer;
        for (const int label : evaluation.answer(picture)) {
            answer << evaluation.classes()[label];
        }
        losses.push_back({{"path", item.path},
                          {"labels", review.dataset.namesOf(item.labels)},
                          {"answer", answer},
                          {"loss", evaluation.loss(picture)}});
    }
    return losses;
}

} // namespace

Action evaluateCommand(CLI::App& app) {
    struct Flags {
        QString only;
        QString report;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<Flags>();
    addText(app, "--only", flags->only, "train|valid|test; by default every labelled picture counts");
    addText(app, "--report", flags->report, "Also write an HTML report");

    return [model, flags, dataFlags = addDataFlags(app)](Console& console) {
        const auto only = flags->only.isEmpty()
                              ? std::nullopt
                              : std::optional(valueOf(splitChoices, flags->only, tr("split")));
        const Classifier classifier = model->open(console.job());
        Job& job = console.job();
        Data data(*dataFlags, Data::Use::Read, console);
        Dataset dataset = data.loadFor(classifier.card());
        restoreSplits(dataset, classifier.card());
        const QStringList warnings = toLines(dataset.unreadable) + whatIsLeftOut(dataset, classifier.card());
        Console::warn(warnings);
        const Review review = reviewOf(classifier.study(dataset, only, job, {}, model->looks), dataset,
                                       classifier.card(), only, job);
        if (!flags->report.isEmpty()) {
            writeReport(flags->report, runOf(model->path), review, job);
        }
        Report report = evaluationReport(review.evaluation(), review.scores);
        report.json["calibration"]["temperature"] = review.scores.temperature * classifier.card().temperature;
        report.json["top_losses"] = topLossesOf(review);
        report.json["warnings"] = warnings;
        return report;
    };
}

} // namespace pupil::cli
