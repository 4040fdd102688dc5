#pragma once

// Values as bytes, between processes of the same build.

#include "core/jobs/job.h"

#include <QDataStream>

#include <opencv2/core/mat.hpp>

namespace pupil {

// For continuous matrices of floats.
QDataStream& operator<<(QDataStream& stream, const cv::Mat& matrix);
QDataStream& operator>>(QDataStream& stream, cv::Mat& matrix);

[[nodiscard]] QByteArray pack(const auto&... values) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    (stream << ... << values);
    return bytes;
}

void unpack(const QByteArray& bytes, auto&... values) {
    QDataStream stream(bytes);
    (stream >> ... >> values);
}

} // namespace pupil
