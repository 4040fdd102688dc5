#include "core/tasks/detect/design.h"

#include "core/vision/image_settings.h"

namespace pupil {
namespace {

// In the input's pixels.
constexpr double enoughForStride8 = 20;
constexpr double leastForStride8 = 12;
constexpr double leastVisible = 10;
constexpr double tileSide = 384;
constexpr double leastWholeSide = 224;
constexpr double largestWholeSide = 512;
constexpr double largestPatchedSide = 392;

struct Sight {
    QSizeF input;
    double tileScale = 0; ///< The input's pixels for each of the image's, if it is cut into tiles.
    QString reason;
};

std::pair<const char*, QString> automaticBackboneFor(const Settings& settings, const ObjectFacts& objects) {
    constexpr double largeShare = 0.2;
    constexpr int manyClasses = 20;
    if (settings.training.weights != pretrainedWeights) {
        return {"resnet18", tr("It is the default with other weights than the pretrained ones.")};
    }
    if (objects.shares.typical >= largeShare && objects.shares.small >= largeShare / 3) {
        return {"dinov2-small", tr("The objects are large, and it knows best what belongs to one thing.")};
    }
    if (objects.classes >= manyClasses && objects.shares.typical >= largeShare / 4) {
        return {"dinov2-small",
                tr("There are many classes, and it tells them apart from the fewest examples.")};
    }
    return {"resnet18",
            tr("The objects are small beside their images, and its maps are fine and quick to make.")};
}

Sight sightOf(const DataFacts& facts, const Backbone& backbone, Preset preset) {
    const ObjectFacts& objects = facts.objects;
    const QSizeF shape = objects.isOneShape ? QSizeF(facts.typicalSize) / facts.typicalSide() : QSizeF(1, 1);
    const double enough = enoughForStride8 * (preset == Preset::Best ? 1.2 : 1);
    const double wanted = enough / objects.shares.small;
    const QString sizes = fill(tr("The small objects are %1 pixels across, and the typical %2."),
                               qRound(objects.pixels.small), qRound(objects.pixels.typical)) +
                          u' ';
    const QString whole = sizes + tr("The model sees each image whole, at a size that still shows them.");
    if (backbone.patch > 0) {
        return {.input = shape * std::clamp(wanted, leastWholeSide, largestPatchedSide), .reason = whole};
    }
    const double scale =
        std::min(2.0, enough / objects.pixels.small); // what stays tiny gets a finer heat map
    // In photos an object's size goes with its image's. Under a microscope it does not, and small things must
    // not be shrunk for lying in a large image.
    const bool keepsPixels = !objects.isOneSize && scale * objects.pixels.large <= tileSide / 2 &&
                             (objects.pixels.spread < objects.shares.spread || objects.pixels.small < enough);
    const double side = objects.isOneSize ? scale * facts.typicalSide() : wanted;
    const bool wouldVanish = objects.shares.typical * largestWholeSide < enough ||
                             (objects.isOneSize && objects.shares.small * largestWholeSide < leastVisible);
    const double fitting =
        std::min(scale, tileSide / 2 / objects.pixels.large); // two tiles share each object
    if (keepsPixels ||
        (side > largestWholeSide && wouldVanish && fitting * facts.typicalSide() > largestWholeSide)) {
        const double least = std::max(leastWholeSide, 2 * objects.pixels.large * fitting);
        const double typical = fitting * facts.typicalSide();
        const bool holdsTypical =
            typical <= largestWholeSide && typical >= least; // which then makes one tile
        const double tile = holdsTypical ? 32 * std::round(typical / 32)
                                         : std::clamp(typical, std::min(least, tileSide), tileSide);
        return {.input = {tile, tile},
                .tileScale = holdsTypical ? tile / facts.typicalSide() : fitting,
                .reason =
                    sizes + (keepsPixels ? tr("Their size does not go with their images', so all images are "
                                              "seen at one scale, in tiles where they are large.")
                                         : tr("They would vanish if an image were shrunk to fit, so it is "
                                              "seen in tiles."))};
    }
    const double least = std::min(leastWholeSide, 2.0 * facts.typicalSide());
    return {.input = shape * std::clamp(side, least, largestWholeSide), .reason = whole};
}

} // namespace

DenseEffort effortOf(const DetectorCard& card) {
    const Backbone& backbone = backboneNamed(card.backbone);
    const bool hasPatches = backbone.patch > 0;
    const double cells =
        card.framing.size * card.framing.rows() / std::pow(hasPatches ? backbone.patch : card.stride, 2);
    const double layers =
        (card.stride == 4 ? 0.7 : 1) + (hasPatches ? 1 : 0) + static_cast<double>(card.classes.size()) / 100;
    // Fine-tuning begins where Quick ends. A transformer's head gets a share of that budget anyway.
    const double maps = hasPatches ? 900 : 1500;
    const double head = hasPatches ? 1600 : 3400;
    return {.backbone = &backbone,
            .input = {card.framing.size, card.framing.rows()},
            .deepest = card.deepest,
            .headStep = 0.1 + cells * layers / 2300,
            .presets = {{{1500, 3400, 0, 0}, {maps, head, 12'000, 60}, {maps, head, 36'000, 200}}}};
}

DetectorDesign designFor(const Settings& settings, const DataFacts& facts, const Exposure& exposure) {
    const auto given = settings.part<ImageSettings>();
    const ObjectFacts& objects = facts.objects;
    const auto [usual, why] = automaticBackboneFor(settings, objects);
    const QString model = given.model == automaticModel ? usual : given.model;
    const Backbone& backbone = backboneNamed(model);
    const Sight sight = sightOf(facts, backbone, settings.training.preset);
    const auto rounded = [step = backbone.patch > 0 ? backbone.patch : 32](double length) {
        return step * std::max(ceilDivide(smallestTile, step), qRound(length / step));
    };

    const int width = given.size.value_or(
        rounded(given.tile ? std::min<double>(*given.tile, largestWholeSide) : sight.input.width()));
    const int height =
        given.height.value_or(given.size || given.tile ? width : rounded(sight.input.height()));
    const bool isTiled = given.tile || (!given.size && sight.tileScale > 0);
    Framing framing{
        .size = width, .resize = Resize::Pad, .height = height == width ? 0 : height, .exposure = exposure};
    const auto tiled = [&](int tile) {
        Framing own = framing;
        own.tile = std::clamp(tile, smallestTile, largestTile);
        own.overlap = std::clamp(qCeil(objects.pixels.large), own.tile / 16, own.tile / 2);
        return own;
    };
    const QSizeF typical = facts.typicalSize;
    const double wholeScale = std::min(width / typical.width(), height / typical.height());
    DetectorDesign design{.card = {.backbone = backbone.key}};
    DetectorCard& card = design.card;
    card.framing = isTiled ? tiled(given.tile ? *given.tile : qRound(width / sight.tileScale)) : framing;
    if (!isTiled && objects.isOneSize && backbone.patch == 0) {
        card.sameScale = tiled(qRound(width / wholeScale));
    }
    const double scale = isTiled ? 1.0 * width / card.framing.tile : wholeScale;
    const ObjectFacts::Sizes& sizes = isTiled ? objects.pixels : objects.shares;
    const double unit = scale * (isTiled ? 1 : facts.typicalSide());
    const double small = sizes.small * unit;
    card.reach = std::clamp(sizes.typical * unit / 2, 1.0, std::max(width, height) / 2.0);
    card.stride = 8;
    if (small < leastForStride8 && sizes.typical * unit < 2 * leastForStride8) {
        card.stride = 4;
    } else if (small >= 3 * enoughForStride8) {
        card.stride = 16;
    }
    card.deepest = sizes.large * unit > 160 || objects.classes > 10 ? 32 : 16;
    card.augmentation = settings.part<AugmentSettings>().augmentation.value_or(usualForObjects);
    if (isTiled) {
        const double step = card.framing.tile - card.framing.overlap;
        design.windowsPerImage =
            std::pow(std::max(1.0, (std::sqrt(objects.meanPixels) - card.framing.overlap) / step + 0.3), 2);
    }
    design.reasons = {
        {.setting = "model", .reason = why},
        {.setting = "size", .reason = sight.reason},
        {.setting = "height", .reason = tr("The input has the images' proportions.")},
        {.setting = "tile", .reason = tr("Tiles overlap by the size of a large object, and are merged.")}};
    return design;
}

} // namespace pupil
