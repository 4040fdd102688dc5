#include "core/task/scoring.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/base/json_lists.h"
#include "core/imaging/framing.h"

#include <numeric>

namespace pupil {
namespace {

constexpr Measure meanAbsoluteError{"mae", QT_TR_NOOP("Mean absolute error"), Measure::Better::Lower, false};
constexpr Measure rSquared{"r2", QT_TR_NOOP("R²"), Measure::Better::Higher, false};
constexpr Measure exactMatch{"exact_match", QT_TR_NOOP("Exact match")};
constexpr Measure calibrationError{"calibration_error", QT_TR_NOOP("Calibration error"),
                                   Measure::Better::Lower};

QJsonValue numberOrNull(std::optional<double> value) {
    return value ? *value : QJsonValue();
}

QJsonObject figuresOf(const ClassScores& scores) {
    return {{"precision", scores.precision},
            {"recall", scores.recall},
            {"f1", scores.f1},
            {"roc_auc", numberOrNull(scores.rocArea)},
            {"average_precision", numberOrNull(scores.averagePrecision)}};
}

void addNumbers(Evaluation& evaluation, const Regression& regression) {
    evaluation.metrics = {{meanAbsoluteError, regression.meanAbsoluteError()}};
    const std::optional<double> explained = regression.explained();
    if (explained) {
        evaluation.metrics.append({rSquared, *explained});
    }
    evaluation.details.json["metrics"] =
        QJsonObject{{"r2", numberOrNull(explained)}, {"baseline", regression.baseline()}};
}

void addClassMetrics(Evaluation& evaluation, const ClassEvaluation& answers, const Scores& scores) {
    QJsonObject metrics;
    if (scores.headline.measure == measures::falseAlarmRate) {
        for (const char* key : {"accuracy", "accuracy_low", "accuracy_high", "baseline"}) {
            metrics[key] = QJsonValue();
        }
    } else {
        const ScoreInterval plain = intervalOf(answers);
        evaluation.metrics.append({measures::accuracy, answers.accuracy(), std::pair(plain.low, plain.high)});
        metrics["baseline"] = plain.baseline;
    }
    if (answers.isMultiLabel()) {
        evaluation.metrics.append({exactMatch, static_cast<double>(answers.correct()) / answers.total()});
        metrics["f1"] = answers.overall().f1();
    }
    evaluation.metrics.append({calibrationError, scores.reliability.error});
    evaluation.interval = {scores.interval.low, scores.interval.high};
    evaluation.details.json["metrics"] = metrics;
    evaluation.details.json["headline"] =
        QJsonObject{{"baseline", scores.interval.baseline}, {"groups", answers.groupCount()}};
}

void addClasses(Evaluation& evaluation, const ClassEvaluation& answers, const Scores& scores) {
    Evaluation::Section section{.title = tr("Classes"), .headers = classTableHeaders()};
    QJsonObject perClass;
    for (int label = 0; label < answers.classCount(); ++label) {
        section.rows << classTableRow(answers, scores, label);
        QJsonObject figures = figuresOf(scores.classes[label]);
        figures["support"] = answers.count(label);
        perClass[answers.classes()[label]] = figures;
    }
    section.rows << classTableRow(answers, scores, answers.classCount());
    evaluation.sections << section;
    evaluation.details.json["classes"] = toJsonArray(answers.classes());
    evaluation.details.json["per_class"] = perClass;
    evaluation.details.json["macro"] = figuresOf(scores.mean);
}

/// A matrix of two by two for each class.
void addLabelConfusion(Summary& details, const ClassEvaluation& answers) {
    QJsonArray matrices;
    for (int label = 0; const auto& [found, missed, falseAlarms] : answers.tallies()) {
        matrices << QJsonArray{QJsonArray{answers.total() - found - missed - falseAlarms, falseAlarms},
                               QJsonArray{missed, found}};
        details.lines << fill(tr("  %1: %2 found, %3 missed, %4 false alarms"), answers.classes()[label++],
                              found, missed, falseAlarms);
    }
    details.json["confusion"] = matrices;
}

void addConfusion(Evaluation& evaluation, const ClassEvaluation& answers) {
    QJsonArray rows;
    std::ranges::transform(answers.confusion(), std::back_inserter(rows), toJsonArray<QList<int>>);
    evaluation.details.json["confusion"] = rows;
    Evaluation::Section mistakes{.title = tr("Most confused"),
                                 .headers = {tr("True class"), tr("Taken for"), tr("Times")}};
    for (const auto& [actual, predicted, count] : answers.mistakes().mid(0, 15)) {
        mistakes.rows << QStringList{answers.classes()[actual], answers.classes()[predicted], toText(count)};
    }
    for (const QStringList& row : mistakes.rows.mid(0, 5)) {
        evaluation.details.lines << fill(tr("  %1 x %2 taken for %3"), row[2], row[0], row[1]);
    }
    evaluation.sections.append(
        {.title = tr("Confusion matrix"), .classes = answers.classes(), .confusion = answers.confusion()});
    evaluation.sections << mistakes;
}

void addCurves(Evaluation& evaluation, const ClassEvaluation& answers, const Scores& scores) {
    QList<int> weakest(answers.classCount());
    std::ranges::iota(weakest, 0);
    std::ranges::stable_sort(weakest, {},
                             [&](int label) { return scores.classes[label].averagePrecision.value_or(2); });
    const RankingCharts curves = rankingCharts(answers, weakest.mid(0, 5));
    evaluation.sections.append(
        {.title = tr("ROC and precision-recall curves"),
         .paragraphs = {tr("For all classes, and for up to five with the lowest average precision.")},
         .charts = {curves.roc, curves.precisionRecall}});
    evaluation.sections.append({.title = tr("Calibration"),
                                .paragraphs = {calibrationText(scores)},
                                .charts = {calibrationChart(scores)}});
    evaluation.details.json["calibration"] =
        QJsonObject{{"temperature", scores.temperature}, {"error_after", scores.tempered.error}};
}

Evaluation::Item withAnswer(Evaluation::Item item, const Assessment& assessment, int i) {
    QString truth;
    if (assessment.hasNumbers()) {
        const Regression& regression = assessment.regression;
        truth = numberText(regression.pairs[i].x());
        item.loss = std::pow(regression.error(i) / regression.scale.deviation, 2);
        item.json["value"] = regression.pairs[i].y();
        item.json["error"] = regression.error(i);
    } else {
        const ClassEvaluation& answers = assessment.evaluation;
        truth = answers.namesOf(answers.actual(i)).join(", ");
        item.loss = answers.loss(i);
        item.json["answer"] = toJsonArray(answers.namesOf(answers.answer(i)));
        item.json["loss"] = item.loss;
    }
    item.truth = item.truth.isEmpty() ? truth : item.truth;
    item.answer = assessment.answerText(i);
    return item;
}

Summary objectSummary(const Prediction& answer, const QList<Box>& boxes, const QStringList& classes) {
    QJsonArray objects;
    for (const Box& box : boxes) {
        QJsonObject object{{"class", classes[box.label]}, {"score", box.score}, {"box", toJson(box.area)}};
        if (!box.mask.isEmpty()) {
            object["area"] = areaOf(box.mask);
        }
        objects << object;
    }
    QVariantMap counts;
    for (qsizetype label = 0; const int count : countsOf(boxes, classes.size())) {
        counts[classes[label++]] = count;
    }
    QJsonObject json{{"path", answer.path},
                     {"width", answer.size.width()},
                     {"height", answer.size.height()},
                     {"objects", objects},
                     {"counts", QJsonObject::fromVariantMap(counts)}};
    if (!answer.note.isEmpty()) {
        json["note"] = answer.note;
    }
    return {.json = json, .lines = {answer.path + u'\t' + answer.labels.join(", ")}};
}

} // namespace

Evaluation evaluationOf(const Assessment& assessment, const QString& noun, const ItemDescriber& describe,
                        Job& job) {
    return assessment.items.isEmpty() ? Evaluation()
                                      : evaluationOf(assessment, scoresOf(assessment, job), noun, describe);
}

Evaluation evaluationOf(const Assessment& assessment, const Scores& scores, const QString& noun,
                        const ItemDescriber& describe) {
    if (assessment.items.isEmpty()) {
        return {};
    }
    Evaluation evaluation{.headline = scores.headline,
                          .text = summaryOf(assessment, scores, noun),
                          .diagnoses = diagnose(assessment)};
    for (const int i : assessment.worstFirst().mid(0, Evaluation::mostItems)) {
        evaluation.worstFirst << withAnswer(describe(assessment.items[i]), assessment, i);
    }
    if (assessment.hasNumbers()) {
        addNumbers(evaluation, assessment.regression);
        return evaluation;
    }
    const ClassEvaluation& answers = assessment.evaluation;
    addClassMetrics(evaluation, answers, scores);
    addClasses(evaluation, answers, scores);
    if (answers.isMultiLabel()) {
        addLabelConfusion(evaluation.details, answers);
    } else {
        addConfusion(evaluation, answers);
    }
    addCurves(evaluation, answers, scores);
    return evaluation;
}

void addLearnt(Evaluation& evaluation, const Assessment& learnt, const QString& noun) {
    Summary& details = evaluation.details;
    details.json["learnt"] = QJsonValue();
    if (!learnt.items.isEmpty()) {
        const Metrics metrics = metricsOf(learnt);
        details.json["learnt"] = withMetrics({{"count", metrics.count}}, metrics);
        details.lines.prepend(fill(tr("That leaves out %1 %2 which the model has learnt from, or whose "
                                      "relatives it has. %3 on those."),
                                   metrics.count, noun, titledScoreText(metrics)));
    }
}

Summary decisionSummary(const Policy& policy, const ClassEvaluation& answers) {
    const Trade trade = tradeOf(policy, answers);
    QJsonObject json = toJson(policy, answers.classes());
    if (policy.hasGoal()) {
        json["watched_pictures"] = trade.watched;
        json["missed"] = trade.missed;
        json["miss_bound"] = trade.missBound;
        json["meets_goal"] = trade.meetsGoal;
        json["pictures_needed"] = trade.needed;
        json["other_pictures"] = trade.others;
        json["false_alarms"] = trade.falseAlarms;
        json["false_alarms_low"] = trade.falseAlarmsLow;
        json["false_alarms_high"] = trade.falseAlarmsHigh;
    }
    json["unsure"] = trade.unsure;
    json["sure"] = trade.sure;
    json["sure_and_right"] = trade.sureAndRight;
    return {.json = json,
            .lines = QStringList{policyText(policy, answers.classes())} + tradeSentences(trade, policy)};
}

void addDecision(Evaluation& evaluation, const Policy& policy, const ClassEvaluation& answers) {
    if (policy.isSet()) {
        const Summary decision = decisionSummary(policy, answers);
        evaluation.details.json["decision"] = decision.json;
        evaluation.details.lines << decision.lines;
        evaluation.sections.prepend({.title = tr("Decision"), .paragraphs = decision.lines});
    }
}

Summary summaryOf(const Prediction& answer, const QStringList& classes) {
    if (answer.objects) {
        return objectSummary(answer, *answer.objects, classes);
    }
    QJsonObject probabilities;
    for (qsizetype i = 0; !answer.value && i < classes.size(); ++i) {
        probabilities[classes[i]] = answer.probabilities[i];
    }
    QJsonObject json{
        {"path", answer.path},
        {"label", answer.value || answer.ruling ? answer.labels.first() : classes[answer.best()]},
        {"labels", toJsonArray(answer.labels)},
        {"probabilities", probabilities},
        {"unfamiliar", answer.unfamiliar}};
    if (answer.value) {
        json["value"] = *answer.value;
    }
    QStringList cells{answer.path, answer.labels.join(", "), answer.confidenceText()};
    if (answer.ruling) {
        json["unsure"] = answer.isUnsure();
        json["alarm"] = answer.isAlarm();
        cells << QStringList(answer.isAlarm() ? 1 : 0, tr("alarm"));
    }
    if (const QRect& tile = answer.tile; !tile.isNull()) {
        json["tile"] = QJsonArray{tile.x(), tile.y(), tile.width(), tile.height()};
        cells << fill(tr("tile %1"), regionText(tile));
    }
    if (!answer.note.isEmpty()) {
        json["note"] = answer.note;
    }
    cells << QStringList(answer.unfamiliar ? 1 : 0, tr("unlike the training images"));
    return {.json = json, .lines = {cells.join(u'\t')}};
}

} // namespace pupil
