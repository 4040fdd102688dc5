#include "core/annotations/masks.h"
#include "core/annotations/painting.h"
#include "core/annotations/run_lengths.h"
#include "core/base/random.h"
#include "core/imaging/pipeline.h"
#include "core/metrics/regions.h"
#include "core/metrics/segmentation.h"
#include "core/vision/dense/seen_boxes.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat1b blotchesOf(QSize size, int seed) {
    cv::Mat own;
    cv::resize(noise({2 + seed % 9, 2 + seed % 7}, seed), own, {size.width(), size.height()});
    cv::extractChannel(own, own, 0);
    return own > 60 + seed * 37 % 140;
}

class MaskGeometryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsDoWhatPixelsDo() {
        for (int seed = 0; seed < 150; ++seed) {
            Random random{static_cast<std::uint64_t>(seed)};
            const QSize size(1 + random.below(40), 1 + random.below(40));
            const cv::Mat1b first = blotchesOf(size, seed);
            const cv::Mat1b second = blotchesOf(size, seed + 500);
            const Mask a = maskOf(first);
            const Mask b = maskOf(second);
            QCOMPARE(areaOf(a), cv::countNonZero(first));
            QCOMPARE(sharedArea(a, b), cv::countNonZero(first & second));
            QVERIFY(united(a, b) == maskOf(cv::Mat1b(first | second)));
            QVERIFY(without(a, b) == maskOf(cv::Mat1b(first & ~second)));
            cv::Mat numbers;
            QCOMPARE(partsOf(a).size(), cv::connectedComponents(first, numbers) - 1);
            QVERIFY(maskFromJson(toJson(a)) == a);
            QVERIFY(maskFromRunLengths(runLengthsOf(a, size), size) == a);
            QVERIFY(!maskFromRunLengths(runLengthsOf(a, size), size + QSize(0, 1)));
            cv::Mat1b tripled(3 * size.height(), 3 * size.width(), uchar{0});
            paint(tripled, QRect({}, size), a, 255);
            QCOMPARE(cv::countNonZero(tripled), 9 * areaOf(a));
        }
    }

    void masksFollowThePixelsThroughAugmentation() {
        const cv::Mat1b inside = blotchesOf({120, 80}, 12);
        cv::Mat pixels;
        cv::cvtColor(inside, pixels, cv::COLOR_GRAY2RGB);
        const Pipeline pipeline({.size = 96, .resize = Resize::Pad}, {.crop = 0.4,
                                                                      .flipHorizontal = 0.5,
                                                                      .flipVertical = 0.5,
                                                                      .rotation = 180,
                                                                      .zoom = 0.3,
                                                                      .warp = 0.2});
        const Presized image = pipeline.presize({.pixels = pixels, .fullSize = {120, 80}});
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const auto [shown, transform] = pipeline.apply(image, {seed});
            const cv::Mat1i owners =
                ownersSeen({boxAround(maskOf(inside), 0)}, image.part, transform, {96, 96}, {96, 96});
            cv::extractChannel(shown, pixels, 0);
            QVERIFY(cv::countNonZero(owners == 0) > 500);
            QVERIFY(!cv::hasNonZero((owners == 0) & (pixels < 20)) &&
                    !cv::hasNonZero((owners != 0) & (pixels > 235)));
        }
    }

    void strokesTakePixelsAndJoinOnlyWhereTheyBegin() {
        using enum AnnotationKind;
        const QSize size(40, 30);
        QList<NamedBox> masks =
            painted({}, maskOfPolygon({{2, 2}, {12, 2}, {12, 12}, {2, 12}}, size), "cell", Instances);
        QCOMPARE(masks.first().area, QRectF(2, 2, 10, 10));
        masks = painted(masks, maskOf(QRect(10, 2, 10, 10)), "cell", Instances, QPoint(19, 5));
        QCOMPARE(masks.size(), 2);
        QCOMPARE(areaOf(masks.first().mask), 80);
        masks = painted(masks, maskOf(QRect(19, 2, 5, 1)), "cell", Instances, QPoint(19, 2));
        QCOMPARE(masks.size(), 2);
        QCOMPARE(areaOf(areaAt(masks, {0, 0}, size)), 1200 - 80 - 104);
        QCOMPARE(erased(masks, maskOf(QRect(0, 0, 10, 30))).size(), 1);
        QCOMPARE(painted(painted({}, maskOf(QRect(0, 0, 2, 2)), "sky", Masks), maskOf(QRect(9, 9, 2, 2)),
                         "sky", Masks)
                     .size(),
                 1);

        const Mask ring = maskOfStroke({{20, 5}, {30, 15}, {20, 25}, {10, 15}, {20, 5}}, 1, size);
        QCOMPARE_LT(areaOf(areaAt({boxAround(ring, "cell")}, {20, 15}, size)), 200); // the fill does not leak
    }

    void shapesAreMeasuredAsRegionpropsDoes() {
        const RegionShape bar = shapeOf(maskOf(QRect(3, 4, 10, 4)));
        QCOMPARE(bar.perimeter, 24);
        QCOMPARE(bar.convexArea, 40);
        QCOMPARE(bar.centroid, QPointF(7.5, 5.5));
        QCOMPARE(bar.majorAxis, 4 * std::sqrt(99 / 12.0));
        const RegionShape corners = shapeOf(united(maskOf(QRect(0, 0, 1, 1)), maskOf(QRect(4, 4, 1, 1))));
        QCOMPARE(corners.convexArea, 5);
        QCOMPARE(corners.parts, 2);
    }

    void unknownPixelsCountForNothing() {
        const auto rows = [](int label, int top, int height) {
            return boxAround(maskOf(QRect(0, top, 10, height)), label);
        };
        const OverlapTally pixels = pixelTallyOf(
            {.truth = {rows(0, 0, 4), rows(1, 4, 2)}, .found = {rows(0, 0, 5), rows(1, 5, 5)}}, {10, 10}, 3);
        QCOMPARE(pixels.meanIou(), (0.8 + 0.5) / 2);
        const BoxComparison objects{.truth = {rows(0, 0, 2), rows(0, 2, 2), rows(-1, 4, 2)},
                                    .found = {rows(0, 0, 2), rows(0, 4, 2), rows(0, 7, 2)}};
        QCOMPARE(matchTallyOf(knownObjectsIn(objects, {10, 10}), 0).meanIou(), 1 / 3.0);
        Job job;
        const OverlapTally perfect{.classes = {{.truths = 2, .found = 2, .shared = 2}}};
        QCOMPARE_LT(meanIouInterval({perfect, perfect}, job).first, 0.5);
    }
};

PUPIL_SUITE(MaskGeometryTest);

} // namespace

#include "mask_geometry_test.moc"
