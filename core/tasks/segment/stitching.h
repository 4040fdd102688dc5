// From a network's outputs for windows to the masks of a whole image.
#pragma once

#include "core/imaging/pipeline.h"
#include "core/tasks/segment/card.h"

#include <ATen/core/Tensor.h>

namespace pupil {

struct MaskWindow {
    QRect part; ///< Of the image. It may reach past the right and the bottom.
    QRect core; ///< The pixels that it answers for. The rest gives them the context that hides the seams.
    Framing framing;

    [[nodiscard]] QSize input() const { return {framing.size, framing.rows()}; }
    [[nodiscard]] cv::Mat render(const Image& image) const;
};

/// How a model of tiles cuts any image, by the cells of its backbone's coarsest map.
struct WindowGrid {
    int grain = 0;   ///< The input's pixels along a cell.
    double cell = 0; ///< The image's.
    int margin = 0;  ///< The cells around a core.
    int core = 0;    ///< The most cells that a window answers for along a side.
};

[[nodiscard]] WindowGrid windowGridOf(const SegmenterCard& card);
/// Row by row. Throws an Error if there are too many.
[[nodiscard]] QList<MaskWindow> maskWindowsIn(QSize image, const SegmenterCard& card);

/// A mask for each class that occurs, or for each object with the surest first. `outputsOf` is asked for each
/// window once.
[[nodiscard]] QList<Box> stitchedMasks(QSize image, const SegmenterCard& card, Job& job,
                                       const std::function<at::Tensor(const MaskWindow&)>& outputsOf);

} // namespace pupil
