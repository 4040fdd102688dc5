#include "core/tasks/anomaly/normal_patches.h"

#include "core/jobs/prefetcher.h"
#include "core/nn/patches.h"
#include "core/task/matrices.h"
#include "core/vectors/clusters.h"
#include "core/vision/image_model.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

void forEachImage(const QList<Example>& examples, const ModelCard& card, const QString& stage, Job& job,
                  const std::function<void(const Example&, const Views&)>& use) {
    Prefetcher<Views> views({.end = examples.size(), .ahead = 2},
                            [&](qint64 i) { return viewsOf(examples[i].file, card, Looks::One); });
    for (const Example& example : examples) {
        job.report(stage, views.position(), examples.size());
        use(example, views.take());
    }
}

/// Rows, each with the family of the image that it is from.
struct OwnedRows {
    std::vector<at::Tensor> rows;
    std::vector<at::Tensor> owners;

    void addSome(const at::Tensor& all, int64_t most, int64_t owner, const at::Generator& random) {
        rows.push_back(
            directionsOf(all.index_select(0, at::randperm(all.size(0), random).slice(0, 0, most))));
        owners.push_back(at::full({rows.back().size(0)}, owner, at::kLong));
    }
    /// Returns the owners of those that `choose` gives the positions of.
    at::Tensor moveInto(const at::Tensor& target,
                        const std::function<at::Tensor(const at::Tensor&)>& choose) {
        const at::Tensor all = at::cat(std::exchange(rows, {}));
        const at::Tensor kept = choose(all);
        target.copy_(all.index_select(0, kept));
        return at::cat(owners).index_select(0, kept);
    }
};

/// Rows that leave no other far away: each is the farthest from those before it, as seen along some
/// directions.
at::Tensor coveringRows(const at::Tensor& rows, const at::Generator& random, Job& job) {
    const at::Tensor points = rows.matmul(at::randn({rows.size(1), 96}, random));
    const at::Tensor squares = points.square().sum(1);
    at::Tensor gaps = at::full({rows.size(0)}, std::numeric_limits<float>::max());
    std::vector<int64_t> chosen;
    while (std::ssize(chosen) < PatchBank::size) {
        job.report(tr("Choosing patches"), std::ssize(chosen), PatchBank::size);
        const int64_t next = chosen.emplace_back(gaps.argmax().item<int64_t>());
        gaps = at::minimum(gaps, at::addmv(squares + squares[next], points, points[next], 1, -2));
    }
    return at::tensor(chosen);
}

/// For each item, a number that it shares with its cluster, unless that makes all one.
std::vector<int64_t> familiesOf(const Dataset& dataset, const QList<Example>& training) {
    const bool areOne =
        std::ranges::adjacent_find(training, std::not_equal_to(), &Example::cluster) == training.end();
    std::vector<int64_t> families;
    for (int i = 0; const Item& item : dataset.items) {
        families.push_back(areOne || item.cluster < 0 ? -1 - i : item.cluster);
        ++i;
    }
    return families;
}

/// The images' mean patches, of which the model keeps only the means of clusters.
class Summaries {
public:
    Summaries(const OwnedRows& all, Job& job) : m_rows(at::cat(all.rows)), m_owners(at::cat(all.owners)) {
        const std::vector<int> clusters = anonymousClusters(toMatrix(m_rows), PatchBank::summaryCount, job);
        m_clusters = at::tensor(clusters).to(at::kLong);
        m_count = std::ranges::max(clusters) + 1;
    }

    /// Fills `target` with the means, as they are without a family if one is given. Returns which are of
    /// anything.
    at::Tensor copyInto(const at::Tensor& target, std::optional<int64_t> without = {}) const {
        const at::Tensor counts =
            without ? (m_owners != *without).to(at::kFloat) : at::ones({m_rows.size(0)});
        const at::Tensor totals = at::zeros({m_count, m_rows.size(1)})
                                      .index_add(0, m_clusters, m_rows * counts.unsqueeze(1))
                                      .index_select(0, at::arange(PatchBank::summaryCount) % m_count);
        target.copy_(directionsOf(totals));
        return totals.abs().sum(1) > 0;
    }

private:
    at::Tensor m_rows;
    at::Tensor m_owners;
    at::Tensor m_clusters;
    int64_t m_count = 0;
};

/// From the signs of normal images, a row for each.
void setLimit(PatchBank& bank, const at::Tensor& signs) {
    // A few images may be alike by chance, so their spread is joined with that of a few typical ones. Their
    // mean patches vary too much for those to say anything.
    constexpr double typicalSpread = 0.1;
    constexpr double typicalCount = 3;
    constexpr int64_t enough = 19; // for one in twenty to lie above the highest
    const int64_t count = signs.size(0);
    const at::Tensor squares = (signs - signs.mean(0)).square().sum(0);
    const at::Tensor spread = ((squares + typicalCount * typicalSpread * typicalSpread) /
                               (static_cast<double>(count) - 1 + typicalCount))
                                  .sqrt();
    spread[1] *= count < enough ? 4 : 1;
    bank.centre.copy_(signs.mean(0));
    bank.spread.copy_(spread);
    const auto rank = std::min<int64_t>(count, std::lround(std::ceil(0.95 * static_cast<double>(count + 1))));
    const at::Tensor scores = bank.scoresOf(signs.to(bank.centre.device())).cpu();
    bank.limit.copy_(std::get<0>(scores.kthvalue(rank)).clamp_min(count < enough ? 2 : 1));
}

} // namespace

int mostNormalImages(const Framing& framing) {
    return framing.tile > 0 ? 10'000
                            : std::clamp(200 * 448 * 448 / (framing.size * framing.rows()), 200, 10'000);
}

void learnNormalPatches(const Dataset& dataset, quint32 seed, ImageModel& model, Job& job) {
    constexpr int mostCandidates = 40'000;
    constexpr int mostCalibrating = 400;
    const at::NoGradGuard noGradients;
    auto& bank = dynamic_cast<PatchBank&>(*model.network().stages().back().layer);
    const at::Generator random = at::detail::createCPUGenerator(seed);
    const QList<Example> training = sampleOf(examplesFor(dataset, model.card(), Split::Train),
                                             mostNormalImages(model.card().framing), seed);
    const std::vector<int64_t> families = familiesOf(dataset, training);
    Inference inference(model);

    OwnedRows candidates;
    OwnedRows summaries;
    std::vector<at::Tensor> kept; // the first images' patches, so that those need no second pass
    qint64 room = qint64{320} << 20;
    forEachImage(training, model.card(), tr("Embedding normal images"), job,
                 [&](const Example& example, const Views& views) {
                     const at::Tensor patches = inference.through(views.images, std::identity()).cpu();
                     room -= static_cast<qint64>(patches.nbytes());
                     if (room >= 0 && std::ssize(kept) < mostCalibrating) {
                         kept.push_back(patches.contiguous());
                     }
                     candidates.addSome(patches.flatten(0, 1), mostCandidates / training.size(),
                                        families[example.item], random);
                     summaries.addSome(patches.mean(1),
                                       std::max<int64_t>(1, PatchBank::summaryCount / training.size()),
                                       families[example.item], random);
                 });
    const at::Tensor entryOwners = candidates.moveInto(
        bank.entries, [&](const at::Tensor& all) { return coveringRows(all, random, job); });
    const Summaries means(summaries, job);
    // Each image is compared with the others' patches only, as a new one will be.
    std::vector<at::Tensor> signs;
    const auto measure = [&](const Example& example, const at::Tensor& patches) {
        const PatchBank::Usable others{.entries = entryOwners != families[example.item],
                                       .summaries = means.copyInto(bank.summaries, families[example.item])};
        return bank.signsOf(patches.to(bank.entries.device()), others);
    };
    for (const at::Tensor& patches : kept) {
        job.report(tr("Setting the limit"), std::ssize(signs), std::ssize(kept));
        signs.push_back(measure(training[std::ssize(signs)], patches).amax(0));
    }
    forEachImage(training.mid(0, mostCalibrating).mid(std::ssize(kept)), model.card(),
                 tr("Setting the limit"), job, [&](const Example& example, const Views& views) {
                     signs.push_back(
                         inference.through(views.images, std::bind_front(measure, example)).amax(0));
                 });
    means.copyInto(bank.summaries);
    const at::Tensor usual = at::stack(signs);
    setLimit(bank, usual.cpu());
}

Outputs validationOutputs(const Dataset& dataset, ImageModel& model, Job& job) {
    Inference inference(model);
    Outputs outputs;
    forEachImage(examplesFor(dataset, model.card(), Split::Valid), model.card(), tr("Checking the model"),
                 job, [&](const Example& example, const Views& views) {
                     outputs.rows[example.hash] = outputs.logits.rows;
                     outputs.append(inference.outputs(std::vector{views}));
                 });
    return outputs;
}

} // namespace pupil
