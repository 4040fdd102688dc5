// What the module pupil-video offers. It is a module because OpenCV's video input brings dozens of libraries
// with it, which would slow every start.
#pragma once

#include <opencv2/core.hpp>

namespace pupil {

class FrameSource {
public:
    FrameSource() = default;
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    virtual ~FrameSource() = default;

    [[nodiscard]] virtual cv::Mat next() = 0;                 ///< In RGB. Empty after the last.
    [[nodiscard]] virtual double framesPerSecond() const = 0; ///< As it claims.
};

/// With no file, the camera of that number, at its nearest size to one that is not empty. Null if it cannot
/// be opened.
using OpenFrames = FrameSource* (*)(const char* file, int camera, cv::Size size);

} // namespace pupil
