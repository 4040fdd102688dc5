#pragma once

#include <QByteArray>
#include <QSize>

namespace pupil {

enum class Format { Unknown, Jpeg, Png, Bmp, Gif, WebP, Tiff, Heif, Netpbm, Jpeg2000, Dicom };

inline constexpr int formatHeadLength = 132;

/// Tells the format from a file's first formatHeadLength bytes.
[[nodiscard]] Format formatOf(QByteArrayView head);

/// The size that a PNG, BMP, GIF, WebP or Netpbm file claims, to refuse a huge one before decoding it.
[[nodiscard]] QSize declaredSize(Format format, QByteArrayView head);

} // namespace pupil
