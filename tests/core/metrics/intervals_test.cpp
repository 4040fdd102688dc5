#include "core/base/random.h"
#include "core/metrics/policy.h"
#include "core/metrics/scores.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// Twenty images with three labels, whose answers have nothing to do with the truth.
ClassEvaluation noiseAt(double threshold, std::uint64_t seed) {
    Random random{seed};
    ClassEvaluation evaluation({"a", "b", "c"}, threshold);
    for (int i = 0; i < 20; ++i) {
        QList<int> labels{0, 1, 2};
        labels.removeIf([&](int /*label*/) { return random.chance(0.8); });
        std::array<float, 3> logits{};
        std::ranges::generate(logits, [&] { return static_cast<float>(random.within(3)); });
        evaluation.add(labels, logits);
    }
    return evaluation;
}

class IntervalsTest : public QObject {
    Q_OBJECT

    Job m_job;

private Q_SLOTS:
    void intervalsCoverTheTruth_data() {
        QTest::addColumn<int>("groups");
        QTest::addColumn<int>("size");
        QTest::addColumn<double>("truth");
        QTest::addColumn<double>("alike");
        for (const auto& [groups, size] : {std::pair{2, 30}, {4, 30}, {10, 10}, {30, 4}, {60, 1}}) {
            for (const double truth : {0.5, 0.75, 0.9}) {
                for (const double alike : {1.0, 0.5}) {
                    QTest::addRow("%d groups of up to %d, %.2f right, %.1f alike", groups, size, truth, alike)
                        << groups << size << truth << alike;
                }
            }
        }
    }

    void intervalsCoverTheTruth() {
        QFETCH(const int, groups);
        QFETCH(const int, size);
        QFETCH(const double, truth);
        QFETCH(const double, alike);
        constexpr int trials = 1000;
        Random random{7};
        QMap<QString, int> covered;
        for (int trial = 0; trial < trials; ++trial) {
            Assessment single{.evaluation = ClassEvaluation({"a", "b"})};
            Assessment several{.evaluation = ClassEvaluation({"a", "b"}, 0.5)};
            for (int group = 0; group < groups; ++group) {
                const int label = group % 3 == 0 ? 1 : 0;
                const bool isGroupRight = random.chance(truth);
                for (int i = 0, count = size - random.below(size / 2 + 1); i < count; ++i) {
                    const bool isRight = random.chance(alike) ? isGroupRight : random.chance(truth);
                    const float logit = isRight == (label == 1) ? 1 : -1;
                    single.evaluation.add({label}, std::array{-logit, logit}, group);
                    several.evaluation.add({label}, std::array{-logit, logit}, group);
                }
            }
            for (const Measure measure : {measures::accuracy, measures::balancedAccuracy, measures::f1}) {
                Assessment& assessment = measure == measures::f1 ? several : single;
                assessment.measure = measure;
                const ScoreInterval interval = intervalOf(assessment.evaluation, metricsOf(assessment));
                covered[measure.key] += static_cast<int>(interval.low <= truth && truth <= interval.high);
            }
        }
        qInfo() << "Of" << trials
                << "intervals for accuracy, balanced accuracy and F1, these cover:" << covered.values();
        QCOMPARE_GE(std::ranges::min(covered.values()), trials * 9 / 10);
    }

    void fourClipsThatAreAllRightTellAsLittleAsFourImages() {
        ClassEvaluation evaluation({"a", "b"});
        for (int i = 0; i < 120; ++i) {
            evaluation.add({0}, std::array{1.0F, 0.0F}, i / 30);
        }
        VERIFY_CONTAINS(intervalOf(evaluation).text,
                        "39.8% to 100.0%, from 4 independent groups"); // 0.025 ^ (1 / 4)
        const Policy policy = withThreshold({.watched = {0}, .missShare = 0.05}, evaluation);
        QVERIFY(!tradeOf(policy, evaluation).meetsGoal);
        QCOMPARE_LT(std::abs(tradeOf(policy, evaluation).missBound - (1 - std::pow(0.05, 0.25))), 1e-6);
    }

    void aModelThatNeverSaysYesHasAnF1OfNothing() {
        Assessment assessment{.evaluation = ClassEvaluation({"a", "b", "c", "d"}, 0.5),
                              .measure = measures::f1};
        for (int i = 0; i < 40; ++i) {
            assessment.evaluation.add(QList<int>(i < 4 ? 1 : 0, i), std::array{-1.0F, -1.0F, -1.0F, -1.0F});
        }
        QCOMPARE(headlineOf(assessment), "F1 0.0%");
        const Metrics read = metricsFromJson(withMetrics({}, metricsOf(assessment)));
        QCOMPARE(read.measure, measures::f1);
        QCOMPARE(read.accuracy.value_or(0), 0.975);
    }

    void aModelThatIgnoresTheRareClassHasHalfABalancedAccuracy() {
        Assessment assessment{.evaluation = ClassEvaluation({"common", "rare"}),
                              .measure = measures::balancedAccuracy};
        for (int i = 0; i < 100; ++i) {
            assessment.evaluation.add({i < 5 ? 1 : 0}, std::array{1.0F, 0.0F});
        }
        QCOMPARE(headlineOf(assessment), "Balanced accuracy 50.0%");
        QCOMPARE(scoresOf(assessment, m_job).interval.baseline, 0.5);
    }

    void aLimitThatIsDraggedToSuitNoiseGainsNothing() {
        constexpr int sets = 300;
        Random random{1};
        double plain = 0;
        double reported = 0;
        for (int set = 0; set < sets; ++set) {
            std::vector<float> scores(20);
            std::ranges::generate(scores, [&] { return static_cast<float>(random.below(1'000'000)) / 1e5F; });
            const auto assessedAt = [&](float limit) {
                Assessment assessment{.evaluation = ClassEvaluation({"normal", "anomaly"}),
                                      .measure = measures::balancedAccuracy};
                for (int i = 0; const float score : scores) {
                    assessment.evaluation.add({i++ % 2}, std::array{0.0F, score - limit});
                }
                return assessment;
            };
            Assessment best = assessedAt(std::ranges::max(
                scores, {}, [&](float limit) { return metricsOf(assessedAt(limit)).score; }));
            plain += metricsOf(best).score / sets;
            best.hasMovedLimit = true;
            reported += metricsOf(best).score / sets;
        }
        QCOMPARE_GT(plain, 0.6);
        QCOMPARE_LT(std::abs(reported - 0.5), 0.03);
    }

    void aThresholdThatIsChosenOnTheAnswersGainsLittleFromTheirNoise() {
        constexpr int trials = 300;
        Random random{3};
        double plain = 0;
        double headline = 0;
        double onNewImages = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const std::uint64_t seed = random.next();
            const int best = std::ranges::max(std::views::iota(1, 20), {}, [&](int step) {
                return noiseAt(step / 20.0, seed).overall().f1();
            });
            const Assessment chosen{
                .evaluation = noiseAt(best / 20.0, seed), .measure = measures::f1, .plannedThreshold = 0.5};
            plain += chosen.evaluation.overall().f1() / trials;
            headline += metricsOf(chosen).score / trials;
            onNewImages += noiseAt(best / 20.0, seed + 1).overall().f1() / trials;
        }
        qInfo() << "F1 where it was chosen, as reported, and on new images:" << plain << headline
                << onNewImages;
        QCOMPARE_GT(plain, onNewImages + 0.05);
        QCOMPARE_LT(headline, onNewImages + 0.01);
    }
};

PUPIL_SUITE(IntervalsTest);

} // namespace

#include "intervals_test.moc"
