#include "core/task/scoring.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

Evaluation::Item numberedItem(int item) {
    return {.name = toText(item), .json = {{"line", item}}};
}

class ScoringTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void classesGiveTheirFieldsAndTheWorstFirst() {
        Assessment assessment{.evaluation = ClassEvaluation({"a", "b"}), .items = {10, 11, 12, 13}};
        for (const auto& [actual, logit] : {std::pair(0, -1.0F), {0, 2.0F}, {1, 1.0F}, {1, 3.0F}}) {
            assessment.evaluation.add({actual}, std::array{0.0F, logit});
        }
        Evaluation evaluation = evaluationOf(assessment, "rows", numberedItem, m_job);
        addLearnt(evaluation, {}, "rows");
        const QJsonValue json = summaryOf(evaluation).json;
        QCOMPARE(json["headline"].toObject().keys(),
                 QStringList({"baseline", "count", "groups", "high", "low", "measure", "score"}));
        QCOMPARE(json["metrics"].toObject().keys(),
                 QStringList({"accuracy", "accuracy_high", "accuracy_low", "baseline", "calibration_error",
                              "valid_loss"}));
        QCOMPARE(json["headline"]["score"], 0.75);
        QCOMPARE(json["confusion"].toArray(), QJsonArray({QJsonArray{1, 1}, QJsonArray{0, 2}}));
        QCOMPARE(json["per_class"]["a"]["recall"], 0.5);
        QVERIFY(json["learnt"].isNull());
        const Evaluation::Item& worst = evaluation.worstFirst.first();
        QCOMPARE(QStringList({worst.name, worst.truth, worst.answer}), QStringList({"11", "a", "b 88%"}));
        QCOMPARE(worst.json.keys(), QStringList({"answer", "line", "loss"}));
    }

    void numbersGiveTheirErrors() {
        const Assessment assessment{
            .regression = {.pairs = {{1, 2}, {5, 2}}, .scale = {.centre = 3, .deviation = 2}},
            .items = {0, 1}};
        const Evaluation evaluation = evaluationOf(assessment, "rows", numberedItem, m_job);
        const QJsonValue metrics = summaryOf(evaluation).json.value("metrics");
        QCOMPARE(metrics["rmse"].toDouble(), std::sqrt(5));
        QCOMPARE(metrics["mae"].toDouble(), 2);
        QCOMPARE(metrics["r2"].toDouble(), -0.25);
        QCOMPARE(evaluation.worstFirst.first().json, QJsonObject({{"line", 1}, {"value", 2}, {"error", -3}}));
    }

    void aTasksOwnMeasuresNeedNoDetails() {
        constexpr Measure drift{"drift", "Drift", Measure::Better::Lower, false};
        const Summary summary =
            summaryOf(Evaluation{.headline = {.loss = 1, .score = 4, .measure = drift, .count = 9},
                                 .metrics = {{measures::f1, 0.5, std::pair(0.25, 0.75)}}});
        QCOMPARE(summary.json["headline"].toObject(),
                 QJsonObject({{"measure", "drift"}, {"score", 4}, {"count", 9}}));
        QCOMPARE(
            summary.json["metrics"].toObject(),
            QJsonObject({{"drift", 4}, {"valid_loss", 1}, {"f1", 0.5}, {"f1_low", 0.25}, {"f1_high", 0.75}}));
    }

    void theWorstGroupComesFirstWhicheverWayIsBetter() {
        const auto worstBy = [](Measure measure) {
            return sortedByMerit({{.name = "low", .metrics = {.score = 0.1, .measure = measure}},
                                  {.name = "high", .metrics = {.score = 0.9, .measure = measure}}})
                .first()
                .name;
        };
        QCOMPARE(worstBy(measures::accuracy), "low");
        QCOMPARE(worstBy(measures::rmse), "high");
    }
};

PUPIL_SUITE(ScoringTest);

} // namespace

#include "scoring_test.moc"
