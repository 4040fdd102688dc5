#include "core/live/video.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/dataset/scan.h"
#include "core/jobs/child.h"
#include "core/jobs/modules.h"
#include "core/platform/system.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <opencv2/core/utils/logger.hpp>

#include <thread>

namespace pupil {
namespace {

OpenFrames videoOpener() {
    const auto open =
        reinterpret_cast<OpenFrames>(moduleFunction("pupil-video", "pupilOpenFrames", tr("Video input")));
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    return open;
}

quint64 clipOfFile(const QString& path) {
    QFile file(path);
    openToRead(file);
    return hashOf(file.read(4 << 20) + QByteArray::number(file.size()));
}

} // namespace

cv::Size parseResolution(const QString& text) {
    static const QRegularExpression form(R"(^\s*([1-9]\d{1,3})\s*[xX\x{d7}*]\s*([1-9]\d{1,3})\s*$)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch() && !text.trimmed().isEmpty()) {
        throw Error(fill(tr("\"%1\" is not a resolution."), text),
                    tr("Give a width and a height in pixels, such as 1280x720."));
    }
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

Video::Video(const QString& source, cv::Size resolution, Job& job) : m_name(source) {
    const int camera = source.toInt(&m_isCamera);
    m_isCamera = m_isCamera && camera >= 0 && camera < 100 && !QFileInfo(source).isFile();
    if (m_isCamera) {
        m_name = fill(tr("Camera %1"), camera);
        m_clip = QRandomGenerator::global()->generate64();
        const auto open = [&] { m_source.reset(videoOpener()(nullptr, camera, resolution)); };
        open();
        if (!m_source && awaitsCameraPermission()) {
            for (const QDeadlineTimer patience(std::chrono::minutes(2));
                 awaitsCameraPermission() && !patience.hasExpired() && !job.isFinishingEarly();) {
                job.report(tr("Waiting for permission to use the camera"));
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
            }
            open();
        }
    } else if (QFileInfo(source).isFile()) {
        m_clip = clipOfFile(source);
        // An absolute path cannot be taken for an address.
        m_source.reset(videoOpener()(qUtf8Printable(QFileInfo(source).absoluteFilePath()), 0, {}));
    } else {
        throw Error(tr("There is no such video file."),
                    tr("Name a file, or a camera by its number, such as 0."), Error::Kind::Missing)
            .about(source);
    }
    m_first = m_source ? m_source->next() : cv::Mat();
    if (m_first.empty()) {
        throw(m_isCamera ? Error(tr("It gives no image."),
                                 tr("Check that it is connected, that Pupil may use it, and that no other "
                                    "program does."),
                                 Error::Kind::Missing)
                         : Error(tr("The file is not a video that Pupil can read."),
                                 tr("Save it as MP4 or AVI."), Error::Kind::Damaged))
            .about(m_name);
    }
    if (!resolution.empty() && m_first.size() != resolution) {
        m_warning = fill(tr("%1 gives %2 x %3 pixels, and not %4 x %5."), m_name, m_first.cols, m_first.rows,
                         resolution.width, resolution.height);
    }
    m_began = std::chrono::steady_clock::now();
}

std::optional<Frame> Video::next() {
    Frame frame{.pixels = m_count == 0 ? std::exchange(m_first, {}) : m_source->next(), .number = m_count++};
    if (frame.pixels.empty()) {
        if (m_isCamera) {
            throw Error(tr("It has stopped giving images."), tr("Check its cable, and start again."),
                        Error::Kind::Device)
                .about(m_name);
        }
        return {};
    }
    const double rate = m_source->framesPerSecond();
    frame.seconds = m_isCamera
                        ? std::chrono::duration<double>(std::chrono::steady_clock::now() - m_began).count()
                        : static_cast<double>(frame.number) / (rate >= 0.01 ? rate : 25);
    return frame;
}

} // namespace pupil
