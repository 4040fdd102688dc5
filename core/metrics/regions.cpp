#include "core/metrics/regions.h"

#include "core/annotations/masks.h"

#include <numbers>

namespace pupil {
namespace {

/// After Benkrid and Crookes (2000): each outermost pixel counts by how the outermost ones beside it lie.
double perimeterOf(const Mask& mask) {
    const QRect area = boundsOf(mask).adjusted(-1, -1, 1, 1);
    cv::Mat1b inside(area.height(), area.width(), uchar{0});
    paint(inside, area, mask, 1);
    const auto edgeAt = [&](int y, int x) {
        return inside(y, x) == 1 &&
                       inside(y - 1, x) + inside(y + 1, x) + inside(y, x - 1) + inside(y, x + 1) < 4
                   ? 1
                   : 0;
    };
    double length = 0;
    for (const Run& run : mask.runs) {
        for (int y = run.y - area.y(), x = run.x - area.x(); x < run.end() - area.x(); ++x) {
            if (edgeAt(y, x) == 0) {
                continue;
            }
            const int beside = edgeAt(y - 1, x) + edgeAt(y + 1, x) + edgeAt(y, x - 1) + edgeAt(y, x + 1);
            const int across =
                edgeAt(y - 1, x - 1) + edgeAt(y - 1, x + 1) + edgeAt(y + 1, x - 1) + edgeAt(y + 1, x + 1);
            if ((beside == 2 || beside == 3) && across <= 2) {
                length += 1;
            } else if ((beside == 0 && across == 2) || (beside == 1 && across == 3)) {
                length += std::numbers::sqrt2;
            } else if (beside == 1 && across > 0 && across < 3) {
                length += (1 + std::numbers::sqrt2) / 2;
            }
        }
    }
    return length;
}

/// How many pixels have their middles at or past the left side of the convex hull, if each row ended at 0.
/// The hull goes around the middles of the pixels' sides. `side` is -1 for a mirror image.
qint64 pixelsPastHull(const Mask& mask, qint64 side) {
    std::map<qint64, qint64> leftmost; // in half pixels
    for (const Run& run : mask.runs) {
        const qint64 x = 2 * side * (side > 0 ? run.x : run.end() - 1);
        for (const qint64 step : {-1, 0, 1}) {
            const qint64 own = step == 0 ? x - 1 : x;
            qint64& least = leftmost.try_emplace(2 * qint64{run.y} + step, own).first->second;
            least = std::min(least, own);
        }
    }
    std::vector<std::pair<qint64, qint64>> hull;
    for (const auto& [y, x] : leftmost) {
        while (hull.size() > 1) {
            const auto [firstY, firstX] = hull[hull.size() - 2];
            if ((hull.back().second - firstX) * (y - firstY) < (x - firstX) * (hull.back().first - firstY)) {
                break;
            }
            hull.pop_back();
        }
        hull.emplace_back(y, x);
    }
    qint64 count = 0;
    auto next = hull.begin();
    for (qint64 y = 2 * qint64{mask.runs.first().y}; y <= 2 * qint64{mask.runs.last().y}; y += 2) {
        next = std::find_if(next, hull.end(), [y](const auto& corner) { return corner.first >= y; });
        const auto [firstY, firstX] = *std::prev(next);
        const qint64 height = next->first - firstY;
        const qint64 place = firstX * height + (next->second - firstX) * (y - firstY);
        count -= static_cast<qint64>(std::ceil(static_cast<double>(place) / static_cast<double>(2 * height)));
    }
    return count;
}

} // namespace

double RegionShape::equivalentDiameter() const {
    return std::sqrt(4 * area / std::numbers::pi);
}

double RegionShape::eccentricity() const {
    return majorAxis > 0 ? std::sqrt(1 - std::pow(minorAxis / majorAxis, 2)) : 0;
}

RegionShape shapeOf(const Mask& mask) {
    RegionShape shape{.area = static_cast<double>(areaOf(mask)),
                      .perimeter = perimeterOf(mask),
                      .convexArea = static_cast<double>(pixelsPastHull(mask, 1) + pixelsPastHull(mask, -1) +
                                                        boundsOf(mask).height()),
                      .parts = partsOf(mask).size()};
    const auto middleOf = [](const Run& run) { return QPointF(run.x + (run.length - 1) / 2.0, run.y); };
    for (const Run& run : mask.runs) {
        shape.centroid += middleOf(run) * run.length;
    }
    shape.centroid /= shape.area;
    double across = 0;
    double down = 0;
    double mixed = 0;
    for (const Run& run : mask.runs) {
        const QPointF offset = middleOf(run) - shape.centroid;
        const double share = run.length / shape.area;
        across += share * (offset.x() * offset.x() + (std::pow(run.length, 2) - 1) / 12);
        down += share * offset.y() * offset.y();
        mixed += share * offset.x() * offset.y();
    }
    const double gap = std::hypot((across - down) / 2, mixed);
    shape.majorAxis = 4 * std::sqrt((across + down) / 2 + gap);
    shape.minorAxis = 4 * std::sqrt(std::max(0.0, (across + down) / 2 - gap));
    return shape;
}

Intensity intensityIn(const Mask& mask, QSize image, const cv::Mat& values) {
    Intensity own{.lowest = qInf(), .highest = -qInf()};
    const bool isWhole = values.cols == image.width();
    for (const Run& run : mask.runs) {
        const auto* row = values.ptr<float>(static_cast<int>(qint64{run.y} * values.rows / image.height()));
        for (qint64 x = run.x; x < run.end(); ++x) {
            const double value = row[isWhole ? x : x * values.cols / image.width()];
            own = {.mean = own.mean + value,
                   .lowest = std::min(own.lowest, value),
                   .highest = std::max(own.highest, value)};
        }
    }
    own.mean /= static_cast<double>(areaOf(mask));
    return own;
}

} // namespace pupil
