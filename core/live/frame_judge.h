#pragma once

#include "core/live/video.h"
#include "core/task/image_reader.h"
#include "core/task/predictor.h"

namespace pupil {

struct FrameVerdict {
    Prediction prediction;
    double milliseconds = 0; ///< From the decoded frame to the answer.
};

/// Treats a frame as a prediction would treat a PNG of it. Use it on one thread.
class FrameJudge {
public:
    explicit FrameJudge(const Predictor& model) : m_reader(model.imageReader()) {}
    [[nodiscard]] FrameVerdict judge(const Frame& frame) const;
    [[nodiscard]] QStringList classes() const { return m_reader->classes(); }

private:
    std::unique_ptr<ImageReader> m_reader;
};

} // namespace pupil
