#include "core/embeddings/discriminant.h"

#include "core/vectors/matrix.h"

namespace pupil {
namespace {

constexpr int foldCount = 5;

/// All that a fit needs. Those of two sets of examples add up to those of both.
struct Sums {
    Sums(int classes, int width)
        : products(cv::Mat::zeros(width, width, CV_32F)), byClass(cv::Mat::zeros(classes + 1, width, CV_32F)),
          counts(classes + 1) {}

    void add(const Sums& other) {
        products += other.products;
        byClass += other.byClass;
        std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
    }

    cv::Mat products;
    cv::Mat byClass; ///< The last row, and the last count, are of all examples.
    std::vector<int> counts;
};

/// Calls `visit(members, their vectors)` for a few thousand at a time, which bounds the memory.
void inChunks(std::span<const int> members, const Examples& examples, const Features& features, Job& job,
              const auto& visit) {
    constexpr size_t chunk = 4096;
    for (size_t first = 0; first < members.size(); first += chunk) {
        job.yield();
        const auto some = members.subspan(first, std::min(chunk, members.size() - first));
        std::vector<int> rows(some.size());
        std::ranges::transform(some, rows.begin(), [&](int i) { return examples.rows[i]; });
        visit(some, gather(features.vectors, rows));
    }
}

Sums sumsOf(std::span<const int> members, const Examples& examples, const Features& features,
            const cv::Mat& origin, Job& job) {
    const auto everyone = static_cast<int>(examples.classes.size());
    Sums sums(everyone, features.vectors.cols);
    inChunks(members, examples, features, job, [&](std::span<const int> some, const cv::Mat& gathered) {
        const cv::Mat vectors = gathered - cv::repeat(origin, gathered.rows, 1);
        for (int i = 0; i < vectors.rows; ++i) {
            for (const int label : examples.labels[some[i]] + QList{everyone}) {
                sums.byClass.row(label) += vectors.row(i);
                ++sums.counts[label];
            }
        }
        const cv::Mat transposed = vectors.t();
        sums.products += dots(transposed, transposed);
    });
    return sums;
}

Discriminant::Fit fitTo(const Sums& sums, const cv::Mat& origin, bool multiLabel) {
    const int classes = sums.byClass.rows - 1;
    const int width = sums.byClass.cols;
    cv::Mat means = sums.byClass.clone();
    for (int i = 0; i <= classes; ++i) {
        means.row(i) /= std::max(1, sums.counts[i]);
    }
    // The spread within classes, or where classes overlap, the spread of all.
    const cv::Range around = multiLabel ? cv::Range(classes, classes + 1) : cv::Range(0, classes);
    cv::Mat covariance =
        (sums.products - dots(means.rowRange(around).t(), sums.byClass.rowRange(around).t())) /
        std::max(1, sums.counts[classes]);
    // Halfway to a sphere. With one example per class there is no spread within, and the floor decides.
    const double floor = 1e-9 + 0.05 * cv::trace(sums.products)[0] / std::max(1, sums.counts[classes]);
    covariance.diag() += std::max(cv::trace(covariance)[0], floor) / width;

    const cv::Mat centre = means.row(classes);
    const cv::Mat targets = means.rowRange(0, classes) - cv::repeat(centre, classes, 1);
    cv::Mat solution;
    cv::solve(covariance, targets.t(), solution, cv::DECOMP_CHOLESKY);
    Discriminant::Fit fit{.weights = solution.t(), .offsets = cv::Mat(1, classes, CV_32F)};
    for (int i = 0; i < classes; ++i) {
        const double offset = -fit.weights.row(i).dot(origin + centre + targets.row(i) / 2);
        constexpr float impossible = -1e6F;
        fit.offsets.at<float>(i) = sums.counts[i] > 0 || multiLabel ? static_cast<float>(offset) : impossible;
    }
    return fit;
}

/// Each class is spread over the folds, and clusters stay together.
std::array<std::vector<int>, foldCount> foldsOf(const Examples& examples) {
    std::vector<int> order(examples.items.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(
        order, {}, [&](int i) { return std::pair(examples.labels[i].value(0), examples.items[i]->hash); });
    std::array<std::vector<int>, foldCount> folds;
    QHash<int, int> foldOfCluster;
    int next = 0;
    for (const int i : order) {
        const int cluster = examples.items[i]->cluster;
        const int fold =
            cluster >= 0 && foldOfCluster.contains(cluster) ? foldOfCluster[cluster] : next++ % foldCount;
        foldOfCluster[cluster] = fold;
        folds.at(fold).push_back(i);
    }
    return folds;
}

/// The examples in folds, each with its sums.
struct FoldedExamples {
    FoldedExamples(const Examples& examples, const Features& features, Job& job)
        : members(foldsOf(examples)) {
        // Embeddings of like images differ only in their last digits, which sums taken from zero would lose.
        cv::reduce(gather(features.vectors,
                          std::span(examples.rows).first(std::min<size_t>(examples.rows.size(), 256))),
                   origin, 0, cv::REDUCE_AVG);
        for (const std::vector<int>& fold : members) {
            sums.push_back(sumsOf(fold, examples, features, origin, job));
        }
    }

    /// Of so many folds after this one, going round.
    [[nodiscard]] Sums after(int fold, int count) const {
        Sums total(sums[0].byClass.rows - 1, origin.cols);
        for (int step = 1; step <= count; ++step) {
            total.add(sums[(fold + step) % foldCount]);
        }
        return total;
    }

    std::array<std::vector<int>, foldCount> members;
    std::vector<Sums> sums;
    cv::Mat origin;
};

} // namespace

Examples::Examples(const Dataset& dataset, const Features& features,
                   const std::function<bool(const Item&)>& counts)
    : multiLabel(dataset.multiLabel) {
    QList<int> positions(dataset.classes.size(), -1);
    for (const Item& item : dataset.items) {
        if (const int row = counts(item) ? features.rowOf(item) : -1; row >= 0) {
            items << &item;
            rows.push_back(row);
            QList<int>& own = labels.emplace_back();
            for (const int label : item.labels) {
                if (positions[label] < 0) {
                    positions[label] = static_cast<int>(classes.size());
                    classes << label;
                }
                own << positions[label];
            }
        }
    }
}

cv::Mat Discriminant::Fit::scores(const cv::Mat& vectors) const {
    cv::Mat result = dots(vectors, weights);
    for (int i = 0; i < result.rows; ++i) {
        std::ranges::transform(rowOf(result, i), rowOf(offsets, 0), result.ptr<float>(i), std::plus());
    }
    return result;
}

Discriminant::Discriminant(const Examples& examples, const Features& features, Job& job)
    : m_heldOut(static_cast<int>(examples.items.size()), static_cast<int>(examples.classes.size()), CV_32F),
      m_isAlone(examples.items.size()) {
    const FoldedExamples folds(examples, features, job);
    m_fit = fitTo(folds.after(0, foldCount), folds.origin, examples.multiLabel);
    for (int fold = 0; fold < foldCount; ++fold) {
        const Sums rest = folds.after(fold, foldCount - 1);
        const Fit fit = fitTo(rest, folds.origin, examples.multiLabel);
        inChunks(folds.members.at(fold), examples, features, job,
                 [&](std::span<const int> some, const cv::Mat& vectors) {
                     const cv::Mat heldOut = fit.scores(vectors);
                     for (int i = 0; i < vectors.rows; ++i) {
                         m_isAlone[some[i]] = std::ranges::any_of(
                             examples.labels[some[i]], [&](int label) { return rest.counts[label] == 0; });
                         (m_isAlone[some[i]] ? scores(vectors.row(i)) : heldOut.row(i))
                             .copyTo(m_heldOut.row(some[i]));
                     }
                 });
    }
}

cv::Mat heldOutFromHalf(const Examples& examples, const Features& features, Job& job) {
    const FoldedExamples folds(examples, features, job);
    cv::Mat all(static_cast<int>(examples.items.size()), static_cast<int>(examples.classes.size()), CV_32F);
    for (int fold = 0; fold < foldCount; ++fold) {
        const Discriminant::Fit fit =
            fitTo(folds.after(fold, foldCount / 2), folds.origin, examples.multiLabel);
        inChunks(folds.members.at(fold), examples, features, job,
                 [&](std::span<const int> some, const cv::Mat& vectors) {
                     const cv::Mat scores = fit.scores(vectors);
                     for (int i = 0; i < vectors.rows; ++i) {
                         scores.row(i).copyTo(all.row(some[i]));
                     }
                 });
    }
    return all;
}

} // namespace pupil
