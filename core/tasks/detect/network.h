#pragma once

#include "core/tasks/detect/card.h"
#include "core/vision/dense/dense_network.h"

namespace pupil {

/// Its head gives each cell a box, and a score for each class.
class DetectionNetwork : public DenseNetwork {
public:
    static constexpr int64_t sides = 4; ///< The first of a cell's outputs. Its classes' logits follow.

    explicit DetectionNetwork(const DetectorCard& card);

    [[nodiscard]] const DetectorCard& card() const { return m_card; }
    [[nodiscard]] QSize cells() const;

    [[nodiscard]] at::Tensor outputsOf(const Maps& maps, const Pass& pass) override;
    /// From outputs to the corners of each cell's box, in the input's pixels.
    [[nodiscard]] at::Tensor cornersOf(const at::Tensor& outputs) const;
    /// From outputs to those corners, averaged with their neighbours' by how sure each is, and then the
    /// scores.
    [[nodiscard]] at::Tensor decoded(const at::Tensor& outputs) const;
    std::string describe(Graph& graph, const std::string& input) const override; ///< Up to decoded().

protected:
    void startHead() override;

private:
    [[nodiscard]] at::Tensor centres() const;

    DetectorCard m_card;
    LayerPointer m_output;
};

} // namespace pupil
