#pragma once

#include "core/annotations/box_readers.h"

namespace pupil {

struct BoxedImage {
    QString name;
    QSize size;
    QList<Box> boxes;
};

enum class BoxScores { Omitted, Written };

[[nodiscard]] QByteArray vocText(const BoxedImage& image, const QStringList& classes);
[[nodiscard]] QByteArray yoloText(const BoxedImage& image); ///< The format has no crowds.
[[nodiscard]] QByteArray yoloDescriptionText(const YoloDescription& description);
/// Images and classes count from 1. `splits` is empty, or has the key of each image's.
[[nodiscard]] QByteArray cocoText(const QList<BoxedImage>& images, const QStringList& classes,
                                  BoxScores scores, const QStringList& splits = {});

} // namespace pupil
