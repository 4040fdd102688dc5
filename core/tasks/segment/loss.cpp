#include "core/tasks/segment/loss.h"

#include "core/device/backend.h"
#include "core/task/matrices.h"

#include <ATen/Parallel.h>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

constexpr int64_t farthestNeighbour = 4; ///< In cells of the grid.
constexpr double edgeWeight = 0.4;

using Planes = at::TensorAccessor<float, 3>;

struct ObjectSums {
    double area = 0;
    cv::Point2d places;
    float radius = 0;
};

void markClasses(const SegmentationLoss::Truth& truth, const SegmenterCard& card, Planes classes) {
    std::vector<int> planes{-1};
    for (const Box& box : truth.boxes) {
        const bool isKnown =
            box.label < card.classes.size() && (!card.hasObjects || !box.isCrowd || box.label < 0);
        planes.push_back(isKnown ? box.label + (card.hasObjects ? 1 : 0) : -1);
    }
    for (int y = 0; y < truth.owners.rows; ++y) {
        for (int x = 0; x < truth.owners.cols; ++x) {
            if (const int plane = planes[truth.owners(y, x) + 1]; plane >= 0) {
                classes[plane][y][x] = 1;
            }
        }
    }
}

/// Each object's pixel's distance from the nearest of anything else. One that the input cuts off ends there.
cv::Mat1f depthsIn(const cv::Mat1i& owners) {
    cv::Mat1b inner(owners.size(), uchar{0});
    for (int y = 1; y + 1 < owners.rows; ++y) {
        for (int x = 1; x + 1 < owners.cols; ++x) {
            const int own = owners(y, x);
            inner(y, x) = own == owners(y - 1, x) && own == owners(y + 1, x) && own == owners(y, x - 1) &&
                                  own == owners(y, x + 1)
                              ? 1
                              : 0;
        }
    }
    cv::Mat1f depths;
    cv::distanceTransform(inner, depths, cv::DIST_L2, cv::DIST_MASK_5);
    return depths + 1;
}

/// `cell` is the grid's, in the input's pixels.
void markGeometry(const SegmentationLoss::Truth& truth, double cell, Planes geometry) {
    const cv::Mat1i& owners = truth.owners;
    const cv::Mat1f depths = depthsIn(owners);
    std::vector<ObjectSums> objects(truth.boxes.size());
    const auto forEachPixel = [&](const auto& take) {
        for (int y = 0; y < owners.rows; ++y) {
            for (int x = 0; x < owners.cols; ++x) {
                if (const int owner = owners(y, x); owner >= 0 && !truth.boxes[owner].isCrowd) {
                    take(objects[owner], y, x);
                }
            }
        }
    };
    forEachPixel([&](ObjectSums& sums, int y, int x) {
        sums = {.area = sums.area + 1,
                .places = sums.places + cv::Point2d(x, y),
                .radius = std::max(sums.radius, depths(y, x))};
    });
    const double units = cell / SegmentationNetwork::unit;
    forEachPixel([&](const ObjectSums& sums, int y, int x) {
        const cv::Point2f way = (sums.places / sums.area - cv::Point2d(x, y)) * units;
        geometry[0][y][x] = depths(y, x) / sums.radius;
        geometry[1][y][x] = std::asinh(way.x);
        geometry[2][y][x] = std::asinh(way.y);
        geometry[3][y][x] = std::log(sums.radius * static_cast<float>(units));
        geometry[4][y][x] = 1 / std::sqrt(static_cast<float>(sums.area)); // or large objects would decide
    });
}

} // namespace

SegmentationLoss::SegmentationLoss(const std::vector<Truth>& batch, const SegmenterCard& card) {
    const cv::Size grid = batch.front().owners.size();
    m_classes = at::zeros({std::ssize(batch), card.logits(), grid.height, grid.width});
    if (card.hasObjects) {
        m_geometry =
            at::zeros({std::ssize(batch), SegmentationNetwork::objectOutputs + 1, grid.height, grid.width});
    }
    if (!batch.front().pixels.empty()) {
        std::vector<cv::Mat> images;
        std::ranges::transform(batch, std::back_inserter(images), &Truth::pixels);
        m_pixels = at::avg_pool2d(enlarged(stackOf(images, at::kCPU).to(at::kFloat).permute({0, 3, 1, 2}),
                                           {grid.width, grid.height}),
                                  3, 1, 1, false, false);
        const at::Tensor steps =
            (m_pixels.slice(3, farthestNeighbour) - m_pixels.slice(3, 0, -farthestNeighbour))
                .square()
                .sum(1, true);
        m_pixels /= (steps.mean({2, 3}, true) + 1).sqrt();
    }
    at::parallel_for(0, std::ssize(batch), 1, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
            markClasses(batch[row], card, m_classes.accessor<float, 4>()[row]);
            if (card.hasObjects) {
                markGeometry(batch[row], card.stride / 2.0, m_geometry.accessor<float, 4>()[row]);
            }
        }
    });
}

/// Neighbours that look alike should have one class, which draws outlines onto the image's edges (Obukhov and
/// others, 2019).
at::Tensor SegmentationLoss::edgeLoss(const at::Tensor& chances, const Rows& rows) const {
    const at::Tensor pixels = sentTo(m_pixels.narrow(0, rows.first, rows.count), chances.device());
    at::Tensor loss = at::zeros({}, chances.options());
    for (const auto& [axis, gap] :
         {std::pair<int64_t, int64_t>(2, 1), {3, 1}, {2, farthestNeighbour}, {3, farthestNeighbour}}) {
        const at::Tensor likeness =
            (pixels.slice(axis, gap) - pixels.slice(axis, 0, -gap)).square().sum(1).neg().exp();
        loss = loss + (likeness * (1 - (chances.slice(axis, gap) * chances.slice(axis, 0, -gap)).sum(1)))
                          .mean({1, 2})
                          .sum();
    }
    return loss * edgeWeight / m_pixels.size(0);
}

at::Tensor SegmentationLoss::of(const at::Tensor& outputs, const Rows& rows) const {
    const auto ownOf = [&](const at::Tensor& all) {
        return sentTo(all.narrow(0, rows.first, rows.count), outputs.device());
    };
    const auto totalOf = [](const at::Tensor& all) { return std::max(1.0, all.sum().item<double>()); };
    const int64_t count = m_classes.size(1);
    const QSize grid(static_cast<int>(m_classes.size(3)), static_cast<int>(m_classes.size(2)));
    const at::Tensor classes = ownOf(m_classes);
    const at::Tensor logarithms = enlarged(outputs.slice(1, 0, count), grid).log_softmax(1);
    const at::Tensor chances = logarithms.exp() * classes.sum(1, true);
    // Dice gives a small class its due. It is taken over the classes that an image has.
    const at::Tensor areas = m_classes.sum({2, 3});
    const at::Tensor dice =
        (2 * (chances * classes).sum({2, 3}) + 1) / (chances.sum({2, 3}) + ownOf(areas) + 1);
    at::Tensor loss = -(logarithms * classes).sum() / totalOf(areas) +
                      ((1 - dice) * ownOf(areas > 0)).sum() / totalOf(areas > 0);
    if (m_pixels.defined()) {
        loss = loss + edgeLoss(logarithms.exp(), rows);
    }
    if (!m_geometry.defined()) {
        return loss;
    }
    const at::Tensor wanted = ownOf(m_geometry);
    const at::Tensor given = enlarged(outputs.slice(1, count), grid);
    const at::Tensor errors = 4 * (given.select(1, 0).sigmoid() - wanted.select(1, 0)).abs() +
                              (given.slice(1, 1) - wanted.slice(1, 1, 4)).abs().sum(1);
    return loss + 0.5 * (errors * wanted.select(1, 4)).sum() / totalOf(m_geometry.select(1, 4));
}

} // namespace pupil
