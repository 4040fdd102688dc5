#include "core/training/recipe.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class ScheduleTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void curves_data() {
        QTest::addColumn<Curve>("curve");
        QTest::addColumn<double>("progress");
        QTest::addColumn<double>("expected");
        QTest::newRow("one-cycle starts low") << Curve(OneCycle{}) << 0.0 << 0.04;
        QTest::newRow("one-cycle halfway up") << Curve(OneCycle{}) << 0.125 << 0.52;
        QTest::newRow("one-cycle peaks") << Curve(OneCycle{}) << 0.25 << 1.0;
        QTest::newRow("one-cycle ends near zero") << Curve(OneCycle{}) << 1.0 << 1e-5;
        QTest::newRow("no warm-up") << Curve(OneCycle{.warmUp = 0}) << 0.0 << 1.0;
        QTest::newRow("all warm-up") << Curve(OneCycle{.warmUp = 1}) << 1.0 << 1.0;
        QTest::newRow("SGDR mid first cycle") << Curve(Sgdr{.cycles = 3}) << 0.5 / 7 << 0.5;
        QTest::newRow("SGDR restarts") << Curve(Sgdr{.cycles = 3}) << 3.0 / 7 << 1.0;
        QTest::newRow("SGDR mid last cycle") << Curve(Sgdr{.cycles = 3}) << 5.0 / 7 << 0.5;
        QTest::newRow("flat part") << Curve(FlatCosine{}) << 0.7 << 1.0;
        QTest::newRow("cosine part") << Curve(FlatCosine{}) << 0.875 << 0.500005;
        QTest::newRow("constant") << Curve(Constant{}) << 0.9 << 1.0;
        QTest::newRow("exponential") << Curve(Exponential{.endRatio = 100}) << 0.5 << 10.0;
    }
    void curves() {
        QFETCH(const Curve, curve);
        QFETCH(const double, progress);
        QTEST(rateScaleAt(curve, progress), "expected");
    }

    void momentumFallsWhileTheRateRises() {
        QCOMPARE(momentumAt(OneCycle{}, 0), 0.95);
        QCOMPARE(momentumAt(OneCycle{}, 0.25), 0.85);
        QCOMPARE(momentumAt(Constant{}, 0.25), 0.9);
    }

    void aRangeSpreadsInEvenMultiples() {
        const std::vector<double> rates = spread(parseRate("1e-6:1e-4"), 3);
        QCOMPARE(rates[0], 1e-6);
        QCOMPARE(rates[1], 1e-5);
        QCOMPARE(rates[2], 1e-4);
    }

    void aRecipeSurvivesJson() {
        for (const auto& schedule : scheduleChoices) {
            const Recipe recipe = recipeOf({.batching = {4, 2, 8}, .efforts = {}, .rate = 0.1},
                                           {.epochs = 7, .schedule = schedule.value, .pctStart = 0.4}, 30, 1);
            const Recipe read = recipeFromJson(toJson(recipe));
            QCOMPARE(toJson(read), toJson(recipe));
            QCOMPARE(read.totalSteps(), 7 * 4);
            for (const double progress : {0.0, 0.3, 0.5, 0.9}) {
                QCOMPARE(rateScaleAt(read.phases.at(0).curve, progress),
                         rateScaleAt(recipe.phases.at(0).curve, progress));
            }
        }
    }

    void batchesCoverEverySampleAndNoneIsOfOne() {
        for (int count = 2; count < 150; ++count) {
            for (const int batchSize : {2, 3, 8, 64, 1000}) {
                const int steps =
                    batchedRecipe({32, 16, 64}, {.batchSize = batchSize}, count, 1).stepsPerEpoch;
                QCOMPARE(batchStart(count, steps, steps) - batchStart(count, steps, 0), count);
                for (int step = 0; step < steps; ++step) {
                    const int size = batchStart(count, steps, step + 1) - batchStart(count, steps, step);
                    QVERIFY(size >= 2 && size <= std::max(batchSize, 3));
                }
            }
        }
    }
};

PUPIL_SUITE(ScheduleTest);

} // namespace

#include "schedule_test.moc"
