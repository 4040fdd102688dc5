#pragma once

#include "core/device/page_pool.h"
#include "core/imaging/pipeline.h"
#include "core/metrics/detection.h"
#include "core/tasks/detect/network.h"
#include "core/vision/dense/object_model.h"

namespace pupil {

inline constexpr double offScale = 1.4; ///< Training changes the size of objects by less than this factor.

/// How far from a tile's inner edges the centres lie that it answers for.
[[nodiscard]] inline double marginOfTiles(const Framing& framing) {
    return 0.45 * std::min({framing.overlap, framing.tile / 2, framing.tileHeight() / 2});
}

/// The boxes in one window's decoded() outputs, in the pixels of its image. A tile leaves those near an inner
/// edge to its neighbour, which sees them whole.
[[nodiscard]] QList<Box> boxesFoundIn(const at::Tensor& decoded, const QRect& part, QSize image,
                                      const Framing& framing, double repeatIou);

/// For want of other images. A model is surer of those that it has learnt from than it will be of new ones.
[[nodiscard]] inline double thresholdFromLearnt(const QList<BoxComparison>& learnt) {
    return 0.9 * breakEvenOf(learnt);
}

class Finder : public ObjectFinder {
public:
    explicit Finder(std::shared_ptr<DetectionNetwork> network) : m_network(std::move(network)) {}

    [[nodiscard]] Image decode(const QString& file) const override;
    [[nodiscard]] Prediction find(const Image& image, Job& job) override; ///< All that score leastScore.
    [[nodiscard]] at::Tensor decodedOf(const cv::Mat& input);

private:
    [[nodiscard]] QList<Box> boxesIn(const Image& image, const Framing& framing, Job& job);

    std::shared_ptr<DetectionNetwork> m_network;
    KeepPages m_pages;
    PackedWeights m_packed;
};

} // namespace pupil
