#include "app/cli/command.h"

namespace pupil::cli {
namespace {

Json orNull(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json confusionOf(const Evaluation& evaluation) {
    Json confusion = Json::array();
    for (int actual = 0; const auto& [found, missed, falseAlarms] : evaluation.tallies()) {
        if (evaluation.isMultiLabel()) {
            confusion.push_back(
                {{evaluation.total() - found - missed - falseAlarms, falseAlarms}, {missed, found}});
            continue;
        }
        QList<int> row;
        for (int predicted = 0; predicted < evaluation.classCount(); ++predicted) {
            row << evaluation.count(actual, predicted);
        }
        confusion.push_back(row);
        ++actual;
    }
    return confusion;
}

Json figuresOf(const ClassScores& scores) {
    return {{"precision", scores.precision},
            {"recall", scores.recall},
            {"f1", scores.f1},
            {"roc_auc", orNull(scores.rocArea)},
            {"average_precision", orNull(scores.averagePrecision)}};
}

Report regressionReport(const Regression& regression) {
    return {.json = {{"metrics",
                      {{"rmse", regression.rmse()},
                       {"mae", regression.meanAbsoluteError()},
                       {"r2", orNull(regression.explained())},
                       {"baseline", regression.baseline()},
                       {"valid_loss", regression.loss()}}}}};
}

Report evaluationReport(const Assessment& assessment, const Scores& scores) {
    const Evaluation& evaluation = assessment.evaluation;
    const QStringList& classes = evaluation.classes();
    const Standing plain = standingOf(evaluation);
    const auto ofAccuracy = [&](double value) {
        return assessment.measure == Measure::FalseAlarms ? Json() : Json(value);
    };
    Json metrics{
        {"accuracy", ofAccuracy(evaluation.accuracy())}, {"valid_loss", evaluation.loss()},
        {"accuracy_low", ofAccuracy(plain.low)},         {"accuracy_high", ofAccuracy(plain.high)},
        {"baseline", ofAccuracy(plain.baseline)},        {"calibration_error", scores.reliability.error}};
    metrics[keyOf(measureChoices, assessment.measure).toStdString()] = scores.headline.score;
    if (assessment.findsAnomalies) {
        metrics.update({{"roc_auc", orNull(scores.classes[1].rocArea)},
                        {"caught", evaluation.count(1, 1)},
                        {"missed", evaluation.count(1, 0)},
                        {"false_alarms", evaluation.count(0, 1)}});
    }
    QStringList lines;
    if (evaluation.isMultiLabel()) {
        metrics["f1"] = evaluation.overall().f1();
        metrics["exact_match"] = static_cast<double>(evaluation.correct()) / evaluation.total();
    }
    QList<Json> perClass;
    for (qsizetype i = 0; const Evaluation::Tally& tally : evaluation.tallies()) {
        perClass.emplace_back(figuresOf(scores.classes[i]))["support"] = tally.pictures();
        if (evaluation.isMultiLabel()) {
            lines << fill(tr("  %1: %2 found, %3 missed, %4 false alarms"), classes[i], tally.found,
                          tally.missed, tally.falseAlarms);
        }
        ++i;
    }
    for (const Evaluation::Mistake& mistake : evaluation.mistakes().mid(0, 5)) {
        lines << fill(tr("  %1 x %2 taken for %3"), mistake.count, classes[mistake.actual],
                      classes[mistake.predicted]);
    }
    return {.json = {{"metrics", metrics},
                     {"classes", classes},
                     {"confusion", confusionOf(evaluation)},
                     {"per_class", objectOf(classes, perClass)},
                     {"macro", figuresOf(scores.mean)},
                     {"calibration",
                      {{"temperature", scores.temperature}, {"error_after", scores.tempered.error}}}},
            .lines = lines};
}

} // namespace

Report decisionReport(const Policy& policy, const Evaluation& evaluation) {
    const Trade trade = tradeOf(policy, evaluation);
    Json json = fromQt(toJson(policy, evaluation.classes()));
    if (policy.hasGoal()) {
        json.update({{"watched_pictures", trade.watched},
                     {"missed", trade.missed},
                     {"miss_bound", trade.missBound},
                     {"meets_goal", trade.meetsGoal},
                     {"pictures_needed", trade.needed},
                     {"other_pictures", trade.others},
                     {"false_alarms", trade.falseAlarms},
                     {"false_alarms_low", trade.falseAlarmsLow},
                     {"false_alarms_high", trade.falseAlarmsHigh}});
    }
    json.update({{"unsure", trade.unsure}, {"sure", trade.sure}, {"sure_and_right", trade.sureAndRight}});
    return {.json = json,
            .lines = QStringList{policyText(policy, evaluation.classes())} + tradeSentences(trade, policy)};
}

Report groupsReport(const QList<GroupResult>& groups) {
    Report report{.json = Json::array()};
    for (const GroupResult& group : groups) {
        report.json.push_back(
            fromQt(withMetrics({{"name", group.name}, {"pictures", group.pictures}}, group.metrics)));
        report.lines << "  " + groupTableRow(group).join(u'\t');
    }
    if (!groups.isEmpty()) {
        report.lines =
            QStringList{groupsText(groups),
                        "  " + groupTableHeaders(tr("Group"), groups.first().metrics.measure).join(u'\t')} +
            report.lines;
    }
    return report;
}

Report assessmentReport(const Assessment& assessment, const Scores& scores, TaskKind task) {
    Report report = assessment.hasNumbers() ? regressionReport(assessment.regression)
                                            : evaluationReport(assessment, scores);
    report.json["headline"] = {{"measure", keyOf(measureChoices, scores.headline.measure)},
                               {"score", scores.headline.score},
                               {"count", assessment.items.size()}};
    if (!assessment.hasNumbers()) {
        report.json["headline"].update({{"low", scores.standing.low},
                                        {"high", scores.standing.high},
                                        {"baseline", scores.standing.baseline},
                                        {"groups", assessment.evaluation.groupCount()}});
    }
    report.lines.prepend(
        fill("%1. %2", titledScoreText(scores.headline), summaryOf(assessment, scores, examplesNoun(task))));
    return report;
}

} // namespace pupil::cli
