// For metrics.py and detection.py: pupil-metrics reads cases of labels and logits, or of boxes, as JSON, and
// writes Pupil's figures for each.

#include "core/annotations/boxes.h"
#include "core/base/json_lists.h"
#include "core/metrics/detection.h"
#include "core/metrics/ranking.h"
#include "core/metrics/scores.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>

#include <iostream>

namespace {

using namespace pupil;

QJsonValue orNull(std::optional<double> value) {
    return value ? *value : QJsonValue();
}

QJsonArray listOf(const QList<QPointF>& points) {
    QJsonArray list;
    for (const QPointF point : points) {
        list << QJsonArray{point.x(), point.y()};
    }
    return list;
}

QJsonArray figuresOf(const ClassScores& scores) {
    return {scores.precision, scores.recall, scores.f1, orNull(scores.rocArea),
            orNull(scores.averagePrecision)};
}

/// Each box is its area, its class, whether it is a crowd, and its score.
QList<Box> boxesIn(const QJsonValue& rows) {
    QList<Box> boxes;
    for (const QJsonValue row : rows.toArray()) {
        boxes.append({.label = row[4].toInt(),
                      .area = areaFromJson(row),
                      .isCrowd = row[5].toBool(),
                      .score = row[6].toDouble()});
    }
    return boxes;
}

QJsonObject answerOnBoxes(const QJsonValue& given) {
    QList<BoxComparison> images;
    for (const QJsonValue image : given["images"].toArray()) {
        images.append({.truth = boxesIn(image["truth"]), .found = boxesIn(image["found"])});
    }
    Job job;
    const AveragePrecision precision(images, given["classes"].toInt(), job);
    return {{"ap50", precision.at50()}, {"ap", precision.overSteps()}};
}

QJsonObject answer(const QJsonValue& given) {
    const QJsonArray allLogits = given["logits"].toArray();
    ClassEvaluation evaluation(QStringList(allLogits[0].toArray().size()),
                               given["threshold"].isNull() ? std::nullopt
                                                           : std::optional(given["threshold"].toDouble()));
    QMap<QString, QJsonArray> lists;
    for (qsizetype i = 0; i < allLogits.size(); ++i) {
        const QList<float> logits = listFromJson<float>(allLogits[i]);
        evaluation.add(listFromJson<int>(given["labels"][i]), logits);
        lists["probabilities"] << toJsonArray(probabilitiesOf(logits, evaluation.isMultiLabel()));
    }
    Job job;
    const Scores scores = scoresOf(evaluation, job);
    for (int i = 0; i < evaluation.classCount(); ++i) {
        lists["classes"] << figuresOf(scores.classes[i]);
        lists["roc"] << listOf(Ranking(evaluation, i).roc());
        lists["precision_recall"] << listOf(Ranking(evaluation, i).precisionRecall());
        for (int j = 0; j < evaluation.classCount(); ++j) {
            lists["confusion"] << evaluation.count(i, j);
        }
    }
    for (const Reliability::Band& band : scores.reliability.bands) {
        lists["bands"] << QJsonArray{band.rightShare, band.confidence};
    }
    const Ranking pooled(evaluation, {});
    QJsonObject json{{"accuracy", evaluation.accuracy()},
                     {"loss", evaluation.loss()},
                     {"exact", evaluation.correct()},
                     {"micro_f1", evaluation.overall().f1()},
                     {"macro", figuresOf(scores.mean)},
                     {"pooled", QJsonArray{orNull(pooled.rocArea()), orNull(pooled.averagePrecision())}},
                     {"interval", QJsonArray{scores.interval.low, scores.interval.high}},
                     {"baseline", scores.interval.baseline},
                     {"temperature", scores.temperature}};
    for (const auto& [key, list] : lists.asKeyValueRange()) {
        json[key] = list;
    }
    return json;
}

} // namespace

int main() {
    QFile input;
    if (!input.open(stdin, QIODevice::ReadOnly)) {
        return EXIT_FAILURE;
    }
    QJsonArray answers;
    for (const QJsonValue given : QJsonDocument::fromJson(input.readAll()).array()) {
        answers << (given["images"].isArray() ? answerOnBoxes(given) : answer(given));
    }
    std::cout << QJsonDocument(answers).toJson(QJsonDocument::Compact).toStdString();
    return answers.isEmpty() ? EXIT_FAILURE : EXIT_SUCCESS;
}
