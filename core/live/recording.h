#pragma once

#include "core/live/video.h"

#include <QTemporaryDir>

namespace pupil {

inline constexpr int recordingLimit = 100'000; ///< Frames that are kept of one clip.

/// Keeps frames of one clip as PNG files, in the cache folder, until a project has taken them in.
class Recording {
public:
    /// It keeps at most `perSecond` frames for each second of the clip.
    Recording(quint64 clip, const QString& className, double perSecond);

    void offer(const Frame& frame);
    [[nodiscard]] int count() const { return m_count; }
    [[nodiscard]] QString folder() const { return m_folder; } ///< It is named after the class.

private:
    quint64 m_clip;
    double m_perSecond;
    QTemporaryDir m_scratch;
    QString m_folder;
    qint64 m_lastSlot = -1;
    int m_count = 0;
};

} // namespace pupil
