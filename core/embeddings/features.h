#pragma once

#include "core/dataset/dataset.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// What a pretrained backbone makes of some images. Copies share the numbers, which never change.
struct Features {
    cv::Mat vectors;              ///< One embedding of length 1 in each row.
    QList<float> lengths;         ///< By row: what the length was before it was made 1.
    QList<float> sharpness;       ///< By row.
    QHash<ContentHash, int> rows; ///< Files with the same bytes share a row.

    [[nodiscard]] int rowOf(const Item& item) const { return rows.value(item.hash, -1); } ///< -1 if none.
};

} // namespace pupil
