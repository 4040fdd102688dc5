// Masks as runs, so that work on one grows with its outline and not with its image.
#pragma once

#include "core/annotations/annotation.h"

#include <QJsonArray>

#include <opencv2/core/mat.hpp>

#include <map>

namespace pupil {

/// Among instances, the class of the pixels that are known to show no object.
inline constexpr QLatin1StringView backgroundClass("background");
[[nodiscard]] bool isBackground(const QString& className);

[[nodiscard]] qint64 areaOf(const Mask& mask);
[[nodiscard]] QRect boundsOf(const Mask& mask);
[[nodiscard]] qint64 sharedArea(const Mask& a, const Mask& b);
[[nodiscard]] bool covers(const Mask& mask, QPoint pixel);
/// The width of a strip that has its area and its outline.
[[nodiscard]] double thicknessOf(const Mask& mask);

// These keep the first one's value.
[[nodiscard]] Mask united(const Mask& a, const Mask& b);
[[nodiscard]] Mask without(const Mask& a, const Mask& b);
[[nodiscard]] Mask within(const Mask& mask, const QRect& area);
[[nodiscard]] Mask unionOf(QList<Run> runs);         ///< Of runs in any order, which may overlap.
[[nodiscard]] QList<Mask> partsOf(const Mask& mask); ///< Pixels that meet at a corner are connected.

[[nodiscard]] Mask maskOf(const QRect& area);
[[nodiscard]] Mask maskOf(const cv::Mat1b& inside, QPoint origin = {});
[[nodiscard]] std::map<int, Mask> masksIn(const cv::Mat1i& numbers,
                                          QPoint origin = {}); ///< By their numbers.
/// The pixels whose middles lie inside.
[[nodiscard]] Mask maskOfPolygon(const QList<QPointF>& corners, QSize image);
[[nodiscard]] Mask maskOfStroke(const QList<QPointF>& points, int width, QSize image);

/// Onto whole numbers that show that part of the image at any scale. Each takes the pixel under its middle.
void paint(cv::Mat& numbers, const QRectF& part, const Mask& mask, int number);
/// Each pixel's position among the boxes, or -1.
[[nodiscard]] cv::Mat1i ownersIn(const QList<Box>& boxes, const QRectF& part, QSize size);

[[nodiscard]] Box boxAround(const Mask& mask, int label);
[[nodiscard]] NamedBox boxAround(const Mask& mask, const QString& name);
/// The pixels that none of the boxes' masks covers.
template <class Boxes>
[[nodiscard]] Mask unknownIn(const Boxes& boxes, QSize image) {
    QList<Run> known;
    for (const auto& box : boxes) {
        known += box.mask.runs;
    }
    return without(maskOf(QRect({}, image)), unionOf(known));
}

[[nodiscard]] QJsonValue toJson(const Mask& mask);       ///< Null if it is empty.
[[nodiscard]] Mask maskFromJson(const QJsonValue& json); ///< Throws an Error if it is damaged.

} // namespace pupil
