#include "core/base/text.h"
#include "core/metrics/interval.h"
#include "core/metrics/policy.h"
#include "tests/support/suite.h"

#include <opencv2/core.hpp>

#include <numbers>

using namespace pupil;
using namespace pupil::test;

namespace {

/// The logit of "defect" is normal, about -1 for good parts and about 1 for defects.
ClassEvaluation inspected(int each, cv::RNG& random) {
    ClassEvaluation evaluation({"good", "defect"});
    for (int i = 0; i < 2 * each; ++i) {
        evaluation.add({i % 2}, std::array{0.F, static_cast<float>(random.gaussian(1) + 2 * (i % 2) - 1)});
    }
    return evaluation;
}

double shareBelow(double logit, double mean) {
    return std::erfc((mean - logit) / std::numbers::sqrt2) / 2;
}

class PolicyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The values are quantiles of the beta distribution.
    void boundsAreThoseOfClopperAndPearson() {
        QCOMPARE_LT(std::abs(shareAtMost(0, 299, 0.05) - (1 - std::pow(0.05, 1.0 / 299))), 1e-9);
        QCOMPARE_LT(std::abs(shareAtLeast(5, 20, 0.025) - 0.086571), 1e-5);
        QCOMPARE_LT(std::abs(shareAtMost(5, 20, 0.025) - 0.491046), 1e-5);
        QCOMPARE(shareAtMost(7, 7, 0.05), 1);
        QCOMPARE(shareAtLeast(0, 7, 0.05), 0);
        QCOMPARE(mostHitsWithin(0.01, 298, 0.05), -1);
        QCOMPARE(mostHitsWithin(0.01, 299, 0.05), 0);
        QCOMPARE_LT(std::abs(shareAtMost(500'000, 1'000'000, 0.025) - 0.50098), 1e-5);
    }

    void aThresholdMeetsItsGoalOnThePopulationNineteenTimesInTwenty() {
        constexpr int trials = 600;
        cv::RNG random(1);
        int failures = 0;
        int covered = 0;
        double meanMissed = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const ClassEvaluation evaluation = inspected(300, random);
            const Policy policy = withThreshold({.watched = {1}, .missShare = 0.05}, evaluation);
            const Trade trade = tradeOf(policy, evaluation);
            QVERIFY(trade.meetsGoal && trade.missBound <= 0.05);
            const double logit = std::log(policy.threshold / (1 - policy.threshold));
            const double falseAlarms = 1 - shareBelow(logit, -1);
            failures += shareBelow(logit, 1) > 0.05 ? 1 : 0;
            covered += falseAlarms >= trade.falseAlarmsLow && falseAlarms <= trade.falseAlarmsHigh ? 1 : 0;
            meanMissed += shareBelow(logit, 1) / trials;
        }
        QCOMPARE_LE(failures, trials / 20);
        QCOMPARE_GE(covered, trials * 93 / 100);
        QCOMPARE_GT(meanMissed, 0.025); // and not by raising every alarm
    }

    void tooFewDefectsCannotShowAGoalAndThatIsSaid() {
        cv::RNG random(2);
        const ClassEvaluation evaluation = inspected(40, random);
        const Policy policy = withThreshold({.watched = {1}, .missShare = 0.01}, evaluation);
        const Trade trade = tradeOf(policy, evaluation);
        QCOMPARE(trade.missed, 0);
        QVERIFY(!trade.meetsGoal);
        VERIFY_CONTAINS(tradeSentences(trade, policy).join(u' '), "at most 7.2%");
        VERIFY_CONTAINS(tradeSentences(trade, policy).join(u' '), "takes at least 299");
    }

    void probabilitiesOfZeroAndOneStillGiveAThreshold() {
        for (const float logit : {0.F, 50.F, 2000.F}) {
            ClassEvaluation evaluation({"good", "defect"});
            evaluation.add({0}, std::array{logit, 0.F});
            evaluation.add({1}, std::array{0.F, logit});
            const Trade trade =
                tradeOf(withThreshold({.watched = {1}, .missShare = 0.1}, evaluation), evaluation);
            QCOMPARE(trade.missed, 0);
            QCOMPARE(trade.falseAlarms, logit > 0 ? 0 : 1);
        }
    }

    void theAnswerFollowsTheAlarmAndBeingUnsureKeepsIt() {
        const Policy policy{.watched = {1, 2}, .missShare = 0.01, .threshold = 0.2, .unsureBelow = 0.6};
        const auto ruled = [&](const QList<double>& probabilities) {
            const auto [label, alarm, unsure] = policy.rule(probabilities);
            return fill("%1 %2 %3", label, int{alarm}, int{unsure});
        };
        QCOMPARE(ruled({0.9, 0.05, 0.05}), "0 0 0");
        QCOMPARE(ruled({0.75, 0.1, 0.15}), "2 1 1");
        QCOMPARE(ruled({0.1, 0.8, 0.1}), "1 1 0");
        const QStringList classes{"good", "dent", "scratch"};
        QCOMPARE(policyFromJson(toJson(policy, classes), classes), policy);
        VERIFY_REFUSED(policyFromJson(toJson(policy, classes), {"a", "b", "c"}), Invalid, "classes");
        VERIFY_REFUSED(validate({.watched = {0, 1}, .missShare = 0.1}, 2), Invalid, "classes");
        VERIFY_REFUSED(validate({.watched = {0}, .missShare = 1}, 2), Invalid, "be 1.", "0.5");
    }
};

PUPIL_SUITE(PolicyTest);

} // namespace

#include "policy_test.moc"
