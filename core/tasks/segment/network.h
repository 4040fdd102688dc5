#pragma once

#include "core/tasks/segment/card.h"
#include "core/vision/dense/dense_network.h"

namespace pupil {

/// Its decoder joins the pyramid with the fine detail of all planes, and gives each cell the classes' logits.
/// For objects these follow: the logit of how central it lies, the way to its object's centroid, and that
/// object's inner radius.
class SegmentationNetwork : public DenseNetwork {
public:
    static constexpr int64_t objectOutputs = 4;
    /// In the input's pixels. A way is the inverse hyperbolic sine of its length in this unit, and a radius
    /// the logarithm.
    static constexpr double unit = 4;

    explicit SegmentationNetwork(const SegmenterCard& card);

    [[nodiscard]] const SegmenterCard& card() const { return m_card; }

    [[nodiscard]] at::Tensor
    inputOf(const std::vector<cv::Mat>& images) const override; ///< All planes, from 0 to 1.
    [[nodiscard]] Maps mapsOf(const at::Tensor& input, const Pass& pass) override; ///< The last is the input.
    [[nodiscard]] at::Tensor outputsOf(const Maps& maps, const Pass& pass) override;
    [[nodiscard]] std::string describeCells(Graph& graph, const std::string& input) const;
    std::string describe(Graph& graph,
                         const std::string& input) const override; ///< Enlarged to the input's size.

private:
    SegmenterCard m_card;
    std::shared_ptr<Sequence> m_detail = std::make_shared<Sequence>();
    LayerPointer m_narrowing;
    std::shared_ptr<Sequence> m_decoder = std::make_shared<Sequence>();
};

[[nodiscard]] at::Tensor enlarged(const at::Tensor& maps,
                                  QSize size); ///< Bilinearly, a plane after another in memory.

} // namespace pupil
