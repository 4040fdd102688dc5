// Heat maps as masks, and against the masks of defects.

#include "core/annotations/masks.h"
#include "core/labels/masks/mask_pairs.h"
#include "core/labels/masks/mask_values.h"
#include "core/metrics/segmentation.h"
#include "core/tasks/anomaly/task.h"
#include "core/vision/classifier.h"
#include "core/vision/dense/object_files.h"
#include "core/vision/review.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

constexpr Measure pixelRocArea{"pixel_roc_auc", QT_TR_NOOP("Area under the ROC curve of pixels")};
constexpr Measure defectIou{"pixel_iou", QT_TR_NOOP("IoU of the defects' masks")};
constexpr int levelSteps = 4096;

/// Over all of an image: 1 where a patch is as far from the normal ones as raises the alarm.
cv::Mat1f defectLevelsOf(const Image& image, const Classifier& model) {
    const Framing& framing = model.card().framing;
    const Views views = viewsOf(image, model.card(), Looks::One);
    cv::Mat1f levels(image.fullSize.height(), image.fullSize.width(), 0.0F);
    for (qsizetype i = 0; const cv::Mat& view : views.images) {
        const QRect part = views.tiles.value(i++, regionIn(framing.region, image.fullSize));
        cv::Mat own = model.heatOf(view, {});
        cv::GaussianBlur(own, own, {}, 0.7);
        const cv::Matx33d toMap =
            cv::Matx33d(1.0 * own.cols / view.cols, 0, -0.5, 0, 1.0 * own.rows / view.rows, -0.5, 0, 0, 1) *
            Pipeline(framing).transformOf(part).matrix *
            cv::Matx33d(1, 0, part.x() + 0.5, 0, 1, part.y() + 0.5, 0, 0, 1);
        cv::Mat placed;
        cv::warpAffine(own, placed, toMap.get_minor<2, 3>(0, 0), {part.width(), part.height()},
                       cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
        cv::Mat target = levels({part.x(), part.y(), part.width(), part.height()});
        cv::max(target, placed, target);
    }
    return levels;
}

/// Of an image that has raised the alarm. A strong flaw is measured at half its height, and a faint one at
/// its peak.
Mask defectMaskOf(const cv::Mat1f& levels) {
    double peak = 0;
    cv::minMaxLoc(levels, nullptr, &peak);
    return maskOf(cv::Mat1b(levels >= std::min(std::max(1.0, (peak + cv::mean(levels)[0]) / 2), 0.9 * peak)));
}

/// None if the file cannot be read or has another size.
std::optional<Mask> defectsInFile(const QString& file, QSize size) try {
    QList<MaskValue> usual;
    const MaskAreas own = areasInFile(file, usual);
    QList<Run> runs;
    for (const auto& [value, mask] : own.areas) {
        runs += value.number == 0 ? QList<Run>() : mask.runs;
    }
    return own.size == size ? std::optional(unionOf(runs)) : std::nullopt;
} catch (const Error&) {
    return {};
}

class PixelRanking {
public:
    void add(const cv::Mat1f& levels, const Mask& defects) {
        cv::Mat1b isDefect(levels.size(), uchar{0});
        paint(isDefect, QRectF(0, 0, levels.cols, levels.rows), defects, 1);
        for (auto kind = isDefect.begin(); const float level : levels) {
            ++m_counts.at(
                *kind++)[std::clamp(static_cast<int>(levelSteps * level / (1 + level)), 0, levelSteps - 1)];
        }
    }

    [[nodiscard]] double rocArea() const {
        double below = 0;
        double pairs = 0;
        for (int step = 0; step < levelSteps; ++step) {
            pairs += m_counts[1][step] * (below + m_counts[0][step] / 2);
            below += m_counts[0][step];
        }
        return pairs / std::max(1.0, below * std::reduce(m_counts[1].begin(), m_counts[1].end()));
    }

private:
    std::array<std::vector<double>, 2> m_counts{std::vector<double>(levelSteps),
                                                std::vector<double>(levelSteps)};
};

} // namespace

void AnomalyTask::addMasks(Evaluation& evaluation, const Review& review, const Classifier& model,
                           Job& job) const {
    const Dataset& dataset = review.dataset;
    QHash<int, QString> files;
    for (const auto& [file, image] : maskPairsOf(dataset.root, dataset.masks, dataset.items)) {
        files[image] = file;
    }
    const QList<Example> all = examples(dataset, review.card, review.split);
    const auto isOfDefect = [&](const Example& example) { return example.labels.contains(1); };
    if (std::ranges::none_of(all, [&](const Example& example) {
            return isOfDefect(example) && files.contains(dataset.items[example.item].id);
        })) {
        return;
    }
    PixelRanking ranking;
    OverlapTally::Class overlap;
    QStringList unfit;
    const QSet<int> counted(review.assessment.items.begin(), review.assessment.items.end());
    for (qsizetype done = 0; const Example& example : all) {
        job.report(tr("Comparing the heat maps with the masks"), done++, all.size());
        const Item& item = dataset.items[example.item];
        const std::optional<Mask> truth =
            isOfDefect(example) ? defectsInFile(files.value(item.id), item.size) : Mask();
        if (counted.contains(example.item) && truth) {
            const cv::Mat1f levels =
                defectLevelsOf(Pipeline(review.card.framing).decode(dataset.fileOf(item)), model);
            const Mask found =
                isOfDefect(example) != review.mistakes.contains(item.id) ? defectMaskOf(levels) : Mask();
            ranking.add(levels, *truth);
            overlap = {.truths = overlap.truths + areaOf(*truth),
                       .found = overlap.found + areaOf(found),
                       .shared = overlap.shared + sharedArea(*truth, found)};
        }
        unfit += QStringList(truth ? 0 : 1, item.path);
    }
    if (overlap.truths > 0) {
        evaluation.metrics.append({{pixelRocArea, ranking.rocArea()}, {defectIou, overlap.iou()}});
        evaluation.details.lines << fill(tr("Against the masks, the pixels have an area under the ROC curve "
                                            "of %1, and the defects' masks an IoU of %2."),
                                         percentText(ranking.rocArea()), percentText(overlap.iou()));
    }
    evaluation.details.warnings +=
        QStringList(unfit.isEmpty() ? 0 : 1, fill(tr("Defects whose pixels are not scored, as they have no "
                                                     "mask of their size: %1, such as \"%2\"."),
                                                  unfit.size(), unfit.value(0)));
}

void AnomalyTask::addMasks(Summary& summary, const Predictions& answers, const Classifier& model,
                           const PredictRequest& request, Job& job) const {
    Detections found;
    QJsonArray entries = summary.json["predictions"].toArray();
    for (const Prediction& answer : answers.answers) {
        const qsizetype position = found.answers.size();
        job.report(tr("Outlining the defects"), position, answers.answers.size());
        const Image image = Pipeline(model.card().framing).decode(answer.path);
        const Mask mask = answer.best() == 1 ? defectMaskOf(defectLevelsOf(image, model)) : Mask();
        found.answers.append({.path = answer.path,
                              .objects = mask.isEmpty() ? QList<Box>() : QList{boxAround(mask, 0)},
                              .size = image.fullSize});
        QJsonObject entry = entries[position].toObject();
        entry["area"] = areaOf(mask);
        entry["area_um2"] = image.depth.stack.pixelSize ? std::pow(*image.depth.stack.pixelSize, 2) *
                                                              static_cast<double>(areaOf(mask))
                                                        : QJsonValue();
        entries[position] = entry;
        summary.lines[position] += u'\t' + fill(tr("%1 pixels"), areaOf(mask));
    }
    summary.json["predictions"] = entries;
    writeObjectFiles(
        {.classes = {"anomaly"}, .exposure = model.card().framing.exposure, .values = {{.number = 255}}},
        true, found, {.paths = request.paths, .csv = request.masks + "/areas.csv", .masks = request.masks},
        job);
}

} // namespace pupil
