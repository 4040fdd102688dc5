#include "core/embeddings/feature_cache.h"
#include "core/jobs/prefetcher.h"
#include "core/nn/patches.h"
#include "core/task/matrices.h"
#include "core/tasks/classify/linear_probe.h"
#include "core/vectors/matrix.h"
#include "core/vision/image_model.h"

#include <torch/csrc/autograd/autograd.h>

namespace pupil {
namespace {

/// For each example, a row for each tile.
std::vector<at::Tensor> tileFeaturesOf(const QList<Example>& examples, const QString& cacheName,
                                       ImageModel& model, Job& job) {
    const int64_t width = model.network().state().at(model.network().outputNames().front()).size(1);
    FeatureCache cache(cacheName);
    std::vector<at::Tensor> features(examples.size());
    std::vector<int> lacking;
    for (int i = 0; i < examples.size(); ++i) {
        job.report(tr("Reading the cache"), i, examples.size());
        if (const auto entry = cache.find(examples[i].hash)) {
            features[i] = asTensor(entry->vector).view({-1, width}).clone();
        } else {
            lacking.push_back(i);
        }
    }
    Prefetcher<Views> views({.end = std::ssize(lacking), .ahead = 2}, [&](qint64 i) {
        requireAsScanned(examples[lacking[i]].file, examples[lacking[i]].hash);
        return viewsOf(examples[lacking[i]].file, model.card(), Looks::One);
    });
    Inference inference(model);
    const LayerPointer pool = patchPool();
    for (const int i : lacking) {
        job.report(tr("Embedding tiles"), views.position(), std::ssize(lacking));
        features[i] = inference.through(
            views.take().images, [&](const at::Tensor& patches) { return pool->forward(patches, {}).cpu(); });
        cache.add({{.hash = examples[i].hash, .vector = toMatrix(features[i].view({1, -1}))}});
    }
    return features;
}

/// Multiple-instance logistic regression, with the few directions damped in which backgrounds differ most.
/// Full whitening would raise the noise until, with few images, any labels could be fitted.
class TileProblem {
public:
    TileProblem(const std::vector<at::Tensor>& features, const QList<Example>& examples,
                const ModelCard& card)
        : m_isMultiLabel(card.threshold.has_value()), m_tiles(at::cat(features)), m_mean(m_tiles.mean(0)),
          m_targets(at::zeros({examples.size(), card.classes.size()})) {
        constexpr double damping = 10;
        m_tiles -= m_mean;
        const auto [variances, axes] =
            at::linalg_eigh((m_tiles.t().matmul(m_tiles) / m_tiles.size(0)).to(at::kDouble));
        m_whitening =
            (axes * ((variances.clamp_min(0) + damping * variances.mean()) / (1 + damping) + 1e-12).rsqrt())
                .to(at::kFloat);
        m_tiles = m_tiles.matmul(m_whitening);
        std::vector<int64_t> counts;
        for (int i = 0; i < examples.size(); ++i) {
            counts.push_back(features[i].size(0));
            for (const int label : examples[i].labels) {
                m_targets[i][label] = 1;
            }
        }
        m_owners = at::repeat_interleave(at::tensor(counts)).unsqueeze(1);
        m_shares = card.isBalanced ? m_targets.matmul(m_targets.sum(0).reciprocal())
                                         .clamp_min(1.0 / static_cast<double>(examples.size()))
                                   : at::ones({examples.size()});
        m_shares /= m_shares.sum();
    }

    /// The problem is not convex, so it is solved from nothing and from each class's oddest tiles.
    [[nodiscard]] LinearProbe solve(Job& job) const {
        const at::Tensor oddness = m_tiles.square().sum(1, true);
        const at::Tensor isOddest = (oddness == highest(oddness).gather(0, m_owners)).to(at::kFloat);
        const at::Tensor oddest =
            m_tiles.t().matmul(isOddest * m_targets.index_select(0, m_owners.squeeze(1))) / m_targets.sum(0);
        const Line fromNothing = descend(at::zeros_like(oddest), job);
        const Line fromOddest = descend(4 * oddest / oddest.square().sum(0).max().clamp_min(1), job);
        const Line& best = fromOddest.cost < fromNothing.cost ? fromOddest : fromNothing;
        const at::Tensor weights = m_whitening.matmul(best.weights).t();
        return {.weights = toMatrix(weights),
                .biases = toMatrix((best.biases - weights.matmul(m_mean)).unsqueeze(0))};
    }

private:
    struct Line {
        at::Tensor weights;
        at::Tensor biases;
        double cost = 0;
    };

    [[nodiscard]] at::Tensor highest(const at::Tensor& byTile) const {
        return at::zeros({m_targets.size(0), byTile.size(1)})
            .scatter_reduce(0, m_owners.expand_as(byTile), byTile, "amax", false);
    }

    /// With a softness above 0, all tiles have some say, so that the right one can come to the top.
    [[nodiscard]] at::Tensor costOf(const Line& line, double softness) const {
        constexpr double penalty = 0.05;
        const at::Tensor scores = m_tiles.matmul(line.weights);
        const at::Tensor top = highest(scores.detach());
        const at::Tensor says =
            ((scores.detach() - top.index_select(0, m_owners.squeeze(1))) / std::max(softness, 1e-6)).exp();
        const auto summed = [&](const at::Tensor& byTile) {
            return at::zeros_like(top).index_add(0, m_owners.squeeze(1), byTile);
        };
        const at::Tensor logits = summed(says * scores) / summed(says) + line.biases;
        const at::Tensor losses =
            m_isMultiLabel
                ? at::binary_cross_entropy_with_logits(logits, m_targets, {}, {}, at::Reduction::None)
                : -m_targets * logits.log_softmax(1);
        return losses.sum(1).dot(m_shares) + penalty * line.weights.square().sum();
    }

    [[nodiscard]] Line descend(const at::Tensor& start, Job& job) const {
        constexpr int steps = 300;
        const Line line{.weights = start.clone().requires_grad_(),
                        .biases = at::zeros({m_targets.size(1)}).requires_grad_()};
        const std::vector values{line.weights, line.biases};
        std::vector speeds{at::zeros_like(start), at::zeros({m_targets.size(1)})};
        for (int step = 0; step < steps; ++step) {
            job.report(tr("Fitting the linear probe"), step, steps);
            const double done = static_cast<double>(step) / steps;
            const auto slopes = torch::autograd::grad({costOf(line, std::max(0.0, 1 - 1.5 * done))}, values);
            const at::NoGradGuard noGradients;
            for (size_t i = 0; i < values.size(); ++i) {
                speeds[i] = 0.9 * speeds[i] + slopes[i] / slopes[i].square().sum().sqrt().clamp_min(1);
                values[i].sub_((i == 0 ? 0.02 : 0.2) * (1 - done) * speeds[i]);
            }
        }
        return {.weights = line.weights.detach(),
                .biases = line.biases.detach(),
                .cost = costOf(line, 0).item<double>()};
    }

    bool m_isMultiLabel;
    at::Tensor m_tiles;
    at::Tensor m_mean;
    at::Tensor m_targets;
    at::Tensor m_whitening;
    at::Tensor m_owners; ///< Each tile's image, as a column.
    at::Tensor m_shares; ///< Each image's part in the loss.
};

} // namespace

LinearProbe fitTileProbe(const Dataset& dataset, const Settings& settings, ImageModel& model, Job& job) {
    const ModelCard& card = model.card();
    const QList<Example> training = examplesFor(dataset, card, Split::Train);
    const QList<Example> examples = training + examplesFor(dataset, card, Split::Valid);
    const std::vector<at::Tensor> features = tileFeaturesOf(
        examples, cacheNameOf(embeddingFor(settings, card.framing), dataset.exposure), model, job);
    LinearProbe head =
        TileProblem({features.begin(), features.begin() + training.size()}, training, card).solve(job);
    for (int row = 0; const at::Tensor& tiles : features) {
        head.outputs.rows[examples[row].hash] = row;
        ++row;
        head.outputs.append(
            {.logits =
                 toMatrix(at::linear(tiles, asTensor(head.weights), asTensor(head.biases)[0]).amax(0, true)),
             .vectors =
                 toMatrix(directionsOf(directionsOf(tiles.slice(1, tiles.size(1) / 2)).mean(0, true)))});
    }
    return head;
}

} // namespace pupil
