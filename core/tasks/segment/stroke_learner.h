#pragma once

#include "core/dataset/dataset.h"

#include <opencv2/core/mat.hpp>

#include <memory>
#include <mutex>

namespace pupil {

/// What strokes suggest for all of an image.
struct StrokeGuess {
    QList<Box> masks; ///< One for each class, in the pixels of `doubts`.
    cv::Mat1b doubts; ///< Over the whole image, from 0 where it is sure to 255 where two classes are equally
                      ///< likely.
};

/// Learns from an image's strokes, and those of a few others, as they are painted. It keeps what it has seen
/// of them. Any thread may use it.
class StrokeLearner {
public:
    StrokeLearner();
    ~StrokeLearner();

    /// Nothing until two classes are painted. Without the pretrained weights it makes do with filters.
    [[nodiscard]] StrokeGuess guess(const Dataset& dataset, int id, Job& job);

private:
    struct Memory;

    std::mutex m_mutex;
    std::unique_ptr<Memory> m_memory;
};

} // namespace pupil
