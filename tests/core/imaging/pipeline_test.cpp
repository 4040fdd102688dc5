#include "core/imaging/presized_cache.h"
#include "core/imaging/shrink.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QLineF>

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat input(const QString& file, const Framing& framing, const Augmentation& strengths = {},
              std::uint64_t seed = 0) {
    const Pipeline pipeline(framing, strengths);
    return pipeline.render(pipeline.presize(file), {seed});
}

double furthestFromGrey(const cv::Mat& pixels) {
    return cv::norm(pixels, cv::Mat(pixels.size(), CV_8UC3, cv::Scalar::all(127)), cv::NORM_INF);
}

/// The middle of all the light in an image, in a Transform's coordinates.
QPointF lightIn(const cv::Mat& pixels) {
    QPointF sum;
    double total = 0;
    for (int y = 0; y < pixels.rows; ++y) {
        for (int x = 0; x < pixels.cols; ++x) {
            const double light = *pixels.ptr(y, x);
            sum += light * QPointF(x + 0.5, y + 0.5);
            total += light;
        }
    }
    return sum / total;
}

class PipelineTest : public QObject {
    Q_OBJECT
    Folder m_folder;

private Q_SLOTS:
    void theCacheSpillsPastItsBudgetAndGivesUpOnAFullDisk() {
        const auto imageOf = [](int i) {
            return Presized{.pixels = noise({40, 25}, i), .part = {i, 0, 80, 50}};
        };
        const FullDisk disk(4 * 3000 + 10);
        PresizedCache cache(9, 2 * 3000 + 10);
        for (int i = 8; i >= 0; --i) {
            cache.keep(i, imageOf(i));
        }
        QString places;
        for (int i = 0; i < 9; ++i) {
            const Presized found = cache.find(i).value_or(Presized());
            if (found.pixels.empty()) {
                places += '-';
                continue;
            }
            places += cache.find(i).value_or(Presized()).pixels.data == found.pixels.data ? 'm' : 'd';
            QCOMPARE(meanDifference(found.pixels, imageOf(i).pixels), 0);
            QCOMPARE(found.part, QRect(i, 0, 80, 50));
        }
        QCOMPARE(places, "---ddddmm");
    }

    void onePixelStripesShrinkToEvenGrey() {
        cv::Mat pair(1, 2, CV_8UC3, cv::Scalar::all(0));
        pair.col(1) = cv::Scalar::all(255);
        const cv::Mat upright = cv::repeat(pair, 2000, 1000);
        for (const cv::Mat& stripes : {upright, cv::Mat(upright.t()), upright(cv::Rect(0, 0, 1999, 1333))}) {
            for (const char* name : {"stripes.png", "stripes.jpg"}) {
                // JPEG pads an odd width by repeating the last stripe, which darkens the last column.
                if (stripes.cols % 2 != 0 && QString(name).endsWith("jpg")) {
                    continue;
                }
                const QString file = m_folder.put(name, stripes);
                QCOMPARE_LE(furthestFromGrey(makeThumbnail(file, 160)), 3);
                for (const int size : {32, 224, 225, 600}) {
                    QCOMPARE_LE(furthestFromGrey(input(file, {.size = size})), 3);
                    QCOMPARE_LE(furthestFromGrey(input(file, {.size = size, .resize = Resize::Crop})), 12);
                }
                QCOMPARE_LE(furthestFromGrey(
                                input(file, {}, {.crop = 0.25, .rotation = 30, .zoom = 0.1, .warp = 0.2})),
                            3);
            }
        }
    }

    void resizeRules() {
        // Three times as wide as high: red, green and blue thirds.
        cv::Mat flag(60, 180, CV_8UC3, cv::Scalar(0, 255, 0));
        flag.colRange(0, 60) = cv::Scalar(255, 0, 0);
        flag.colRange(120, 180) = cv::Scalar(0, 0, 255);
        const QString file = m_folder.put("flag.png", flag);
        for (const int size : {30, 300}) {
            const auto at = [&](Resize resize, double x, double y) {
                return input(file, {.size = size, .resize = resize})
                    .at<cv::Vec3b>(cvRound(y * size), cvRound(x * size));
            };
            QCOMPARE(at(Resize::Squish, 0.1, 0.1), cv::Vec3b(255, 0, 0));
            QCOMPARE(at(Resize::Squish, 0.9, 0.9), cv::Vec3b(0, 0, 255));
            QCOMPARE(at(Resize::Crop, 0.1, 0.1), cv::Vec3b(0, 255, 0));
            QCOMPARE(at(Resize::Crop, 0.9, 0.9), cv::Vec3b(0, 255, 0));
            QCOMPARE(at(Resize::Pad, 0.1, 0.5), cv::Vec3b(255, 0, 0));
            QCOMPARE(at(Resize::Pad, 0.1, 0.25), cv::Vec3b(0, 0, 0));
        }
    }

    void withNoChangesAnImageOfTheRightSizePassesUntouched() {
        const cv::Mat image = noise({33, 33}, 1);
        QCOMPARE(meanDifference(input(m_folder.put("same.png", image), {.size = 33}, {}, 5), image), 0);
    }

    void aFlipIsAnExactMirrorAboutHalfTheTime() {
        const cv::Mat image = noise({16, 16}, 1);
        const QString file = m_folder.put("flip.png", image);
        cv::Mat mirrored;
        cv::flip(image, mirrored, 1);
        int flips = 0;
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            const cv::Mat output = input(file, {.size = 16}, {.flipHorizontal = 0.5}, seed);
            const bool flipped = meanDifference(output, mirrored) == 0;
            QVERIFY(flipped || meanDifference(output, image) == 0);
            flips += flipped ? 1 : 0;
        }
        QVERIFY(flips > 75 && flips < 125);
    }

    void aMarkLandsWhereTheTransformSays_data() {
        QTest::addColumn<Resize>("resize");
        QTest::addColumn<Augmentation>("strengths");
        const Augmentation all{.crop = 0.5,
                               .flipHorizontal = 0.5,
                               .flipVertical = 0.5,
                               .rotation = 180,
                               .zoom = 0.3,
                               .warp = 0.3};
        for (const auto& rule : resizeChoices) {
            QTest::addRow("%s, plain", rule.key) << rule.value << Augmentation();
            QTest::addRow("%s, all", rule.key) << rule.value << all;
            for (const AugmentationKnob& knob : augmentationKnobs) {
                Augmentation one;
                one.*knob.strength = all.*knob.strength;
                if (one.*knob.strength > 0) {
                    QTest::addRow("%s, %s", rule.key, knob.key) << rule.value << one;
                }
            }
        }
    }
    void aMarkLandsWhereTheTransformSays() {
        QFETCH(const Resize, resize);
        QFETCH(const Augmentation, strengths);
        Random random{5};
        int checked = 0;
        for (int trial = 0; trial < 60; ++trial) {
            const QSize size(300 + random.below(200), 300 + random.below(200));
            const Framing framing{.size = 96,
                                  .resize = resize,
                                  .height = trial % 2 == 0 ? 0 : 72,
                                  .region = trial % 3 == 0 ? QRectF() : QRectF(0.25, 0.1, 0.7, 0.8),
                                  .tile = trial % 3 == 2 ? 160 : 0};
            const QRect part =
                framing.tile > 0 ? framing.tilesIn(size).last() : regionIn(framing.region, size);
            const QRect mark(part.x() + qRound(part.width() * random.between(0.25, 0.7)),
                             part.y() + qRound(part.height() * random.between(0.25, 0.7)), 12, 12);
            cv::Mat pixels = cv::Mat::zeros(size.height(), size.width(), CV_8UC(trial % 5 == 0 ? 6 : 3));
            pixels({mark.x(), mark.y(), mark.width(), mark.height()}).reshape(1) = 255;

            const Pipeline pipeline(framing, strengths);
            const Random draws{random.next()};
            const auto [shown, transform] =
                pipeline.apply(pipeline.presize({.pixels = pixels, .fullSize = size}, part), draws);
            QCOMPARE(pipeline.transformOf(part, draws).matrix, transform.matrix);
            const QPointF middle = QRectF(mark).center();
            QCOMPARE_LT(QLineF(transform.inverted().map(transform.map(middle)), middle).length(), 1e-6);

            // Only around the box, as the mirrored border may show the mark again.
            const QRectF box = transform.map(QRectF(mark));
            const QRect around = box.toAlignedRect().adjusted(-3, -3, 3, 3);
            if (QRect(0, 0, shown.cols, shown.rows).contains(around)) {
                const QPointF found =
                    lightIn(shown({around.x(), around.y(), around.width(), around.height()})) +
                    around.topLeft();
                QCOMPARE_LT(QLineF(found, transform.map(middle)).length(), 0.25);
                QVERIFY(box.contains(found));
                ++checked;
            }
        }
        QCOMPARE_GT(checked, 30);
    }

    void theInputMapsBackToWhatItShows() {
        const auto shown = [](Resize resize) {
            return Pipeline({.size = 50, .resize = resize})
                .transformOf({10, 20, 300, 100})
                .inverted()
                .map(QRectF(0, 0, 50, 50))
                .toRect();
        };
        QCOMPARE(shown(Resize::Squish), QRect(10, 20, 300, 100));
        QCOMPARE(shown(Resize::Crop), QRect(110, 20, 100, 100));
        QCOMPARE(shown(Resize::Pad), QRect(10, -80, 300, 300));
    }

    void hueAndSaturationLeaveGreyAlone() {
        const cv::Mat grey(16, 16, CV_8UC3, cv::Scalar::all(90));
        QCOMPARE(
            meanDifference(input(m_folder.put("grey.png", grey), {.size = 16}, {.saturation = 1, .hue = 180}),
                           grey),
            0);
    }

    void eachKnobChangesTheImageAndRepeatsWithItsSeed() {
        const QString file = m_folder.put("knobs.png", noise({64, 64}, 3));
        const cv::Mat unchanged = input(file, {.size = 64});
        for (const AugmentationKnob& knob : augmentationKnobs) {
            Augmentation strengths;
            strengths.*knob.strength = knob.maximum;
            double largest = 0;
            for (std::uint64_t seed = 0; seed < 8; ++seed) {
                const cv::Mat output = input(file, {.size = 64}, strengths, seed);
                QCOMPARE(meanDifference(output, input(file, {.size = 64}, strengths, seed)), 0);
                largest = std::max(largest, meanDifference(output, unchanged));
            }
            QVERIFY2(largest > 3, knob.key);
        }
    }

    void anyShapeAndStrengthGivesASquareAndSparesTheSource() {
        Random random{11};
        for (const cv::Size shape :
             {cv::Size(1, 1), cv::Size(40'000, 3), cv::Size(2, 900), cv::Size(97, 61)}) {
            const QString file = m_folder.put("shape.png", noise(shape, 1));
            for (int trial = 0; trial < 15; ++trial) {
                Augmentation strengths;
                for (const AugmentationKnob& knob : augmentationKnobs) {
                    strengths.*knob.strength = random.chance(0.5) ? knob.maximum * random.unit() : 0;
                }
                const int size = 8 + random.below(60);
                const Pipeline pipeline({.size = size, .resize = resizeChoices.at(trial % 3).value},
                                        strengths);
                const Presized source = pipeline.presize(file);
                const cv::Mat before = source.pixels.clone();
                const cv::Mat output = pipeline.render(source, {random.next()});
                QCOMPARE(output.size(), cv::Size(size, size));
                QCOMPARE(output.type(), CV_8UC3);
                QCOMPARE(meanDifference(source.pixels, before), 0);
            }
        }
    }
};

PUPIL_SUITE(PipelineTest);

} // namespace

#include "pipeline_test.moc"
