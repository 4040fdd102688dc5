#include "core/tasks/detect/flips.h"

#include "core/tasks/detect/network.h"
#include "core/vision/dense/windows.h"

namespace pupil {
namespace {

constexpr int mostCrops = 160;
constexpr int cropSide = 64;

struct Crops {
    std::vector<cv::Mat> pixels;
    std::vector<int> labels;
    std::vector<int> images;
};

/// From a few images, with the classes as even as they allow.
Crops cropsOf(const QList<BoxedExample>& examples, const DetectorCard& card, Job& job) {
    const Pipeline cutter({.size = cropSide});
    const qsizetype perClass = std::max<qsizetype>(4, mostCrops / card.classes.size());
    const qsizetype perImage = std::max<qsizetype>(1, perClass / examples.size());
    Crops crops;
    for (const int i : Random{0}.order(static_cast<int>(examples.size()))) {
        job.report(tr("Testing which flips suit the objects"));
        std::optional<Image> image;
        QHash<int, int> taken;
        for (const Box& box : examples[i].boxes) {
            const QRect area = box.area.toAlignedRect() & QRect({}, examples[i].size);
            if (box.isCrowd || std::min(area.width(), area.height()) < 4 ||
                crops.labels.size() >= mostCrops || std::ranges::count(crops.labels, box.label) >= perClass ||
                ++taken[box.label] > perImage) {
                continue;
            }
            image = image ? image : decodeImage(examples[i].file, 0, card.framing.exposure);
            if (image->fullSize == examples[i].size) {
                crops.pixels.push_back(cutter.render(cutter.presize(*image, area)));
                crops.labels.push_back(box.label);
                crops.images.push_back(i);
            }
        }
    }
    return crops;
}

} // namespace

QList<PlanChoice> chooseFlips(DetectorCard& card, const Dataset& dataset, Job& job) {
    const Crops crops = cropsOf(
        boxedExamples(dataset, card.classes, [](const Item& item) { return item.split == Split::Train; }),
        card, job);
    constexpr size_t fewest = 8;
    if (crops.labels.size() < fewest || crops.images.front() == crops.images.back()) {
        return {};
    }
    DetectionNetwork network(
        {.backbone = card.backbone, .classes = card.classes, .stride = 16, .deepest = 16});
    network.start(pretrainedWeights, 0, job);
    const at::NoGradGuard noGradients;
    const at::Tensor input = network.inputOf(crops.pixels);
    const auto featuresOf = [&](const at::Tensor& images) {
        job.yield();
        return network.mapsOf(images, {}).front().flatten(1);
    };
    const at::Tensor plain = featuresOf(input);
    const at::Tensor images = at::tensor(crops.images);
    const at::Tensor labels = at::tensor(crops.labels);

    QList<PlanChoice> choices;
    for (const bool isVertical : {false, true}) {
        const at::Tensor flipped = featuresOf(input.flip(isVertical ? 2 : 3));
        const at::Tensor centre = (plain + flipped).mean(0) / 2;
        // Of each crop, the likeness and the class of its nearest among the plain crops of other images.
        const auto nearestTo = [&](const at::Tensor& features) {
            const auto direction = [&](const at::Tensor& rows) {
                return (rows - centre) / (rows - centre).norm(2, 1, true).clamp_min(1e-9);
            };
            const auto [likeness, others] = direction(features)
                                                .mm(direction(plain).t())
                                                .masked_fill(images.unsqueeze(1) == images, -2)
                                                .max(1);
            return std::pair(likeness,
                             (labels.index_select(0, others) == labels).to(at::kFloat).mean().item<double>());
        };
        const auto [likeness, right] = nearestTo(plain);
        const auto [flippedLikeness, flippedRight] = nearestTo(flipped);
        const bool changesClass = flippedRight < right - 0.1;
        const bool hasWayUp =
            isVertical && (likeness > flippedLikeness).to(at::kFloat).mean().item<double>() > 0.68;
        const double chance = changesClass || hasWayUp ? 0 : 0.5;
        (isVertical ? card.augmentation.flipVertical : card.augmentation.flipHorizontal) = chance;
        const QString otherwise = hasWayUp ? tr("The objects have a usual way up.")
                                           : tr("Flipped objects look like others of their class.");
        choices.append(
            {.setting = isVertical ? "flip_vertical" : "flip_horizontal",
             .value = toText(chance),
             .reason = changesClass ? tr("Flipped objects look like those of another class.") : otherwise});
    }
    return choices;
}

} // namespace pupil
