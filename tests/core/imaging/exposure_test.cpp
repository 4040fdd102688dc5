#include "core/base/files.h"
#include "core/base/random.h"
#include "core/dataset/pixels.h"
#include "core/dataset/readiness.h"
#include "core/imaging/channels.h"
#include "core/imaging/presized_cache.h"
#include "core/imaging/shrink.h"
#include "core/vision/model_card.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat planeOf(const cv::Mat& pixels, int channel) {
    cv::Mat plane;
    cv::extractChannel(pixels, plane, channel);
    return plane;
}

cv::Mat greenOf(const cv::Mat& pixels) {
    return planeOf(pixels, 1);
}

class ExposureTest : public QObject {
    Q_OBJECT
    Folder m_files;

private Q_SLOTS:
    void anyLayoutOfTiffGivesThePickedPlaneExactly() {
        const QList<std::pair<int, int>> kinds{{CV_16U, 10}, {CV_16U, 12}, {CV_16U, 14}, {CV_16U, 0},
                                               {CV_16S, 0},  {CV_32S, 0},  {CV_32F, 0},  {CV_64F, 0}};
        Random random{1};
        for (int trial = 0; trial < 96; ++trial) {
            const int depth = kinds[trial % kinds.size()].first;
            const int bits = kinds[trial % kinds.size()].second;
            const cv::Size size(1 + random.below(50), 1 + random.below(50));
            std::vector<cv::Mat> planes(1 + random.below(6));
            std::ranges::generate(planes, [&] { return readings(size, depth, 500, 60, random.below(9999)); });
            const int picked = random.below(static_cast<int>(planes.size()));
            const StackLayout layout{.bits = bits,
                                     .asSamples = random.chance(0.5),
                                     .planar = random.chance(0.5),
                                     .tiled = random.chance(0.5),
                                     .bigEndian = random.chance(0.5)};
            const Image image = decodeImage(
                putStack(m_files, "stack.tif", planes, layout), 0,
                {.range = IntensityRange{.low = 20, .high = 1040}, .channels = {darkChannel, picked, 0}});
            cv::Mat wanted;
            planes[picked].convertTo(wanted, CV_32F, 0.25, -5);
            QVERIFY2(cv::norm(greenOf(image.pixels), wanted, cv::NORM_INF) < 1e-3, qPrintable(toText(trial)));
            QCOMPARE(cv::mean(image.pixels)[0], 0);
            QCOMPARE(image.depth.channels, planes.size());
            QCOMPARE(image.depth.bits, bits > 0 ? bits : 8 * planes[0].elemSize());
        }
    }

    void oneStepInSixteenBitsReachesTheNetworkAlsoFromTheDiskCache() {
        const Pipeline pipeline({.size = 16, .exposure = {.range = IntensityRange{.high = 65535}}});
        const auto input = [&](int value) {
            PresizedCache cache(1, 0);
            cache.keep(0, pipeline.presize(m_files.put(
                              "flat.png", encode(cv::Mat(70, 90, CV_16U, cv::Scalar(value)), ".png"))));
            return cv::mean(pipeline.render(cache.find(0).value_or(Presized())))[0];
        };
        QCOMPARE_LT(std::abs((input(30001) - input(30000)) * 257 - 1), 0.05);
    }

    void augmentedFloatsStayWithinTheScale() {
        const Pipeline pipeline({.size = 24, .exposure = {.range = IntensityRange{.high = 255}}},
                                {.brightness = 0.8, .contrast = 0.8, .noise = 0.3, .erasing = 1});
        const Presized image = pipeline.presize(m_files.put("eight.png", scene(1)));
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            QVERIFY(cv::checkRange(pipeline.render(image, {seed}), true, nullptr, 0, 255.001));
        }
    }

    void aTenBitPhotoIsTheSameImageWithFinerSteps() {
        SKIP_WITHOUT_REAL_DATA();
        Job job;
        const Dataset dataset = makeDataset(scanFolder(realData("formats/heic"), job), {}, job);
        const QString file = dataset.fileOf(
            std::ranges::max(dataset.items, {}, [](const Item& item) { return item.depth.bits; }));
        const cv::Mat fine = decodeImage(file, 0, dataset.exposure).pixels;
        QCOMPARE_LT(meanDifference(asBytes(fine), decodeImage(file).pixels), 2);
        cv::Mat rounded;
        asBytes(fine).convertTo(rounded, CV_32F);
        QCOMPARE_GT(cv::norm(fine, rounded, cv::NORM_INF), 0.2);
    }

    void valuesThatAreNoNumbersBecomeBlackAndSpoilNoRange() {
        const Folder folder;
        cv::Mat values = readings({40, 40}, CV_32F, -2e-4, 1e-5, 1);
        values.row(0) = std::numeric_limits<double>::quiet_NaN();
        values.row(1) = std::numeric_limits<double>::infinity();
        const QString file = putStack(folder, "a/1.tif", {values});
        const cv::Mat pixels = greenOf(decodeImage(file, 0, folder.dataset().exposure).pixels);
        QCOMPARE(pixels.at<float>(0, 0), 0);
        QCOMPARE(pixels.at<float>(1, 0), 255);
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(pixels.rowRange(2, 40), mean, deviation);
        QCOMPARE_GT(deviation[0], 15);
    }

    void oneRangeIsProposedForAllAndShowsTheirDifference() {
        const Folder folder;
        putDimAndBright(folder, 12);
        const Dataset dataset = folder.dataset();
        const auto shown = [&](const char* path) {
            return cv::mean(makeThumbnail(folder.filePath(path), 32, dataset.exposure))[0];
        };
        QCOMPARE_GT(shown("bright/12.png") - shown("dim/0.png"), 100);
        QCOMPARE_GT(shown("dim/0.png"), 20);
        QCOMPARE(pixelWarnings(dataset), QStringList());
        Job job;
        const Histogram histogram = histogramOf(dataset, job);
        const auto countAt = [&](double value) {
            return histogram.counts[qRound((value - histogram.extent.low) /
                                           (histogram.extent.high - histogram.extent.low) * 128)];
        };
        QCOMPARE_GT(std::min(countAt(300), countAt(600)), 100);
        QCOMPARE(countAt(450), 0);

        VERIFY_CONTAINS(pixelWarnings(folder.dataset({.exposure = {.range = parseRange("0:400")}})).value(0),
                        "mostly white: 12");
        folder.put("dim/eight.png", scene(1));
        VERIFY_CONTAINS(pixelWarnings(folder.dataset()).value(0), "only 8 bits");
    }

    void aDeepPhotoAmongOrdinaryOnesNeedsNoRange() {
        const Folder folder;
        folder.putRedAndBlue(3);
        cv::Mat deep;
        noise({30, 30}, 1).convertTo(deep, CV_16U, 257);
        folder.put("red/deep.png", encode(deep, ".png"));
        QCOMPARE(folder.dataset().exposure, Exposure());
    }

    void everyChannelIsReadInItsOwnRangeAndShowsInTheThumbnail() {
        for (const int count : {2, 3, 4, 7, 13, 60}) {
            const Folder folder;
            std::vector<cv::Mat> pages;
            for (int c = 0; c < count; ++c) {
                const double scale = std::pow(10, c % 7 - 3);
                pages.push_back(readings({12, 10}, CV_32F, (c % 2 == 0 ? -5 : 5) * scale, scale, c));
            }
            const QString file = putStack(folder, "a/1.tif", pages);
            const Exposure exposure = folder.dataset().exposure;
            QCOMPARE(pixelWarnings(folder.dataset()), QStringList());
            QCOMPARE(exposureFromJson(toJson(exposure)), exposure);
            const cv::Mat pixels = decodeImage(file, 0, exposure).pixels;
            QCOMPARE(pixels.channels(), std::clamp(count, 3, 48));
            const cv::Mat thumbnail = makeThumbnail(file, 6, exposure);
            const cv::Mat mix = mixOf(exposure);
            for (int c = 0; c < std::min(count, 48); ++c) {
                cv::Scalar mean;
                cv::Scalar deviation;
                cv::meanStdDev(planeOf(pixels, c), mean, deviation);
                QCOMPARE_GT(deviation[0], 15);
                QCOMPARE_GT(cv::sum(mix.col(c))[0], 0);
            }
            for (int c = count - 1; c >= 0; c -= 1 + count / 10) {
                std::vector<cv::Mat> changed = pages;
                changed[c] = pages[c] + 1e5;
                QCOMPARE_GT(
                    meanDifference(makeThumbnail(putStack(m_files, "changed.tif", changed), 6, exposure),
                                   thumbnail),
                    0.5);
            }
        }
    }

    void allChannelsAreAugmentedAlike() {
        const std::vector pages(8, readings({70, 50}, CV_8U, 100, 40, 1));
        const Pipeline pipeline({.size = 16, .exposure = {.channels = parseChannels("1-8")}},
                                augmentationPresets[1].value);
        const Presized image = pipeline.presize(putStack(m_files, "same.tif", pages));
        for (std::uint64_t seed = 0; seed < 5; ++seed) {
            const cv::Mat pixels = pipeline.render(image, {seed});
            for (int c = 1; c < 8; ++c) {
                QCOMPARE_LE(cv::norm(planeOf(pixels, c), planeOf(pixels, 0), cv::NORM_INF), 1);
            }
        }
    }

    void smallSpotsKeepTheirBrightnessAndHotPixelsWidenNothing() {
        const Folder folder;
        for (const int level : {3000, 6000}) {
            cv::Mat values = readings({300, 300}, CV_16U, 100, 10, level);
            values({200, 17, 2, 1}) = level;
            values({5, 5, 1, 1}) = 65535;
            putStack(folder, fill("a/%1.tif", level), {values});
        }
        const Exposure exposure = folder.dataset().exposure;
        const auto spotOf = [&](const char* path) {
            return greenOf(decodeImage(folder.filePath(path), 0, exposure).pixels).at<float>(17, 200);
        };
        QCOMPARE_GT(spotOf("a/6000.tif"), 200);
        QCOMPARE_LT(std::abs(spotOf("a/6000.tif") / spotOf("a/3000.tif") - 2), 0.01);
    }

    void aWeakChannelOfBytesIsStretchedUnlessItIsPickedToBeSeen() {
        const Folder folder;
        const cv::Mat weak = readings({20, 20}, CV_8U, 6, 2, 1);
        const QString file = putStack(folder, "a/1.tif", {readings({20, 20}, CV_8U, 128, 40, 2), weak});
        QCOMPARE_GT(cv::mean(decodeImage(file, 0, folder.dataset().exposure).pixels)[1], 80);
        const Exposure picked = folder.dataset({.exposure = {.channels = parseChannels("2")}}).exposure;
        QCOMPARE(cv::norm(greenOf(decodeImage(file, 0, picked).pixels), weak), 0);
    }

    void aStatedWindowIsTheRange() {
        Dataset dataset;
        dataset.items = {{.depth = {.bits = 16,
                                    .full = 65535,
                                    .channels = 1,
                                    .shown = 1,
                                    .spans = {{.low = -1000, .high = 900, .peak = 3000}},
                                    .stack = {.window = std::pair(-160.0, 239.0)}}}};
        QCOMPARE(rangesText(exposureFor(dataset)), "-160:239");
    }

    void aModelOfFormatSixStillReadsTheFirstPageInItsOneRange() {
        const QByteArray head =
            readFile(PUPIL_RELEASED_FILES "/36510a2/channels/model.safetensors.head", 1 << 20);
        const Exposure exposure =
            cardFromMetadata(QJsonDocument::fromJson(head.sliced(8))["__metadata__"].toObject())
                .framing.exposure;
        QCOMPARE(exposure, Exposure({.range = IntensityRange{.high = 65535}, .isLiteral = true}));
        const cv::Mat other(8, 8, CV_16U, cv::Scalar(9));
        const QString file = putStack(m_files, "five.tif",
                                      {cv::Mat(8, 8, CV_16U, cv::Scalar(25700)), other, other, other, other});
        QCOMPARE(cv::mean(decodeImage(file, 0, exposure).pixels), cv::Scalar(100, 100, 100));
    }

    void unusedChannelsAreNamedAndMissingOnesRefused() {
        const Folder folder;
        const cv::Mat same = readings({32, 32}, CV_8U, 100, 40, 0);
        for (int i = 1; i <= 6; ++i) {
            putStack(folder, fill("%1/%2.tif", i % 2, i),
                     {same, same, same, same, readings({32, 32}, CV_8U, 100, 40, i)});
        }
        QVERIFY(std::ranges::all_of(folder.dataset().items,
                                    [](const Item& item) { return item.copyGroup == 0; }));
        const DatasetRules rules{.exposure = {.channels = parseChannels("5,2")}};
        VERIFY_CONTAINS(checkReadiness(folder.dataset(rules)).warnings.join(u' '), "not used: 1, 3 to 4.");
        const QString lacking = putStack(folder, "0/short.tif", {same, same});
        const auto requireReady = [](const Dataset& dataset) {
            if (const std::optional<Error> obstacle = checkReadiness(dataset).obstacle) {
                throw Error(*obstacle);
            }
        };
        VERIFY_REFUSED(requireReady(folder.dataset()), Missing, "channel 5", "0/short.tif");
        DatasetRules uneven = rules;
        uneven.exposure.setRanges(parseRanges("0:1,0:2,0:3"));
        VERIFY_REFUSED(requireReady(folder.dataset(uneven)), Mismatch, "3 intensity ranges", "2 channels");
        VERIFY_REFUSED(decodeImage(lacking, 0, rules.exposure), Missing, "short.tif", "channel 5", "has 2");
    }

    void aStackThatIsCutOrGarbledIsRefusedOrRead() {
        const cv::Mat plane = readings({20, 20}, CV_16U, 500, 60, 1);
        const QByteArray whole =
            readFile(putStack(m_files, "whole.tif", {plane, plane, plane}, {.bits = 12}), 1 << 20);
        const auto survey = [&](const QByteArray& bytes) {
            return surveyImage(m_files.put("bad.tif", bytes), 0);
        };
        for (qsizetype length = 8; length < whole.size() - 40; length += 37) {
            VERIFY_REFUSED(survey(whole.left(length)), Damaged, "bad.tif");
        }
        int refused = 0;
        for (Random random{2}; [[maybe_unused]] const int trial : std::views::iota(0, 300)) {
            QByteArray bytes = whole;
            bytes[whole.size() - 1 - random.below(150)] = static_cast<char>(random.below(40));
            refused += errorOf([&] { survey(bytes); }).isEmpty() ? 0 : 1;
        }
        QCOMPARE_GT(refused, 10);
    }

    void rangesChannelsAndRegionsAreReadAsPeopleWriteThem() {
        QCOMPARE(parseRange(" -1,5 : 2e3"), IntensityRange({.low = -1.5, .high = 2000}));
        QCOMPARE(parseChannels("5"), QList({4, 4, 4}));
        QCOMPARE(channelsText(parseChannels("7, 1-3,7,7")), "7,1,2,3,7,7");
        QCOMPARE(parseRanges("0:200,-1:1.5"), parseRanges("0:200; -1:1,5"));
        QCOMPARE(channelsText(parseChannels("0, 2")), "0,2,0");
        QCOMPARE(regionIn(parseRegion("0.25, 0, 0.5, 1"), {200, 80}), QRect(50, 0, 100, 80));
        QCOMPARE(regionIn(parseRegion("10,20,30,40"), {200, 80}), QRect(10, 20, 30, 40));
        for (const char* text : {"5", "5:5", "9:1", "a:b", "0:inf", "nan:1", "1:2:3"}) {
            VERIFY_REFUSED(parseRange(text), Invalid, text, "100:4000");
        }
        for (const char* text : {"", "0", "-1", "4-2", "1-5000", "1,", "1.5", "red"}) {
            VERIFY_REFUSED(parseChannels(text), Invalid, text, "5,1,2");
        }
        for (const char* text :
             {"1,2,3", "0,0,0,1", "0.6,0,0.6,1", "0.5,0,20,20", "-1,0,5,5", "nan,0,1,1", "0,0,1e30,5"}) {
            VERIFY_REFUSED(parseRegion(text), Invalid, text, "100,50,640,480");
        }
        VERIFY_REFUSED(regionIn(parseRegion("150,0,60,40"), {200, 80}), Mismatch, "150,0,60,40", "200 x 80");
    }

    void aSmallThingLiesWholeInSomeTile() {
        Random random{3};
        for (int trial = 0; trial < 300; ++trial) {
            const QSize size(20 + random.below(1500), 20 + random.below(1500));
            const Framing framing{.size = 64, .tile = 64 + random.below(300)};
            const int side = std::min(framing.tile / 16, 20);
            const QRect thing(random.below(size.width() - side + 1), random.below(size.height() - side + 1),
                              side, side);
            const QList<QRect> tiles = framing.tilesIn(size);
            QVERIFY(std::ranges::any_of(tiles, [&](const QRect& tile) { return tile.contains(thing); }));
            QVERIFY(std::ranges::all_of(tiles,
                                        [&](const QRect& tile) { return QRect({}, size).contains(tile); }));
        }
        VERIFY_REFUSED(Framing{.tile = 32}.tilesIn({9000, 9000}), OverLimit, "1024");
    }

    void anOblongRegionIsSeenPixelForPixelAndTurnsWithoutStretching() {
        const cv::Mat whole = noise({200, 120}, 1);
        const Pipeline plain({.size = 96, .height = 24, .region = {40, 30, 96, 24}});
        QCOMPARE(meanDifference(plain.render(plain.presize(m_files.put("whole.png", whole))),
                                whole({40, 30, 96, 24})),
                 0);

        cv::Mat square = cv::Mat::zeros(60, 180, CV_8UC3);
        square({80, 20, 20, 20}) = cv::Scalar::all(255);
        const Pipeline turning({.size = 180, .height = 60}, {.rotation = 180});
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            const cv::Mat turned = greenOf(
                turning.render(turning.presize(m_files.put("square.png", square)), {seed}))({60, 10, 60, 40});
            const auto extent = [&](int axis) {
                cv::Mat line;
                cv::reduce(turned, line, axis, cv::REDUCE_MAX);
                return cv::countNonZero(line > 128);
            };
            QCOMPARE_LE(std::abs(extent(0) - extent(1)), 2);
        }
    }
};

PUPIL_SUITE(ExposureTest);

} // namespace

#include "exposure_test.moc"
