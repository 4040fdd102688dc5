#include "core/tasks/segment/parting.h"

#include "core/task/matrices.h"
#include "core/tasks/segment/network.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

constexpr float leastCentrality = 0.2F;
constexpr float wayError = 0.25F; ///< As a share of its length.

struct Votes {
    cv::Mat1f centrality;
    cv::Mat1f across;
    cv::Mat1f down;
    cv::Mat1f radius;

    [[nodiscard]] cv::Point2f wayAt(cv::Point pixel) const { return {across(pixel), down(pixel)}; }
    [[nodiscard]] cv::Point voteAt(cv::Point pixel) const {
        const cv::Point2f place = cv::Point2f(pixel) + wayAt(pixel);
        return {std::clamp(cvRound(place.x), 0, across.cols - 1),
                std::clamp(cvRound(place.y), 0, across.rows - 1)};
    }
};

/// A long object has several peaks, which all vote for one place.
std::vector<PartedObjects::Object> seedsOf(const Votes& votes, const cv::Mat1f& inside) {
    cv::Mat1f highest;
    cv::dilate(votes.centrality, highest, cv::Mat());
    std::vector<cv::Point> peaks;
    cv::findNonZero((votes.centrality >= highest) & (votes.centrality >= leastCentrality) & (inside > 0),
                    peaks);
    std::ranges::stable_sort(peaks, std::greater(), [&](cv::Point peak) { return votes.centrality(peak); });
    std::vector<PartedObjects::Object> objects;
    cv::Mat1b isTaken(inside.size(), uchar{0});
    for (const cv::Point peak : peaks) {
        const cv::Point vote = votes.voteAt(peak);
        const cv::Point2f way = votes.wayAt(peak);
        const int doubt = cvRound(wayError * std::hypot(way.x, way.y));
        if (!cv::hasNonZero(isTaken(cv::Rect(vote.x - doubt, vote.y - doubt, 2 * doubt + 1, 2 * doubt + 1) &
                                    cv::Rect({}, isTaken.size())))) {
            objects.push_back(
                {.centre = vote, .radius = votes.radius(peak), .score = votes.centrality(peak)});
            cv::circle(isTaken, vote, std::max(2, cvRound(votes.radius(peak))), 1, cv::FILLED);
        }
    }
    return objects;
}

cv::Mat1i ownersOf(const Votes& votes, const cv::Mat1f& inside,
                   const std::vector<PartedObjects::Object>& objects) {
    cv::Mat1i owners(inside.size(), -1);
    if (objects.empty()) {
        return owners;
    }
    cv::Mat1b isElsewhere(inside.size(), uchar{1});
    for (const PartedObjects::Object& object : objects) {
        isElsewhere(cv::Point(object.centre)) = 0;
    }
    cv::Mat1f distances;
    cv::Mat1i cells;
    cv::distanceTransform(isElsewhere, distances, cells, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
    std::vector<int> ownerOfCell(objects.size() + 1);
    for (int i = 0; const PartedObjects::Object& object : objects) {
        ownerOfCell[cells(cv::Point(object.centre))] = i++;
    }
    constexpr float nearlyInside = -3;
    for (cv::Point pixel; pixel.y < owners.rows; ++pixel.y) {
        for (pixel.x = 0; pixel.x < owners.cols; ++pixel.x) {
            if (inside(pixel) > nearlyInside) {
                const cv::Point vote = votes.voteAt(pixel);
                const int owner = ownerOfCell[cells(vote)];
                const double reach =
                    1.5 * objects[owner].radius + 2 * wayError * cv::norm(votes.wayAt(pixel));
                owners(pixel) = distances(vote) <= reach ? owner : -1;
            }
        }
    }
    return owners;
}

} // namespace

PartedObjects partObjects(const at::Tensor& outputs) {
    const int64_t count = outputs.size(0) - SegmentationNetwork::objectOutputs;
    const at::Tensor ways =
        outputs.slice(0, count + 1, count + 3).clamp(-8, 8).sinh() * SegmentationNetwork::unit;
    const Votes votes{.centrality = toMatrix(outputs[count].sigmoid()),
                      .across = toMatrix(ways[0]),
                      .down = toMatrix(ways[1]),
                      .radius = toMatrix(outputs[count + 3].clamp_max(6).exp() * SegmentationNetwork::unit)};
    const at::Tensor inside = outputs.slice(0, 1, count).logsumexp(0) - outputs[0];
    PartedObjects parted{.inside = toMatrix(inside)};
    parted.objects = seedsOf(votes, parted.inside);
    parted.owners = ownersOf(votes, parted.inside, parted.objects);

    // Each object's class and score come from all of its pixels.
    const at::Tensor rows = at::from_blob(parted.owners.data, {inside.numel()}, at::kInt).to(at::kLong) + 1;
    const at::Tensor counted = (rows * (inside.flatten() > 0)).contiguous();
    const at::Tensor sums = at::zeros({count, std::ssize(parted.objects) + 1})
                                .index_add_(1, counted, outputs.slice(0, 0, count).softmax(0).flatten(1));
    const auto [shares, labels] = (sums.slice(0, 1) / sums.sum(0).clamp_min(1e-6)).max(0);
    for (int64_t row = 1; PartedObjects::Object& object : parted.objects) {
        object.label = static_cast<int>(labels.const_data_ptr<int64_t>()[row]);
        object.score *= shares.const_data_ptr<float>()[row++];
    }
    return parted;
}

} // namespace pupil
