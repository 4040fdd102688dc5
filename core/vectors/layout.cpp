// As in UMAP (McInnes, Healy and Melville, 2018): starting from the two main directions of the vectors,
// each point is drawn toward its nearest neighbours and pushed from random others, with ever smaller steps.

#include "core/vectors/layout.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/vectors/matrix.h"
#include "core/vectors/neighbours.h"

namespace pupil {
namespace {

constexpr int neighbourCount = 12;
constexpr int layoutRounds = 200;
constexpr int pushesPerPull = 5;

/// Fits the points into a square from the origin, keeping their shape.
QList<QPointF> fitted(QList<QPointF> points, double side) {
    const auto [left, right] = std::ranges::minmax(points, {}, &QPointF::x);
    const auto [bottom, top] = std::ranges::minmax(points, {}, &QPointF::y);
    const double extent = std::max({right.x() - left.x(), top.y() - bottom.y(), 1e-9});
    const QPointF middle((left.x() + right.x()) / 2, (bottom.y() + top.y()) / 2);
    for (QPointF& point : points) {
        point = ((point - middle) / extent * 0.98 + QPointF(0.5, 0.5)) * side;
    }
    return points;
}

QList<QPointF> startingPlaces(const cv::Mat& vectors, Random& random) {
    std::vector<int> sample = random.order(vectors.rows);
    sample.resize(std::min(vectors.rows, 400));
    const cv::Mat main =
        cv::PCA(gather(vectors, sample), cv::noArray(), cv::PCA::DATA_AS_ROW, 2).eigenvectors;
    const cv::Mat along = dots(vectors, main);
    QList<QPointF> points;
    for (int i = 0; i < along.rows; ++i) {
        // Points in one place would have no direction in which to part.
        points << QPointF(rowOf(along, i).front(), rowOf(along, i).back()) +
                      QPointF(random.within(1e-4), random.within(1e-4));
    }
    return fitted(points, 10);
}

QPointF limited(QPointF step) {
    return {std::clamp(step.x(), -4.0, 4.0), std::clamp(step.y(), -4.0, 4.0)};
}

} // namespace

QList<QPointF> layOut(const cv::Mat& vectors, Job& job) {
    if (vectors.rows < 2) {
        return QList<QPointF>(vectors.rows, QPointF(0.5, 0.5));
    }
    const Neighbours neighbours = nearestNeighbours(vectors, neighbourCount, job);
    Random random{1};
    QList<QPointF> points = startingPlaces(vectors, random);
    for (int round = 0; round < layoutRounds; ++round) {
        job.report(tr("Drawing the map"), round, layoutRounds);
        const double rate = 1 - static_cast<double>(round) / layoutRounds;
        for (int i = 0; i < vectors.rows; ++i) {
            for (int rank = 0; const Neighbour& neighbour : neighbours[i]) {
                if (!random.chance(2.0 / (2 + rank++))) {
                    continue;
                }
                const QPointF gap = points[i] - points[neighbour.row];
                const QPointF pull = limited(gap * 2 / (1 + QPointF::dotProduct(gap, gap))) * rate / 2;
                points[i] -= pull;
                points[neighbour.row] += pull;
                for (int push = 0; push < pushesPerPull; ++push) {
                    const QPointF away = points[i] - points[random.below(vectors.rows)];
                    const double square = QPointF::dotProduct(away, away);
                    points[i] += limited(away * 2 / ((1e-3 + square) * (1 + square))) * rate / 2;
                }
            }
        }
    }
    return fitted(points, 1);
}

} // namespace pupil
