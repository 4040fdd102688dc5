#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "app/cli/subject_flags.h"
#include "core/export/report.h"
#include "core/insight/table_review.h"
#include "core/records/catalogue.h"

namespace pupil::cli {
namespace {

struct EvaluateFlags {
    std::shared_ptr<ModelFlags> model;
    std::shared_ptr<DataFlags> data;
    std::optional<Split> only;
    QString report;
    Notation notation;
    FileNames names = FileNames::Hidden;
};

/// `about` gives what tells of the picture or the row at a position.
Json topLossesOf(const Assessment& assessment, const std::function<Json(int item)>& about) {
    const Evaluation& evaluation = assessment.evaluation;
    Json losses = Json::array();
    for (const int i : assessment.worstFirst().mid(0, 20)) {
        Json& entry = losses.emplace_back(about(assessment.items[i]));
        if (assessment.hasNumbers()) {
            entry["value"] = assessment.regression.pairs[i].y();
            entry["error"] = assessment.regression.error(i);
            continue;
        }
        entry["answer"] = Json::array();
        for (const int label : evaluation.answer(i)) {
            entry["answer"].push_back(evaluation.classes()[label]);
        }
        entry["loss"] = evaluation.loss(i);
    }
    return losses;
}

/// They stand apart, below the headline.
void addLearnt(Report& report, const Assessment& learnt, const QString& noun) {
    report.json["learnt"] = Json();
    if (!learnt.items.isEmpty()) {
        const Metrics metrics = metricsOf(learnt);
        report.json["learnt"] = fromQt(withMetrics({{"count", learnt.items.size()}}, metrics));
        report.lines.insert(1, fill(tr("That leaves out %1 %2 which the model has learnt from, or whose "
                                       "relatives it has. %3 on those."),
                                    learnt.items.size(), noun, titledScoreText(metrics)));
    }
}

Report evaluatePictures(const Classifier& classifier, const EvaluateFlags& flags, Console& console) {
    Job& job = console.job();
    std::ignore = meansTable(flags.data->path, TaskKind::Images);
    const auto [review, warnings, learnt] =
        reviewData(classifier, *flags.data, flags.only, flags.model->looks, console);
    const Dataset& dataset = review.dataset;
    if (!flags.report.isEmpty()) {
        writeReport(flags.report, runOf(flags.model->path), review, job, flags.names);
    }
    Report report = assessmentReport(review.assessment, review.scores, TaskKind::Images);
    addLearnt(report, learnt, examplesNoun(TaskKind::Images));
    if (!review.assessment.hasNumbers()) {
        report.json["calibration"]["temperature"] = review.scores.temperature * classifier.card().temperature;
    }
    report.json["top_losses"] = topLossesOf(review.assessment, [&](int item) {
        return Json{{"path", dataset.items[item].name()},
                    {"labels", dataset.namesOf(dataset.items[item].labels)}};
    });
    const auto add = [&](const char* key, const Report& part) {
        report.json[key] = part.json;
        report.lines << part.lines;
    };
    add("groups", groupsReport(review.groups));
    if (review.card.policy.isSet()) {
        add("decision", decisionReport(review.card.policy, review.evaluation()));
    }
    report.json["warnings"] = warnings;
    return report;
}

Report evaluateRows(const TableModel& model, const EvaluateFlags& flags, Job& job) {
    std::ignore = meansTable(flags.data->path, model.card().task);
    if (!flags.report.isEmpty()) {
        throw Error(tr("--report is for pictures."),
                    tr("The command report shows the curves and settings of a table's run."));
    }
    const TableReview review =
        reviewTable(model, readSheet(flags.data->path, job), flags.only, job, flags.notation);
    Console::warn(review.warnings);
    Report report = assessmentReport(review.assessment, review.scores, model.card().task);
    addLearnt(report, review.learnt, examplesNoun(model.card().task));
    report.json["top_losses"] =
        topLossesOf(review.assessment, [&](int row) { return Json{{"line", review.sheet->rows[row].line}}; });
    report.json["importance"] = Json::array();
    const bool isNumber = review.assessment.hasNumbers();
    report.lines << (isNumber ? tr("RMSE that is added when a column is shuffled:")
                              : fill(tr("%1 that is lost when a column is shuffled:"),
                                     titleOf(measureChoices, model.card().measure())));
    for (const auto& [column, score, loss] : review.importance) {
        report.json["importance"].push_back({{"column", column}, {"score", score}, {"loss", loss}});
        report.lines << fill("  %1\t%2", isNumber ? numberText(score) : percentText(score), column);
    }
    report.json["warnings"] = review.warnings;
    return report;
}

} // namespace

Action evaluateCommand(CLI::App& app) {
    const auto flags = std::make_shared<EvaluateFlags>(addModelFlags(app, ModelUse::Answers));
    flags->data = addDataFlags(app);
    addText(
        app, "--only",
        [&only = flags->only](const QString& text) { only = valueOf(splitChoices, text, tr("split")); },
        "train|valid|test; by default all counts that the model has not learnt from");
    addText(app, "--report", flags->report, "Also write an HTML report");
    addFileNamesFlag(app, flags->names);
    addNotationFlags(app, flags->notation);

    return [flags](Console& console) {
        const Model opened = flags->model->openAny(console.job());
        const auto* classifier = std::get_if<Classifier>(&opened);
        return classifier != nullptr ? evaluatePictures(*classifier, *flags, console)
                                     : evaluateRows(std::get<TableModel>(opened), *flags, console.job());
    };
}

} // namespace pupil::cli
