#include "core/training/measure.h"

#include "core/base/numbers.h"

namespace pupil {

Metrics metricsOf(const Assessment& assessment) {
    if (assessment.hasNumbers()) {
        return {.loss = assessment.regression.loss(),
                .score = assessment.regression.rmse(),
                .measure = Measure::Rmse};
    }
    return {.loss = assessment.evaluation.loss(), .score = assessment.evaluation.accuracy()};
}

QJsonObject withMetrics(QJsonObject json, const Metrics& metrics) {
    json["valid_loss"] = metrics.loss;
    json[keyOf(measureChoices, metrics.measure)] = metrics.score;
    return json;
}

Metrics metricsFromJson(const QJsonValue& json) {
    Metrics metrics{.loss = json["valid_loss"].toDouble()};
    for (const auto& choice : measureChoices) {
        if (json[choice.key].isDouble()) {
            metrics.score = json[choice.key].toDouble();
            metrics.measure = choice.value;
        }
    }
    return metrics;
}

QString scoreText(const Metrics& metrics) {
    return metrics.measure == Measure::Accuracy ? percentText(metrics.score) : numberText(metrics.score);
}

QString namedScoreText(const Metrics& metrics) {
    const QString title = titleOf(measureChoices, metrics.measure);
    return (metrics.measure == Measure::Rmse ? title : title.toLower()) + u' ' + scoreText(metrics);
}

QString axisTitle(Measure measure) {
    return titleOf(measureChoices, measure) + (measure == Measure::Accuracy ? " (%)" : "");
}

double plotted(const Metrics& metrics) {
    return metrics.score * (metrics.measure == Measure::Accuracy ? 100 : 1);
}

} // namespace pupil
