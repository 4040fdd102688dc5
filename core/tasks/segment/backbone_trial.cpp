#include "core/tasks/segment/backbone_trial.h"

#include "core/tasks/segment/pixel_head.h"
#include "core/vision/image_settings.h"

namespace pupil {

double pixelErrorWith(const QString& backbone, const QList<BoxedExample>& examples, qsizetype classCount,
                      const Exposure& exposure, Job& job) {
    constexpr int mostImages = 8;
    constexpr int side = 448;
    SegmentationNetwork network({.backbone = backbone, .classes = {""}, .deepest = 16});
    network.start(pretrainedWeights, 0, job);
    std::vector<PixelSamples> images;
    for (const int i : Random{0}.order(static_cast<int>(examples.size())) | std::views::take(mostImages)) {
        job.report(fill(tr("Testing %1"), network.backbone().title), std::ssize(images), mostImages);
        const BoxedExample& example = examples[i];
        images.push_back(samplesOf(pixelMapsOf(decodeImage(example.file, side, exposure), &network, side),
                                   example.boxes, example.size, 200));
    }
    const size_t folds = std::min<size_t>(images.size(), 4);
    at::Tensor wrong = at::zeros({classCount});
    at::Tensor all = at::zeros({classCount});
    for (size_t fold = 0; fold < folds; ++fold) {
        std::array<std::vector<PixelSamples>, 2> sides;
        for (size_t i = 0; i < images.size(); ++i) {
            sides.at(i % folds == fold ? 1 : 0).push_back(images[i]);
        }
        const PixelHead head(sides[0], classCount, job);
        for (const auto& [features, labels, filters] : sides[1]) {
            const at::Tensor isWrong = (head.logitsOf(features).argmax(1) != labels).to(at::kFloat);
            wrong.index_add_(0, labels, isWrong);
            all.index_add_(0, labels, at::ones_like(isWrong));
        }
    }
    return (wrong / all).nanmean().item<double>();
}

} // namespace pupil
