#include "core/metrics/scores.h"

#include "core/metrics/ranking.h"

namespace pupil {
namespace {

std::optional<double> meanOf(const QList<ClassScores>& classes, auto figure) {
    double sum = 0;
    int count = 0;
    for (const ClassScores& scores : classes) {
        if (const std::optional<double> value = scores.*figure) {
            sum += *value;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace

Scores scoresOf(const ClassEvaluation& evaluation, Job& job) {
    Scores scores{.headline = {.loss = evaluation.loss(), .score = evaluation.accuracy()},
                  .interval = intervalOf(evaluation),
                  .reliability = reliabilityOf(evaluation)};
    QList<ClassScores> counted;
    for (int i = 0; const ClassEvaluation::Tally& tally : evaluation.tallies()) {
        job.report(tr("Scoring the classes"), i, evaluation.classCount());
        const Ranking ranking(evaluation, i++);
        scores.classes.append({.precision = tally.precision(),
                               .recall = tally.recall(),
                               .f1 = tally.f1(),
                               .rocArea = ranking.rocArea(),
                               .averagePrecision = ranking.averagePrecision()});
        if (evaluation.isMultiLabel() || tally != ClassEvaluation::Tally()) {
            counted << scores.classes.last();
        }
    }
    scores.mean = {.precision = meanOf(counted, &ClassScores::precision).value_or(0),
                   .recall = meanOf(counted, &ClassScores::recall).value_or(0),
                   .f1 = meanOf(counted, &ClassScores::f1).value_or(0),
                   .rocArea = meanOf(counted, &ClassScores::rocArea),
                   .averagePrecision = meanOf(counted, &ClassScores::averagePrecision)};
    scores.temperature = bestTemperature(evaluation);
    scores.tempered = crossFittedReliability(evaluation);
    return scores;
}

Scores scoresOf(const Assessment& assessment, Job& job) {
    Scores scores = assessment.hasNumbers() ? Scores() : scoresOf(assessment.evaluation, job);
    scores.headline = metricsOf(assessment);
    if (!assessment.hasNumbers()) {
        scores.interval = intervalOf(assessment.evaluation, scores.headline);
    }
    if (assessment.isScaled && scores.tempered.error > scores.reliability.error) {
        scores.reliability = scores.tempered;
    }
    return scores;
}

QString headlineOf(const Assessment& assessment) {
    const Metrics metrics = metricsOf(assessment);
    return metrics.measure == measures::accuracy ? scoreText(metrics) : titledScoreText(metrics);
}

QString summaryOf(const Assessment& assessment, const Scores& scores, const QString& noun) {
    if (assessment.hasNumbers()) {
        return summaryOf(assessment.regression);
    }
    const ClassEvaluation& evaluation = assessment.evaluation;
    const QString count =
        evaluation.isMultiLabel() ? tr("Every label is right on %1 of %2 %3.") : tr("%1 of %2 %3 are right.");
    QStringList sentences{assessment.countText ? assessment.countText(evaluation)
                                               : fill(count, evaluation.correct(), evaluation.total(), noun),
                          fill(tr("Loss %1."), evaluation.loss()), scores.interval.text};
    if (evaluation.isMultiLabel()) {
        if (const double plain = evaluation.overall().f1(); scores.headline.score < plain) {
            sentences << fill(
                tr("The F1 allows for the threshold being chosen on these images, where it is %1."),
                percentText(plain));
        }
    } else if (const auto area = evaluation.classCount() == 2 ? scores.classes[1].rocArea : std::nullopt) {
        sentences << fill(tr("The area under the ROC curve is %1."), QString::number(*area, 'f', 3));
    }
    if (assessment.hasMovedLimit) {
        sentences << (evaluation.count(1) > 0
                          ? tr("The score allows for the limit being moved to suit these images.")
                          : tr("The limit has been moved, so check it on other images."));
    }
    return sentences.join(u' ');
}

QString calibrationText(const Scores& scores) {
    const QString gap = fill(
        tr("On the diagonal, a model is right as often as it is sure. This one is off by %1 on average."),
        percentText(scores.reliability.error));
    if (!scores.gainsFromTemperature()) {
        return gap + u' ' + tr("These images give no reason to scale its confidence.");
    }
    return gap + u' ' +
           fill(scores.temperature > 1
                    ? tr("It is too sure: its logits fit best divided by a temperature of %1.")
                    : tr("It is too timid: its logits fit best divided by a temperature of %1."),
                scores.temperature);
}

QStringList classTableHeaders() {
    return {tr("Class"), tr("Found"), tr("Missed"), tr("False alarms"), tr("Precision"), tr("Recall"),
            tr("F1"),    tr("AUC"),   tr("AP")};
}

QStringList classTableRow(const ClassEvaluation& evaluation, const Scores& scores, int row) {
    QStringList cells{tr("Mean of the classes"), {}, {}, {}};
    if (row < evaluation.classCount()) {
        const ClassEvaluation::Tally& tally = evaluation.tallies()[row];
        cells = {evaluation.classes()[row], toText(tally.found), toText(tally.missed),
                 toText(tally.falseAlarms)};
    }
    const ClassScores own = scores.classes.value(row, scores.mean);
    for (const auto& figure : std::initializer_list<std::optional<double>>{
             own.precision, own.recall, own.f1, own.rocArea, own.averagePrecision}) {
        cells << (figure ? QString::number(*figure, 'f', 3) : "–");
    }
    return cells;
}

} // namespace pupil
