// Parting touching objects. Each pixel votes for its object's centroid, the most central pixels make the
// objects, and each other one goes to the object that is nearest to its vote.
#pragma once

#include <ATen/core/Tensor.h>
#include <opencv2/core/mat.hpp>

#include <vector>

namespace pupil {

struct PartedObjects {
    struct Object {
        cv::Point2f centre;
        float radius = 0;
        int label = 0;
        double score = 0;
    };
    std::vector<Object> objects;
    cv::Mat1i owners; ///< Each pixel's position among them, or -1. They reach a little past their edges.
    cv::Mat1f inside; ///< Above 0 where a pixel is more likely of some object than of the background.
};

/// `outputs` are a SegmentationNetwork's for one image, at its input's size and on the CPU.
[[nodiscard]] PartedObjects partObjects(const at::Tensor& outputs);

} // namespace pupil
