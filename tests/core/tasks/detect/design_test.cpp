#include "core/base/random.h"
#include "core/imaging/pipeline.h"
#include "core/tasks/detect/design.h"
#include "core/tasks/detect/settings.h"
#include "core/vision/dense/object_facts.h"
#include "core/vision/dense/seen_boxes.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

/// `sideIn` gives the side of the objects in an image of a size.
DataFacts factsFor(const QList<QSize>& sizes, const std::function<double(QSize)>& sideIn) {
    Dataset dataset;
    dataset.classes.resize(1);
    for (int i = 0; i < 60; ++i) {
        const QSize size = sizes[i % sizes.size()];
        dataset.items.append(
            {.id = i, .size = size, .labels = {0}, .boxes = {{.area = {0, 0, sideIn(size), sideIn(size)}}}});
    }
    dataset.recount();
    return factsWithObjects(dataset);
}

QString designText(const DataFacts& facts) {
    const DetectorCard card = designFor({.task = detectKey}, facts).card;
    return fill("%1 %2x%3 tile %4 stride %5", card.backbone, card.framing.size, card.framing.rows(),
                card.framing.tile, card.stride);
}

class DesignTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theObjectsSizesDecideTheInput() {
        const auto pixels = [](double side) { return [side](QSize /*size*/) { return side; }; };
        const auto share = [](double part) {
            return [part](QSize size) { return part * std::max(size.width(), size.height()); };
        };
        QCOMPARE(designText(factsFor({{1280, 640}}, pixels(80))), "resnet18 320x160 tile 0 stride 8");
        QCOMPARE(designText(factsFor({{4000, 3000}}, pixels(40))), "resnet18 384x384 tile 768 stride 8");
        QCOMPARE(designText(factsFor({{256, 256}, {256, 256}, {1024, 700}}, pixels(10))),
                 "resnet18 512x512 tile 256 stride 8");
        QCOMPARE(designText(factsFor({{4000, 3000}, {600, 800}}, share(0.0625))),
                 "resnet18 320x320 tile 0 stride 8");
        VERIFY_CONTAINS(designText(factsFor({{4000, 3000}, {600, 800}}, share(0.5))),
                        "dinov2-small 224x224 tile 0");
    }

    void onlyQuickLeavesTheBackboneAlone() {
        const DataFacts facts = factsFor({{640, 480}}, [](QSize /*size*/) { return 40; });
        double work = 0;
        for (const Preset preset : {Preset::Quick, Preset::Balanced, Preset::Best}) {
            const Settings settings = withPreset({.task = detectKey}, preset);
            const DenseRecipe own = denseRecipe(settings, effortOf(designFor(settings, facts).card), 300);
            QVERIFY(own.recipe.phases.front().frozen);
            QCOMPARE(own.recipe.phases.back().frozen, preset == Preset::Quick);
            QVERIFY(own.work > 2 * std::exchange(work, own.work));
        }
    }

    void everyObjectLiesWholeInSomeTile() {
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            Random random{seed};
            const QSize image(1 + random.below(900), 1 + random.below(900));
            const int tile = 32 + random.below(200);
            const Framing framing{.size = 64, .tile = tile, .overlap = 1 + random.below(tile / 2)};
            const QSize size = QSize(framing.overlap, framing.overlap).boundedTo(image);
            const QRect object({random.below(image.width() - size.width() + 1),
                                random.below(image.height() - size.height() + 1)},
                               size);
            const QList<QRect> tiles = framing.tilesIn(image);
            QVERIFY(std::ranges::any_of(tiles, [&](const QRect& own) { return own.contains(object); }));
            QCOMPARE(tiles.last().size(), QSize(tile, tile));
        }
    }

    void boxesFollowTheirPixels() {
        cv::Mat pixels(120, 200, CV_8UC3, cv::Scalar::all(0));
        cv::ellipse(pixels, {{89.5, 54.5}, {40, 20}, 0}, cv::Scalar::all(255), cv::FILLED);
        Augmentation changes = usualForObjects;
        changes.rotation = 180;
        changes.flipVertical = 0.5;
        const Pipeline pipeline({.size = 160, .resize = Resize::Pad}, changes);
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const QRect part = seed % 2 == 0 ? QRect(0, 0, 200, 120) : QRect(10, -20, 160, 160);
            const auto [shown, transform] =
                pipeline.apply(pipeline.presize({.pixels = pixels, .fullSize = {200, 120}}, part), {seed});
            cv::Mat red;
            cv::extractChannel(shown, red, 0);
            const cv::Rect seen = cv::boundingRect(red > 100);
            const QRectF box =
                boxesSeen({{.area = {70, 45, 40, 20}}}, part, transform, {160, 160}).first().area;
            for (const double gap : {box.left() - seen.x, box.top() - seen.y, box.right() - seen.br().x,
                                     box.bottom() - seen.br().y}) {
                QVERIFY2(std::abs(gap) < 2.5, qPrintable(fill("seed %1: %2", seed, gap)));
            }
        }
    }
};

PUPIL_SUITE(DesignTest);

} // namespace

#include "design_test.moc"
