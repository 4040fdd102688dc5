#pragma once

#include "core/jobs/job.h"
#include "core/live/frame_source.h"

#include <QString>

#include <memory>

namespace pupil {

struct Frame {
    cv::Mat pixels;     ///< 8-bit RGB.
    qint64 number = 0;  ///< From 0.
    double seconds = 0; ///< Since the first: for a file, as it would be played.
};

/// Reads "1280x720", or nothing for a camera's own choice. Throws an Error otherwise.
[[nodiscard]] cv::Size parseResolution(const QString& text);

/// A camera or a video file. Use it on one thread.
class Video {
public:
    /// `source` is a file, or a camera's number from 0. Throws an Error if it gives no image.
    /// A camera takes its nearest to the `resolution`, and a file keeps its own.
    Video(const QString& source, cv::Size resolution, Job& job);

    [[nodiscard]] bool isCamera() const { return m_isCamera; }
    [[nodiscard]] const QString& warning() const { return m_warning; } ///< If it gives another resolution.
    /// Stands for this recording: a file's is the same each time, and a camera's is new.
    [[nodiscard]] quint64 clip() const { return m_clip; }

    /// None at a file's end. Throws an Error if a camera stops.
    [[nodiscard]] std::optional<Frame> next();

private:
    QString m_name;
    QString m_warning;
    bool m_isCamera = false;
    quint64 m_clip = 0;
    std::unique_ptr<FrameSource> m_source;
    cv::Mat m_first;
    qint64 m_count = 0;
    std::chrono::steady_clock::time_point m_began;
};

} // namespace pupil
