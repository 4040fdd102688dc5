#include "core/live/frame_judge.h"

#include <QElapsedTimer>

namespace pupil {

FrameVerdict FrameJudge::judge(const Frame& frame) const {
    QElapsedTimer timer;
    timer.start();
    const Prediction prediction = m_reader->read(frame.pixels);
    return {.prediction = prediction, .milliseconds = static_cast<double>(timer.nsecsElapsed()) * 1e-6};
}

} // namespace pupil
