#include "core/live/frame_source.h"

#include <QtGlobal>

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

namespace pupil {
namespace {

class OpenCvFrames : public FrameSource {
public:
    cv::Mat next() override {
        cv::Mat frame;
        if (capture.read(frame)) {
            cv::cvtColor(frame, frame, frame.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
        }
        return frame;
    }
    [[nodiscard]] double framesPerSecond() const override { return capture.get(cv::CAP_PROP_FPS); }

    cv::VideoCapture capture;
};

} // namespace
} // namespace pupil

extern "C" Q_DECL_EXPORT pupil::FrameSource* pupilOpenFrames(const char* file, int camera, cv::Size size) {
    auto frames = std::make_unique<pupil::OpenCvFrames>();
    if (file != nullptr) {
        frames->capture.open(file, cv::CAP_FFMPEG);
    } else if (frames->capture.open(camera)) {
        if (!size.empty()) {
            // Uncompressed, large frames come a few a second.
            frames->capture.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
            frames->capture.set(cv::CAP_PROP_FRAME_WIDTH, size.width);
            frames->capture.set(cv::CAP_PROP_FRAME_HEIGHT, size.height);
        }
        frames->capture.set(cv::CAP_PROP_BUFFERSIZE, 1); // or a slow model would answer for old frames
    }
    return frames->capture.isOpened() ? frames.release() : nullptr;
}
