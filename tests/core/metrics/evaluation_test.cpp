#include "core/metrics/class_evaluation.h"
#include "tests/support/suite.h"

#include <cmath>
#include <numbers>

using namespace pupil;
using namespace pupil::test;

namespace {

class EvaluationTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void tallies() {
        // The answer has odds of 2 : 1 : 1, so a probability of a half, and the others a quarter each.
        ClassEvaluation evaluation({"a", "b", "c"});
        for (const auto& [actual, answer] : {std::pair{0, 0}, {0, 1}, {2, 0}, {2, 0}, {2, 2}}) {
            std::vector<float> logits(3);
            logits[answer] = std::numbers::ln2_v<float>;
            evaluation.add({actual}, logits);
        }
        QCOMPARE(evaluation.accuracy(), 0.4);
        QCOMPARE_LT(std::abs(evaluation.loss() - (2 * std::numbers::ln2 + 3 * std::log(4)) / 5), 1e-6);
        QCOMPARE(evaluation.count(2), 3);
        QCOMPARE(evaluation.mistakes(), QList<ClassEvaluation::Mistake>({{2, 0, 2}, {0, 1, 1}}));
    }

    void multiLabelAnswersAreCountedOneByOne() {
        // Odds of 3 : 1 are a probability of three quarters, and of 1 : 1 a half, below the threshold.
        const float yes = std::log(3.0F);
        ClassEvaluation evaluation({"a", "b"}, 0.6);
        evaluation.add({0, 1}, std::array{yes, yes});
        evaluation.add({0}, std::array{0.0F, yes});
        evaluation.add({}, std::array{-yes, -yes});
        QCOMPARE(evaluation.correct(), 2);
        QCOMPARE(evaluation.accuracy(), 4.0 / 6);
        QCOMPARE(evaluation.tallies(), QList<ClassEvaluation::Tally>({{1, 1, 0}, {1, 0, 1}}));
        QCOMPARE(evaluation.overall().f1(), 2.0 / 3);
        QCOMPARE_LT(std::abs(evaluation.loss() + (4 * std::log(0.75) + std::log(0.5) + std::log(0.25)) / 6),
                    1e-6);
    }

    void softmaxSurvivesLargeLogits() {
        QCOMPARE(probabilitiesOf(std::vector{1000.F, 1000.F}, false)[0], 0.5);
    }
};

PUPIL_SUITE(EvaluationTest);

} // namespace

#include "evaluation_test.moc"
