#pragma once

#include "core/live/video.h"
#include "core/vision/classifier.h"

namespace pupil {

struct FrameVerdict {
    Prediction prediction;
    double milliseconds = 0; ///< From the decoded frame to the answer.
};

/// Treats a frame as a prediction would treat a PNG of it. Use it on one thread.
class FrameJudge {
public:
    explicit FrameJudge(const Classifier& classifier) : m_card(classifier.card()), m_reader(classifier) {}
    [[nodiscard]] FrameVerdict judge(const Frame& frame) const;

private:
    ModelCard m_card;
    Classifier::Reader m_reader;
};

} // namespace pupil
