// For metrics.py: pupil-metrics reads cases of labels and logits as JSON, and writes Pupil's figures for
// each.

#include "core/metrics/ranking.h"
#include "core/metrics/scores.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace {

using namespace pupil;
using Json = nlohmann::json;

Json orNull(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json listOf(const QList<QPointF>& points) {
    Json list = Json::array();
    for (const QPointF point : points) {
        list.push_back({point.x(), point.y()});
    }
    return list;
}

Json figuresOf(const ClassScores& scores) {
    return {scores.precision, scores.recall, scores.f1, orNull(scores.rocArea),
            orNull(scores.averagePrecision)};
}

Json answer(const Json& given) {
    const auto logits = given["logits"].get<std::vector<std::vector<float>>>();
    Evaluation evaluation(QStringList(std::ssize(logits.front())),
                          given["threshold"].is_null() ? std::nullopt
                                                       : std::optional(given["threshold"].get<double>()));
    Json json;
    for (size_t i = 0; i < logits.size(); ++i) {
        evaluation.add(given["labels"][i].get<QList<int>>(), logits[i]);
        json["probabilities"].push_back(probabilitiesOf(logits[i], evaluation.isMultiLabel()));
    }
    Job job;
    const Scores scores = scoresOf(evaluation, job);
    for (int i = 0; i < evaluation.classCount(); ++i) {
        json["classes"].push_back(figuresOf(scores.classes[i]));
        json["roc"].push_back(listOf(Ranking(evaluation, i).roc()));
        json["precision_recall"].push_back(listOf(Ranking(evaluation, i).precisionRecall()));
        for (int j = 0; j < evaluation.classCount(); ++j) {
            json["confusion"].push_back(evaluation.count(i, j));
        }
    }
    for (const Reliability::Band& band : scores.reliability.bands) {
        json["bands"].push_back({band.rightShare, band.confidence});
    }
    const Ranking pooled(evaluation, {});
    json.update({{"accuracy", evaluation.accuracy()},
                 {"loss", evaluation.loss()},
                 {"exact", evaluation.correct()},
                 {"micro_f1", evaluation.overall().f1()},
                 {"macro", figuresOf(scores.mean)},
                 {"pooled", {orNull(pooled.rocArea()), orNull(pooled.averagePrecision())}},
                 {"interval", {scores.standing.low, scores.standing.high}},
                 {"baseline", scores.standing.baseline},
                 {"temperature", scores.temperature}});
    return json;
}

} // namespace

int main() try {
    Json answers;
    for (const Json& given : Json::parse(std::cin)) {
        answers.push_back(answer(given));
    }
    std::cout << answers;
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
