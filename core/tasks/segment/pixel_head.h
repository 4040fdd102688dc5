// A classifier of single pixels, which is fitted in a fraction of a second.
#pragma once

#include "core/imaging/decode.h"
#include "core/tasks/segment/network.h"

namespace pupil {

/// A frozen backbone's maps of a whole image, and last its planes through a bank of filters. Each has the
/// axes channels, rows and columns.
using PixelMaps = std::vector<at::Tensor>;

/// At no more than `side` pixels along the longer side. With no network, only the filters.
[[nodiscard]] PixelMaps pixelMapsOf(const Image& image, DenseNetwork* network, int side);

struct PixelSamples {
    at::Tensor features; ///< A row for each.
    at::Tensor labels;
    int64_t filters = 0; ///< So many of the last features.
};

/// Up to so many pixels of each class.
[[nodiscard]] PixelSamples samplesOf(const PixelMaps& maps, const QList<Box>& masks, QSize image,
                                     int perClass);

/// One hidden layer. All classes weigh about alike. It learns from the filters first, and from the maps what
/// those leave unexplained: maps are blurred, and strokes that keep away from edges would let them draw a
/// halo.
class PixelHead {
public:
    PixelHead(const std::vector<PixelSamples>& images, qsizetype classCount, Job& job);

    [[nodiscard]] at::Tensor logitsOf(const at::Tensor& features) const; ///< A row for each row.
    [[nodiscard]] at::Tensor
    logitsOf(const PixelMaps& maps) const; ///< A plane for each class, at the filters' size.

private:
    at::Tensor m_first; ///< With the features' standardisation worked in.
    at::Tensor m_firstBias;
    at::Tensor m_second;
    at::Tensor m_secondBias;
};

} // namespace pupil
