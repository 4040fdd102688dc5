#pragma once

#include "core/tasks/segment/network.h"

namespace pupil {

/// Cross-entropy and Dice over the pixels that are known, and for objects the errors of their geometry.
class SegmentationLoss {
public:
    struct Truth {
        cv::Mat1i owners; ///< On the grid, as ownersIn() gives them.
        QList<Box> boxes;
        cv::Mat pixels; ///< The input, if the unknown pixels are to learn from its edges.
    };

    /// Twice as fine as the decoder's cells.
    [[nodiscard]] static QSize gridFor(const SegmenterCard& card, QSize input) {
        return input * 2 / card.stride;
    }

    SegmentationLoss(const std::vector<Truth>& batch, const SegmenterCard& card);
    /// The share of the batch's loss that those rows have.
    [[nodiscard]] at::Tensor of(const at::Tensor& outputs, const Rows& rows) const;

private:
    [[nodiscard]] at::Tensor edgeLoss(const at::Tensor& chances, const Rows& rows) const;

    at::Tensor m_pixels;   ///< On the grid, in units of each image's usual change. Undefined without any.
    at::Tensor m_classes;  ///< 1 for each known pixel's class.
    at::Tensor m_geometry; ///< The targets of the objects' outputs, and each pixel's weight. Undefined
                           ///< without objects.
};

} // namespace pupil
