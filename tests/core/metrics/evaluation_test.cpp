#include "core/metrics/evaluation.h"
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
        Evaluation evaluation({"a", "b", "c"});
        for (const auto& [actual, answer] : {std::pair{0, 0}, {0, 1}, {2, 0}, {2, 0}, {2, 2}}) {
            std::vector<float> logits(3);
            logits[answer] = std::numbers::ln2_v<float>;
            evaluation.add(actual, logits);
        }
        QCOMPARE(evaluation.accuracy(), 0.4);
        QCOMPARE_LT(std::abs(evaluation.loss() - (2 * std::numbers::ln2 + 3 * std::log(4)) / 5), 1e-6);
        QCOMPARE(evaluation.count(2), 3);
        QCOMPARE(evaluation.mistakes(), QList<Evaluation::Mistake>({{2, 0, 2}, {0, 1, 1}}));
    }

    void softmaxSurvivesLargeLogits() { QCOMPARE(softmax(std::vector{1000.F, 1000.F})[0], 0.5); }
};

PUPIL_SUITE(EvaluationTest);

} // namespace

#include "evaluation_test.moc"
