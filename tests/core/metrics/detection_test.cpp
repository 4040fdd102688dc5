#include "core/annotations/boxes.h"
#include "core/base/random.h"
#include "core/metrics/detection.h"
#include "tests/support/suite.h"

using namespace pupil;

namespace {

Box boxAt(double left, double score = 1, int label = 0) {
    return {.label = label, .area = {left, 0, 10, 10}, .score = score};
}

class DetectionTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void averagePrecisionIsAsWorkedByHand() {
        // A hit, a false one, a repeat, and a hit that overlaps by two thirds.
        const BoxComparison image{.truth = {boxAt(0), boxAt(50)},
                                  .found = {boxAt(0, 0.9), boxAt(100, 0.8), boxAt(1, 0.7), boxAt(52, 0.6)}};
        const AveragePrecision precision({image}, 2, m_job);
        QCOMPARE(precision.at50(), (51 + 50 * 0.5) / 101);
        QCOMPARE(precision.overSteps(), (4 * (51 + 50 * 0.5) + 6 * 51) / 1010);
        QVERIFY(!precision.at50(1));
        QCOMPARE(precision.intervalAt50(m_job), std::pair(0.0, 1.0));
        QCOMPARE(breakEvenOf({image}), 0.75);
    }

    void aCrowdExcusesOnlyItsOwnClass() {
        using enum ObjectOutcome::Kind;
        const BoxComparison image{
            .truth = {{.area = {0, 0, 100, 10}, .isCrowd = true}, boxAt(200), boxAt(300)},
            .found = {boxAt(20, 0.9), boxAt(40, 0.8, 1), boxAt(200, 0.7, 1), boxAt(300, 0.2)}};
        QList<ObjectOutcome::Kind> kinds;
        std::ranges::transform(outcomesOf(image, 0.5), std::back_inserter(kinds), &ObjectOutcome::kind);
        QCOMPARE(kinds, QList({False, Confused, Missed}));
        QCOMPARE(AveragePrecision({image}, 2, m_job).at50(), 51.0 / 101);
    }

    void noObjectIsOneTooMany() {
        BoxComparison image;
        for (int i = 0; i < 5000; ++i) {
            image.truth << boxAt(20 * i);
        }
        image.found = withoutRepeats(image.truth + image.truth, 0.5);
        QCOMPARE(image.found.size(), 5000);
        QCOMPARE(AveragePrecision({image}, 1, m_job).overSteps(), 1.0);
    }

    void aPerfectScoreOnFewObjectsIsUncertain() {
        const BoxComparison image{.truth = {boxAt(0)}, .found = {boxAt(0)}};
        QVERIFY(AveragePrecision(QList<BoxComparison>(4, image), 1, m_job).intervalAt50(m_job).first < 0.5);
        QVERIFY(AveragePrecision(QList<BoxComparison>(400, image), 1, m_job).intervalAt50(m_job).first >
                0.98);
    }

    void theIndexFindsWhatASearchOfAllWould() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random random{seed};
            const auto draw = [&, longest = random.between(2, 300)] {
                return QRectF(random.within(200), random.within(50), random.between(0, longest),
                              random.between(0, longest));
            };
            QList<Box> boxes(random.below(200));
            std::ranges::generate(boxes, [&] { return Box{.area = draw()}; });
            const QRectF area = draw();
            std::vector<int> expected;
            std::ranges::copy_if(std::views::iota(0, static_cast<int>(boxes.size())),
                                 std::back_inserter(expected),
                                 [&](int i) { return boxes[i].area.intersects(area); });
            QCOMPARE(BoxIndex(boxes).touching(area), expected);
        }
    }
};

PUPIL_SUITE(DetectionTest);

} // namespace

#include "detection_test.moc"
