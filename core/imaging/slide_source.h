// What the module pupil-slides offers. It is a module because OpenSlide and its libraries would slow every
// start.
#pragma once

#include <QList>
#include <QRect>
#include <QString>

#include <opencv2/core.hpp>

namespace pupil {

class SlideSource {
public:
    SlideSource() = default;
    SlideSource(const SlideSource&) = delete;
    SlideSource& operator=(const SlideSource&) = delete;
    virtual ~SlideSource() = default;

    /// 8-bit RGB, with the slide's background where nothing was scanned. Empty after a problem.
    [[nodiscard]] virtual cv::Mat read(int level, const QRect& area) = 0;
    [[nodiscard]] virtual QString problem() const = 0;

    QList<QSize> levels;
    double pixelSize = 0; ///< In micrometres, if it is known.
    QByteArray profile;
};

/// Null if the file is no slide.
using OpenSlideSource = SlideSource* (*)(const char* file);

} // namespace pupil
