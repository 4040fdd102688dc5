#include "core/vision/dense/object_facts.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/imaging/sketch.h"
#include "core/task/image_task.h"

namespace pupil {
namespace {

double quantileOf(std::vector<double> values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// `items` all have an object. `unitOf` gives the length that their sizes are measured in.
ObjectFacts::Sizes sizesIn(const QList<Item>& items, const std::function<double(const Item&)>& unitOf) {
    std::map<int, std::vector<double>> byClass;
    std::vector<double> sides;
    std::vector<double> longer;
    std::vector<double> byImage;
    for (const Item& item : items) {
        const size_t first = sides.size();
        for (const Box& box : item.boxes) {
            byClass[box.label].push_back(sides.emplace_back(sideOf(box.area) / unitOf(item)));
            longer.push_back(std::max(box.area.width(), box.area.height()) / unitOf(item));
        }
        byImage.push_back(
            std::log(quantileOf({sides.begin() + static_cast<qsizetype>(first), sides.end()}, 0.5)));
    }
    ObjectFacts::Sizes sizes{.small = quantileOf(sides, 0.1),
                             .typical = quantileOf(sides, 0.5),
                             .large = quantileOf(longer, 0.98),
                             .spread = quantileOf(byImage, 0.9) - quantileOf(byImage, 0.1)};
    for (const std::vector<double>& own : byClass | std::views::values) {
        sizes.small = own.size() >= 3 ? std::min(sizes.small, quantileOf(own, 0.5)) : sizes.small;
    }
    return sizes;
}

/// Each class becomes a square of its thickness, but for the one that covers most, which is taken for the
/// ground.
void squareClasses(Item& item) {
    QMap<int, QList<Run>> runs;
    for (const Box& box : std::exchange(item.boxes, {})) {
        runs[box.label] += box.mask.runs;
    }
    for (const auto& [label, own] : runs.asKeyValueRange()) {
        const Mask mask = unionOf(own);
        const double side = thicknessOf(mask);
        item.boxes.append({.label = label, .area = {0, 0, side, side}, .mask = mask});
    }
    if (!item.boxes.isEmpty()) {
        item.boxes.erase(
            std::ranges::max_element(item.boxes, {}, [](const Box& box) { return areaOf(box.mask); }));
    }
}

bool isGreyImage(const Item& item) {
    const auto isNeutral = [](char level) { return std::abs(static_cast<uchar>(level) - 128) <= 1; };
    return item.sketch.size() == sketchBytes && std::ranges::all_of(item.sketch.last(2), isNeutral);
}

} // namespace

double repeatIouFor(const Dataset& dataset) {
    std::vector<double> nearest{0};
    for (const Item& item : dataset.items) {
        const QList<Box> boxes = item.isUsed() && item.split == Split::Train ? item.boxes : QList<Box>();
        const BoxIndex index(boxes);
        for (const Box& box : boxes) {
            double& most = nearest.emplace_back(0);
            for (const int i : index.touching(box.area)) {
                if (const Box& other = boxes[i];
                    &other != &box && other.label == box.label && !other.isCrowd && !box.isCrowd) {
                    most = std::max(most, iouOf(box.area, other.area));
                }
            }
        }
    }
    return std::clamp(std::round(100 * quantileOf(nearest, 0.99) + 5) / 100, 0.3, 0.6);
}

DataFacts factsWithObjects(const Dataset& dataset) {
    DataFacts facts = factsOf(dataset);
    QList<Item> items = dataset.items;
    items.removeIf([](const Item& item) { return !item.isUsed() || item.split != Split::Train; });
    const auto holdsForMost = [&](const auto& condition) {
        return 10 * std::ranges::count_if(items, condition) >= 9 * items.size();
    };
    const auto longerSide = [](const Item& item) {
        return 1.0 * std::max(item.size.width(), item.size.height());
    };
    ObjectFacts& objects = facts.objects;
    objects.isGrey = holdsForMost(isGreyImage);
    objects.isOneShape = holdsForMost([typical = QSizeF(facts.typicalSize)](const Item& item) {
        return std::abs(std::log(item.size.width() * typical.height() /
                                 (item.size.height() * typical.width()))) < 0.2;
    });
    objects.isOneSize = holdsForMost([&](const Item& item) { return item.size == facts.typicalSize; });
    objects.isOneLength = holdsForMost(
        [&](const Item& item) { return std::abs(std::log(longerSide(item) / facts.typicalSide())) < 0.3; });
    objects.areOneKindOnDark =
        dataset.classes.size() == 2 && std::ranges::any_of(items, hasDarkGround, &Item::sketch) &&
        std::ranges::all_of(items, [](const Item& item) { return item.labels.size() == 2; });
    if (constexpr qsizetype enough = 200; dataset.hasMasks()) {
        std::ranges::sort(items, {}, &Item::hash);
        items = items.mid(0, enough);
        objects.areStrokes = !items.isEmpty() && holdsForMost([](const Item& item) {
            return 2.0 * static_cast<double>(areaOf(unknownIn(item.boxes, item.size))) >
                   areaOf(QRectF({}, item.size));
        });
    }
    double pixels = 0;
    QSet<int> classes;
    for (Item& item : items) {
        pixels += areaOf(QRectF({}, item.size));
        if (dataset.annotated == AnnotationKind::Masks) {
            squareClasses(item);
        }
        item.boxes.removeIf([](const Box& box) { return box.isCrowd; });
        classes.unite({item.labels.begin(), item.labels.end()});
    }
    objects.classes = static_cast<int>(classes.size());
    objects.meanPixels = items.isEmpty() ? objects.meanPixels : pixels / static_cast<double>(items.size());
    items.removeIf([](const Item& item) { return item.boxes.isEmpty(); });
    if (!items.isEmpty()) {
        objects.pixels = sizesIn(items, [](const Item& /*item*/) { return 1.0; });
        objects.shares = sizesIn(items, longerSide);
    }
    return facts;
}

} // namespace pupil
