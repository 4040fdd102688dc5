#pragma once

#include "core/tasks/detect/network.h"

namespace pupil {

/// What a batch should give, and how far outputs are from that. The cells near an object's centre learn its
/// box by GIoU. They learn their score, by quality focal loss, as a Gaussian of their distance from the
/// centre times how well their box fits. Every object weighs the same, whatever its size.
class DetectionLoss {
public:
    /// For each window, its boxes in the input's pixels.
    DetectionLoss(const QList<QList<Box>>& batch, const DetectionNetwork& network);

    /// What those rows add to the batch's loss.
    [[nodiscard]] at::Tensor of(const at::Tensor& outputs, const Rows& rows) const;

private:
    const DetectionNetwork& m_network;
    at::Tensor m_cells; ///< For each window and cell: the corners, the label, the heat, and a weight.
    double m_objects = 0;
};

} // namespace pupil
