#include "core/tasks/segment/design.h"

#include "core/annotations/masks.h"
#include "core/tasks/segment/settings.h"
#include "core/vision/image_settings.h"

namespace pupil {
namespace {

constexpr int manyMaskedImages = 30;

// In the input's pixels.
constexpr double widestView = 512;
constexpr double maskTile = 256;
constexpr double widestPatchedView = 476;

/// The input's pixels for each of the image's, at which the small things still show.
double scaleFor(const DataFacts& facts, bool hasObjects) {
    const ObjectFacts::Sizes& sizes = facts.objects.pixels;
    const double needed = hasObjects ? std::min(2.0, std::max(8 / sizes.small, 18 / sizes.typical))
                                     : std::min(1.0, 5 / sizes.small);
    const double scale = std::max(needed, std::min(1.0, maskTile / facts.typicalSide()));
    return scale > 0.75 && scale < 1.3 ? 1 : scale; // resampling would only blur
}

/// Under a microscope a thing's size does not go with its image's, and any image is best seen at one scale.
bool keepsScale(const DataFacts& facts, bool hasObjects) {
    const ObjectFacts& objects = facts.objects;
    const bool areSmall = objects.shares.typical < (hasObjects ? 0.15 : 0.05);
    const bool cannotShrink = areSmall && scaleFor(facts, hasObjects) >= 1;
    return objects.isOneLength ? areSmall : cannotShrink || objects.pixels.spread < objects.shares.spread;
}

QSizeF maskInputFor(const DataFacts& facts, const Backbone& backbone, bool hasObjects, bool isTiled) {
    const ObjectFacts& objects = facts.objects;
    const double scale = scaleFor(facts, hasObjects);
    const double wanted = scale * facts.typicalSide();
    const QSizeF shape = objects.isOneShape ? QSizeF(facts.typicalSize) / facts.typicalSide() : QSizeF(1, 1);
    if (!isTiled) {
        const double least = std::min(2.0 * facts.typicalSide(), backbone.patch > 0 ? 336 : maskTile);
        return shape * std::clamp(wanted, least, backbone.patch > 0 ? widestPatchedView : widestView);
    }
    const double tile = std::clamp(hasObjects ? 2 * scale * objects.pixels.large : 0, maskTile, widestView);
    return wanted > widestView || !objects.isOneSize ? QSizeF(1, 1) * std::min(wanted, tile) : shape * wanted;
}

Framing maskFramingFor(const ImageSettings& given, const DataFacts& facts, const Backbone& backbone,
                       bool hasObjects) {
    const auto rounded = [step = backbone.patch > 0 ? backbone.patch : 32](double length) {
        return step * std::max(ceilDivide(smallestTile, step), qRound(length / step));
    };
    const double scale = scaleFor(facts, hasObjects);
    const bool isTiled =
        given.tile || (!given.size && backbone.patch == 0 &&
                       (keepsScale(facts, hasObjects) || scale * facts.typicalSide() > 2 * widestView));
    const QSizeF input = maskInputFor(facts, backbone, hasObjects, isTiled);
    const int width =
        given.size.value_or(rounded(given.tile ? std::min<double>(*given.tile, widestView) : input.width()));
    const int height = given.height.value_or(given.size || given.tile ? width : rounded(input.height()));
    Framing framing{.size = width, .resize = Resize::Pad, .height = height == width ? 0 : height};
    if (isTiled) {
        // Whole pixels of the image to a cell of the coarsest map, so that all windows can lie on one grid.
        const int cells = std::max(1, width / 32);
        framing.tile =
            std::clamp(given.tile.value_or(cells * qRound(width / scale / cells)), smallestTile, largestTile);
        framing.overlap = std::max(1, framing.tile / 16);
    }
    return framing;
}

/// For each class, where its pixels lie on average in each image, from -1 to 1.
QMap<int, QList<QPointF>> placesOfClasses(const Dataset& dataset) {
    QMap<int, QList<QPointF>> places;
    for (const Item& item : dataset.items) {
        QMap<int, std::pair<QPointF, double>> sums;
        for (const Box& box : item.isUsed() && item.split == Split::Train ? item.boxes : QList<Box>()) {
            auto& [sum, area] = sums[box.label];
            for (const Run& run : box.mask.runs) {
                sum += QPointF((2.0 * run.x + run.length) / item.size.width() - 1,
                               (2.0 * run.y + 1) / item.size.height() - 1) *
                       run.length;
                area += run.length;
            }
        }
        for (const auto& [label, own] : sums.asKeyValueRange()) {
            places[label] << own.first / own.second;
        }
    }
    return places;
}

} // namespace

SegmenterDesign segmenterDesignFor(const Settings& settings, const DataFacts& facts,
                                   const Exposure& exposure) {
    const auto given = settings.part<ImageSettings>();
    const ObjectFacts& objects = facts.objects;
    const bool hasObjects = settings.definition().annotated() == AnnotationKind::Instances;
    const bool isFree = given.model == automaticModel && settings.training.weights == pretrainedWeights;
    const bool areLarge = hasObjects && objects.shares.typical >= (objects.classes >= 20 ? 0.05 : 0.2);
    const QString usual = isFree && areLarge ? sceneBackbone : "resnet18";
    const Backbone& backbone = backboneNamed(given.model == automaticModel ? usual : given.model);
    const bool isSmallEnough = scaleFor(facts, hasObjects) * facts.typicalSide() <= 1.6 * widestView;
    SegmenterDesign design{.card = {.backbone = backbone.key,
                                    .hasObjects = hasObjects,
                                    .framing = maskFramingFor(given, facts, backbone, hasObjects)},
                           .mayTryScenes =
                               isFree && !hasObjects && !given.tile && (objects.areStrokes || isSmallEnough)};
    SegmenterCard& card = design.card;
    card.framing.exposure = exposure;
    card.framing.exposure.stretches = settings.part<SegmentSettings>().stretch.value_or(
        objects.areOneKindOnDark && facts.trainingCount < manyMaskedImages);
    const bool isTiled = card.framing.tile > 0;
    if (isTiled) {
        design.windowsPerImage =
            std::max(1.0, objects.meanPixels / card.framing.tile / card.framing.tileHeight());
    }
    const double used = 1.0 * card.framing.size / (isTiled ? card.framing.tile : facts.typicalSide());
    const bool areFine = used * objects.pixels.typical < (hasObjects ? 48 : 12);
    card.stride = areFine && backbone.patch == 0 ? 2 : 4;
    card.deepest = areFine && objects.classes < 4 ? 16 : 32;
    card.margin = std::clamp(hasObjects ? qCeil(0.7 * used * objects.pixels.large) : 0, 96, 256);
    card.threshold = hasObjects ? 0.35 : 0;
    card.augmentation = settings.part<AugmentSettings>().augmentation.value_or(usualForMasks);
    design.reasons = {
        {.setting = "model",
         .reason = backbone.patch > 0 ? tr("The objects are large or of many classes, and it knows best what "
                                           "belongs to one thing.")
                                      : tr("Its maps are fine and quick to make.")},
        {.setting = "size",
         .reason = isTiled
                       ? tr("Every image is seen at one scale, at which the small things still show.")
                       : tr("The model sees each image whole, at a size that still shows the small things.")},
        {.setting = "height", .reason = tr("The input has the images' proportions.")},
        {.setting = "tile",
         .reason = tr("Large images are seen in tiles, with a margin that hides the seams.")},
        {.setting = "stretch",
         .reason = tr("A few images with a dark ground cannot show how dim or bright the next will be, so "
                      "each one's contrast is stretched.")}};
    return design;
}

DenseEffort effortOf(const SegmenterCard& card, const DataFacts& facts) {
    const Backbone& backbone = backboneNamed(card.backbone);
    const double area = card.framing.size * card.framing.rows() / (224.0 * 224);
    const double outputs = (card.logits() + (card.hasObjects ? 5 : 0)) / (card.stride == 2 ? 50.0 : 200.0);
    const double decoder = (backbone.patch > 0 ? 0.35 : 0.45) + (card.stride == 2 ? 0.3 : 0);
    const double parting = card.hasObjects ? 4.5 : 1; // it takes far longer to learn than classes do
    const DenseBudget quick{1200, 2400, 0, 0};
    // A convolutional backbone would learn so few strokes by heart.
    const bool staysFrozen =
        facts.objects.areStrokes && facts.trainingCount < manyMaskedImages && backbone.patch == 0;
    return {.backbone = &backbone,
            .input = {card.framing.size, card.framing.rows()},
            .deepest = card.deepest,
            .headStep = 0.1 + area * (decoder + outputs),
            .presets = {{quick,
                         staysFrozen ? quick : DenseBudget{900, 1500, 7500 * parting, 250},
                         {1200, 2000, 35'000 * std::sqrt(parting), 600}}},
            .fewestSamples = 200,
            .headShowings = facts.objects.areStrokes ? 12.0 : 20.0};
}

QList<PlanChoice> chooseMaskFlips(SegmenterCard& card, const Dataset& dataset) {
    const QMap<int, QList<QPointF>> places = placesOfClasses(dataset);
    QList<PlanChoice> choices;
    for (const bool isVertical : {false, true}) {
        const bool isSided = std::ranges::any_of(places, [isVertical](const QList<QPointF>& own) {
            const auto along = own | std::views::transform([isVertical](QPointF place) {
                                   return isVertical ? place.y() : place.x();
                               });
            const auto before = std::ranges::count_if(along, [](double place) { return place < -0.1; });
            const auto after = std::ranges::count_if(along, [](double place) { return place > 0.1; });
            return own.size() >= 3 && 10 * std::max(before, after) >= 9 * own.size();
        });
        // Things in photos stand upright, wherever they are.
        const bool flips =
            !isSided && (!isVertical || (card.framing.tile > 0 && backboneNamed(card.backbone).patch == 0));
        (isVertical ? card.augmentation.flipVertical : card.augmentation.flipHorizontal) = flips ? 0.5 : 0;
        const QString otherwise =
            isSided ? tr("A class keeps to one side.") : tr("Large things mostly stand upright.");
        choices.append({.setting = isVertical ? "flip_vertical" : "flip_horizontal",
                        .value = flips ? "0.5" : "0",
                        .reason = flips ? tr("No class keeps to one side.") : otherwise});
    }
    return choices;
}

} // namespace pupil
