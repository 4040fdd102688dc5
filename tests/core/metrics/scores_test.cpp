#include "core/base/random.h"
#include "core/metrics/chart.h"
#include "core/metrics/ranking.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace pupil;
using namespace pupil::test;

namespace {

/// Of two classes: each image's class, and the logit of the second.
ClassEvaluation twoClasses(const QList<std::pair<int, float>>& images) {
    ClassEvaluation evaluation({"a", "b"});
    for (const auto& [actual, logit] : images) {
        evaluation.add({actual}, std::array{0.0F, logit});
    }
    return evaluation;
}

class ScoresTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void tiedImagesMoveTogetherOnTheCurves() {
        const Ranking ranking(twoClasses({{1, 2}, {1, 1}, {0, 1}, {0, -1}}), 1);
        QCOMPARE(ranking.roc(), QList<QPointF>({{0, 0}, {0, 0.5}, {0.5, 1}, {1, 1}}));
        QCOMPARE(ranking.rocArea().value_or(0), 0.875);
        QCOMPARE(ranking.averagePrecision().value_or(0), 0.5 + 0.5 * 2 / 3);
    }

    void theAreaIsTheChanceOfOrderingAPairRightly() {
        Random random{3};
        for (int trial = 0; trial < 50; ++trial) {
            QList<std::pair<int, float>> images{{0, 0}, {1, 0}};
            for (int i = random.below(30); i > 0; --i) {
                images.emplace_back(random.below(2), random.below(5) - 2);
            }
            double right = 0;
            double pairs = 0;
            for (const auto& [first, high] : images) {
                for (const auto& [second, low] : images) {
                    const double isPair = first > second ? 1 : 0;
                    pairs += isPair;
                    right += isPair * (high == low ? 0.5 : static_cast<double>(high > low));
                }
            }
            QCOMPARE_LT(std::abs(Ranking(twoClasses(images), 1).rocArea().value_or(-1) - right / pairs),
                        1e-12);
        }
    }

    void aClassWithNoImagesHasNoCurveAndStaysOutOfTheMean() {
        ClassEvaluation evaluation({"a", "b", "unseen"});
        evaluation.add({0}, std::array{1.0F, 0.0F, 0.0F});
        evaluation.add({1}, std::array{1.0F, 1.0F, 0.0F}); // a tie goes to the first
        const Scores scores = scoresOf(evaluation, m_job);
        QCOMPARE(classTableRow(evaluation, scores, 2),
                 QStringList({"unseen", "0", "0", "0", "0.000", "0.000", "0.000", "–", "–"}));
        QCOMPARE(scores.mean.precision, 0.25);
        QCOMPARE(scores.mean.recall, 0.5);
        QCOMPARE(rankingCharts(evaluation, {1, 2}).precisionRecall.series.size(), 2);
    }

    void theIntervalIsWilsonsAndTheBaselineTheCommonestClass() {
        const ScoreInterval interval = intervalOf(twoClasses(
            QList<std::pair<int, float>>(7, {1, 1.0F}) + QList{std::pair(0, -1.0F), {0, 1.0F}, {0, 1.0F}}));
        QCOMPARE(interval.text,
                 "95% confidence interval: 49.0% to 94.3%. Always giving the answer \"b\" would get 70.0%.");
    }

    void labelsThatAlwaysGoWrongTogetherCountAsOneAnswer() {
        ClassEvaluation several({"a", "b"}, 0.5);
        QList<std::pair<int, float>> single;
        for (int i = 0; i < 10; ++i) {
            const float logit = i < 8 ? 1 : -1;
            several.add({0, 1}, std::array{logit, logit});
            single.emplace_back(1, logit);
        }
        QCOMPARE(intervalOf(several).low, intervalOf(twoClasses(single)).low);
    }

    void theTemperatureMakesConfidenceMatchTheShareThatIsRight() {
        // Odds of 81 : 1, and right three times in four: the fourth root.
        const float logit = std::log(81.0F);
        const Scores scores = scoresOf(twoClasses({{1, logit}, {1, logit}, {1, logit}, {0, logit}}), m_job);
        QCOMPARE_LT(std::abs(scores.temperature - 4), 1e-3);
        QCOMPARE_LT(std::abs(scores.reliability.error - (81.0 / 82 - 0.75)), 1e-6);
        QList<std::pair<int, float>> many(75, {1, logit});
        many << QList<std::pair<int, float>>(25, {0, logit});
        QCOMPARE_LT(scoresOf(twoClasses(many), m_job).tempered.error, 0.01);
        // The one mistake says nothing of how to scale itself.
        QCOMPARE_GT(scores.tempered.error, 0.3);
        QCOMPARE(scoresOf(twoClasses({{1, logit}}), m_job).temperature, 1);
    }
};

PUPIL_SUITE(ScoresTest);

} // namespace

#include "scores_test.moc"
