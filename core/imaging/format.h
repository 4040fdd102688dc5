#pragma once

#include <QByteArray>
#include <QSize>

namespace pupil {

enum class Format { Unknown, Jpeg, Png, Bmp, Gif, WebP, Tiff, Heif };

inline constexpr int formatHeadLength = 32;

/// Tells the format from a file's first formatHeadLength bytes.
[[nodiscard]] Format formatOf(QByteArrayView head);

/// The size that the head of a PNG, BMP, GIF or WebP claims, to refuse a huge one before decoding it.
[[nodiscard]] QSize declaredSize(Format format, QByteArrayView head);

} // namespace pupil
