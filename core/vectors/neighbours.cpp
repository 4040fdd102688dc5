#include "core/vectors/neighbours.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/vectors/matrix.h"

#include <numeric>

namespace pupil {
namespace {

constexpr int partLimit = 400;
constexpr int rounds = 6;

class Search {
public:
    Search(const cv::Mat& vectors, int count, Job& job)
        : m_vectors(vectors), m_count(count), m_job(job), m_found(vectors.rows) {}

    Neighbours run() {
        std::vector<int> rows(m_vectors.rows);
        std::ranges::iota(rows, 0);
        if (m_vectors.rows <= partLimit * rounds) {
            compare(rows);
        } else {
            for (int round = 0; round < rounds; ++round) {
                halve(rows);
            }
        }
        return std::move(m_found);
    }

private:
    void halve(std::span<int> rows) {
        const auto size = static_cast<int>(rows.size());
        m_job.report(m_stage, m_compared, qint64{rounds} * m_vectors.rows);
        if (size <= partLimit) {
            compare(rows);
            return;
        }
        const cv::Mat from = m_vectors.row(rows[m_random.below(size)]);
        const cv::Mat direction = m_vectors.row(rows[m_random.below(size)]) - from;
        std::vector<std::pair<double, int>> along;
        for (const int row : rows) {
            along.emplace_back(direction.dot(m_vectors.row(row)), row);
        }
        std::ranges::sort(along);
        std::ranges::transform(along, rows.begin(), &std::pair<double, int>::second);
        halve(rows.first(size / 2));
        halve(rows.subspan(size / 2));
    }

    void compare(std::span<const int> rows) {
        const cv::Mat part = gather(m_vectors, rows);
        const cv::Mat likeness = dots(part, part);
        for (int i = 0; i < part.rows; ++i) {
            std::vector<Neighbour>& best = m_found[rows[i]];
            const auto cosines = rowOf(likeness, i);
            for (int j = 0; j < part.rows; ++j) {
                const bool better = std::ssize(best) < m_count || cosines[j] > best.back().likeness;
                if (better && j != i && !std::ranges::contains(best, rows[j], &Neighbour::row)) {
                    best.insert(
                        std::ranges::upper_bound(best, cosines[j], std::greater(), &Neighbour::likeness),
                        {rows[j], cosines[j]});
                    best.resize(std::min<size_t>(best.size(), m_count));
                }
            }
        }
        m_compared += part.rows;
    }

    const cv::Mat& m_vectors;
    int m_count;
    Job& m_job;
    Neighbours m_found;
    Random m_random{1};
    qint64 m_compared = 0;
    QString m_stage = tr("Comparing images");
};

} // namespace

Neighbours nearestNeighbours(const cv::Mat& vectors, int count, Job& job) {
    return Search(vectors, count, job).run();
}

} // namespace pupil
