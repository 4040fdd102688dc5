#include "core/metrics/measure.h"

#include "core/metrics/assessment.h"

#include <numeric>

namespace pupil {
namespace {

double meanRecall(const ClassEvaluation& evaluation) {
    double sum = 0;
    int classes = 0;
    for (const ClassEvaluation::Tally& tally : evaluation.tallies()) {
        sum += tally.recall();
        classes += tally.images() > 0 ? 1 : 0;
    }
    return sum / classes;
}

/// The most that a threshold which was chosen on these images may claim: what each fold gets from the
/// threshold that is best for the other folds.
double fairF1(const ClassEvaluation& evaluation, double planned) {
    constexpr int folds = 5;
    constexpr int steps = 20;
    using Tally = ClassEvaluation::Tally;
    std::array<std::array<Tally, steps>, folds> tallies{}; // the first step is the planned threshold
    for (int image = 0; image < evaluation.total(); ++image) {
        for (int label = 0; label < evaluation.classCount(); ++label) {
            const double probability = evaluation.probability(image, label);
            const bool isThere = evaluation.actual(image).contains(label);
            for (int step = 0; Tally& tally : tallies.at(evaluation.group(image) % folds)) {
                tally.count(isThere, probability >= (step == 0 ? planned : 1.0 * step / steps));
                ++step;
            }
        }
    }
    Tally crossFitted;

    for (int fold = 0; fold < folds; ++fold) {
        const int best = std::ranges::max(std::views::iota(0, steps), {}, [&](int step) {
            Tally others;
            for (int other = 0; other < folds; ++other) {
                others += other == fold ? Tally() : tallies.at(other).at(step);
            }
            return others.f1();
        });
        crossFitted += tallies.at(fold).at(best);
    }
    return crossFitted.f1();
}

/// The mean recall of two classes, where each fifth of the images is judged by the limit that suits the
/// others best.
double fairRecall(const ClassEvaluation& evaluation) {
    constexpr int folds = 5;
    const auto scoreOf = [&](int image) { return evaluation.logits(image)[1] - evaluation.logits(image)[0]; };
    // What it adds to the mean recall if it lies under the limit, and not over it.
    const auto worthOf = [&](int image) {
        const int label = evaluation.actual(image).first();
        return (label == 0 ? 0.5 : -0.5) / evaluation.count(label);
    };
    std::vector<int> rising(evaluation.total());
    std::ranges::iota(rising, 0);
    std::ranges::sort(rising, {}, scoreOf);
    double recall = 0.5;
    for (int fold = 0; fold < folds; ++fold) {
        const auto isHeld = [&](int image) { return evaluation.group(image) % folds == fold; };
        double sum = 0;
        double best = 0;
        double limit = -qInf();
        auto others = rising | std::views::filter(std::not_fn(isHeld));
        for (auto image = others.begin(); image != others.end();) {
            const double score = scoreOf(*image);
            sum += worthOf(*image);
            if (++image != others.end() && sum > best) {
                best = sum;
                limit = (score + scoreOf(*image)) / 2;
            }
        }
        for (const int image : rising) {
            recall += isHeld(image) && scoreOf(image) < limit ? worthOf(image) : 0;
        }
    }
    return recall;
}

QList<Measure>& knownMeasures() {
    static QList<Measure> known{measures::accuracy, measures::f1, measures::balancedAccuracy,
                                measures::falseAlarmRate, measures::rmse};
    return known;
}

} // namespace

void registerMeasure(const Measure& measure) {
    knownMeasures() << measure;
}

Measure measureNamed(const QString& key) {
    const QList<Measure>& known = knownMeasures();
    const auto found =
        std::ranges::find_if(known, [&](const Measure& measure) { return key == measure.key; });
    return found == known.end() ? Measure() : *found;
}

double Metrics::standardError() const {
    if (count == 0) {
        return 0;
    }
    const double share = (score * count + 1) / (count + 2); // a perfect score is uncertain too
    return measure.isShare ? std::sqrt(share * (1 - share) / count) : score / std::sqrt(2.0 * count);
}

Metrics metricsOf(const Assessment& assessment) {
    if (assessment.hasNumbers()) {
        return {.loss = assessment.regression.loss(),
                .score = assessment.regression.rmse(),
                .measure = measures::rmse,
                .count = assessment.regression.total()};
    }
    const ClassEvaluation& evaluation = assessment.evaluation;
    Metrics metrics{.loss = evaluation.loss(),
                    .score = evaluation.accuracy(),
                    .measure = assessment.measure,
                    .count = evaluation.total()};
    if (metrics.measure == measures::f1) {
        const auto& planned = assessment.plannedThreshold;
        metrics.accuracy = std::exchange(
            metrics.score, std::min(evaluation.overall().f1(), planned ? fairF1(evaluation, *planned) : 1));
    } else if (metrics.measure == measures::balancedAccuracy) {
        metrics.accuracy =
            std::exchange(metrics.score, std::min(meanRecall(evaluation),
                                                  assessment.hasMovedLimit ? fairRecall(evaluation) : 1));
    } else if (metrics.measure == measures::falseAlarmRate) {
        metrics.score = 1 - metrics.score;
    }
    return metrics;
}

QJsonObject withMetrics(QJsonObject json, const Metrics& metrics) {
    json["valid_loss"] = metrics.loss;
    if (metrics.accuracy) {
        json["accuracy"] = *metrics.accuracy;
    }
    json[metrics.measure.key] = metrics.score;
    return json;
}

Metrics metricsFromJson(const QJsonValue& json) {
    Metrics metrics{.loss = json["valid_loss"].toDouble(), .count = json["count"].toInt()};
    for (const Measure& known : knownMeasures()) {
        if (json[known.key].isDouble()) {
            metrics.score = json[known.key].toDouble();
            metrics.measure = known;
        }
    }
    if (metrics.measure != measures::accuracy && json["accuracy"].isDouble()) {
        metrics.accuracy = json["accuracy"].toDouble();
    }
    return metrics;
}

QString measureName(Measure measure) {
    const QString title = tr(measure.title);
    return title == title.toUpper() ? title : title.toLower();
}

QString scoreText(const Metrics& metrics) {
    return metrics.measure.isShare ? percentText(metrics.score) : numberText(metrics.score);
}

QString namedScoreText(const Metrics& metrics) {
    return measureName(metrics.measure) + u' ' + scoreText(metrics);
}

QString titledScoreText(const Metrics& metrics) {
    return tr(metrics.measure.title) + u' ' + scoreText(metrics);
}

QString axisTitle(Measure measure) {
    return tr(measure.title) + (measure.isShare ? " (%)" : "");
}

double plotted(const Metrics& metrics) {
    return metrics.score * (metrics.measure.isShare ? 100 : 1);
}

} // namespace pupil
