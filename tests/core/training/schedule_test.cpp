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

    void fineTuneFreezesFirstThenHalvesAndSpreads() {
        const Recipe recipe =
            makeRecipe({.head = Head::ConcatPool, .batchSize = 10, .epochs = 3, .rate = parseRate("2e-3")},
                       {.trainingCount = 100});
        QCOMPARE(recipe.totalEpochs(), 4);
        QVERIFY(recipe.phases.at(0).frozen && !recipe.phases.at(1).frozen);
        QCOMPARE(recipe.phases[0].steps, 10);
        QCOMPARE(recipe.phases[0].rates.high, 2e-3);
        QCOMPARE(recipe.phases[1].rates.low, 1e-4);
        QCOMPARE(recipe.phases[1].rates.high, 1e-3);
        QCOMPARE(makeRecipe({.rate = parseRate("1e-6:1e-4")}, {}).phases.back().rates,
                 parseRate("1e-6:1e-4"));
    }

    void randomWeightsAreNeverFineTuned() {
        const Recipe recipe = makeRecipe({.weights = noWeights}, {.trainingCount = 100});
        QCOMPARE(recipe.phases.size(), 1);
        QVERIFY(!recipe.phases[0].frozen);
    }

    void batchesCoverEverySampleAndNoneIsOfOne() {
        for (int count = 2; count < 150; ++count) {
            for (const int batchSize : {2, 3, 8, 64, 1000}) {
                const int steps =
                    makeRecipe({.batchSize = batchSize}, {.trainingCount = count}).stepsPerEpoch;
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
