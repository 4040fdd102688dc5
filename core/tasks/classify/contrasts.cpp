#include "core/tasks/classify/contrasts.h"

#include "core/imaging/channels.h"
#include "core/jobs/prefetcher.h"
#include "core/task/matrices.h"
#include "core/tasks/classify/examples.h"
#include "core/vectors/matrix.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

constexpr int mostCompared = 256;
constexpr int fewestCompared = 8;
constexpr double leastVariance = 1e-6;

/// Of the planes of each image.
struct PlaneMoments {
    at::Tensor means;       ///< Images x planes.
    at::Tensor covariances; ///< Images x planes x planes.

    // Images x mixes, for a row of weights for each mix.
    [[nodiscard]] at::Tensor meansOf(const at::Tensor& weights) const { return means.matmul(weights.t()); }
    [[nodiscard]] at::Tensor variancesOf(const at::Tensor& weights) const {
        return covariances.flatten(1)
            .matmul((weights.unsqueeze(2) * weights.unsqueeze(1)).flatten(1).t())
            .clamp_min(leastVariance);
    }
};

PlaneMoments momentsOf(const QList<Example>& examples, const Framing& framing, Job& job) {
    const Pipeline pipeline(
        {.size = std::min(framing.size, 128), .region = framing.region, .exposure = framing.exposure});
    Prefetcher<cv::Mat> images({.end = examples.size(), .ahead = 4}, [&](qint64 i) {
        cv::Mat pixels;
        pipeline.presize(examples[i].file).pixels.convertTo(pixels, CV_32F);
        return pixels.reshape(1, static_cast<int>(pixels.total()));
    });
    std::vector<at::Tensor> means;
    std::vector<at::Tensor> covariances;
    for (qsizetype i = 0; i < examples.size(); ++i) {
        job.report(tr("Comparing channels"), i, examples.size());
        const at::Tensor values = asTensor(images.take()).to(at::kDouble);
        const at::Tensor centred = values - means.emplace_back(values.mean(0));
        covariances.push_back(centred.t().matmul(centred) / values.size(0));
    }
    return {.means = at::stack(means), .covariances = at::stack(covariances)};
}

/// Each column centred and at length 1, so that products are correlations.
at::Tensor standardColumns(const at::Tensor& columns) {
    const at::Tensor centred = columns - columns.mean(0);
    return centred / centred.square().sum(0).clamp_min(leastVariance).sqrt();
}

/// Images x outputs. A class of one or two would be told by anything that is odd about them, and gets zeros.
at::Tensor labelColumns(const QList<Example>& examples, const ModelCard& card) {
    at::Tensor columns = at::zeros({examples.size(), card.classes.size()}, at::kDouble);
    auto cells = columns.accessor<double, 2>();
    for (int i = 0; i < examples.size(); ++i) {
        cells[i][0] = card.scale ? card.scale->standard(examples[i].value) : 0;
        for (const int label : examples[i].labels) {
            cells[i][label] = 1;
        }
    }
    const at::Tensor others = examples.size() - columns.sum(0);
    return standardColumns(card.scale ? columns : columns * (at::minimum(columns.sum(0), others) > 2));
}

/// Mixes x outputs: the logarithm of the share of a label's variance that is left by a mix's mean or by its
/// spread, whichever tells more.
at::Tensor unexplained(const PlaneMoments& moments, const at::Tensor& weights, const at::Tensor& labels) {
    constexpr double asGoodAsNothing = 0.03;
    const auto explained = [&](const at::Tensor& values) {
        return standardColumns(values).t().matmul(labels).square();
    };
    return (1 -
            at::maximum(explained(moments.meansOf(weights)), explained(moments.variancesOf(weights).log())))
        .clamp_min(asGoodAsNothing)
        .log();
}

/// Each plane alone, and less what it shares with each other one: from pixel to pixel, and from image to
/// image.
QList<Contrast> candidatesFor(const PlaneMoments& moments, const at::Tensor& labels) {
    const auto planes = static_cast<int>(moments.means.size(1));
    const at::Tensor centred = moments.means - moments.means.mean(0);
    const at::Tensor rest = centred - labels.matmul(at::linalg_pinv(labels, 1e-6).matmul(centred));
    QList<Contrast> candidates;
    for (int plane = 0; plane < planes; ++plane) {
        candidates.append({.first = plane, .second = plane});
    }
    for (const at::Tensor& shared : {moments.covariances.mean(0), rest.t().matmul(rest)}) {
        const auto cells = shared.accessor<double, 2>();
        for (int pair = 0; pair < planes * planes; ++pair) {
            const int a = pair / planes;
            const int b = pair % planes;
            constexpr double leastShare = 0.25;
            if (a != b && cells[b][b] > leastVariance &&
                cells[a][b] * cells[a][b] > leastShare * cells[a][a] * cells[b][b]) {
                candidates.append({.first = a, .second = b, .otherGain = cells[a][b] / cells[b][b]});
            }
        }
    }
    return candidates;
}

at::Tensor weightsOf(const QList<Contrast>& contrasts, int planes) {
    at::Tensor weights = at::zeros({contrasts.size(), planes}, at::kDouble);
    auto cells = weights.accessor<double, 2>();
    for (int i = 0; i < contrasts.size(); ++i) {
        cells[i][contrasts[i].first] += contrasts[i].gain;
        cells[i][contrasts[i].second] -= contrasts[i].otherGain;
    }
    return weights;
}

/// About a middle grey, with four standard deviations to either side.
Contrast spreadOut(Contrast contrast, const PlaneMoments& moments, int planes) {
    const at::Tensor weights = weightsOf({contrast}, planes);
    const at::Tensor means = moments.meansOf(weights);
    const auto deviation = (means.var() + moments.variancesOf(weights).mean()).sqrt().item<double>();
    contrast.gain = std::min(32 / deviation, 256.0);
    contrast.otherGain *= contrast.gain;
    contrast.offset = 128 - contrast.gain * means.mean().item<double>();
    return contrast;
}

QList<Contrast> bestContrasts(const PlaneMoments& moments, const at::Tensor& labels,
                              const Exposure& exposure) {
    const int planes = exposure.planes();
    const QList<Contrast> candidates = candidatesFor(moments, labels);
    const at::Tensor left = unexplained(moments, weightsOf(candidates, planes), labels);
    at::Tensor reached = std::get<0>(left.slice(0, 0, planes).sort(0))[planes / 2];
    // A likelihood ratio that chance gives the best of so many candidates about once in a hundred.
    const double needed =
        2 * std::log(100.0 * static_cast<double>(left.numel())) / static_cast<double>(labels.size(0) - 3);
    QList<Contrast> chosen;
    while (chosen.size() < 3) {
        const at::Tensor gains = (reached - left).amax(1);
        if (gains.max().item<double>() < std::max(needed, 0.1)) {
            break;
        }
        const auto best = gains.argmax().item<int64_t>();
        chosen << spreadOut(candidates[best], moments, planes);
        reached = at::minimum(reached, left[best]);
    }
    // A backbone takes little notice of a level of grey, so a lone difference is shown from blue to red.
    if (const Contrast red = chosen.value(0); chosen.size() == 1 && red.otherGain != 0) {
        chosen.append({.gain = 0, .offset = 128});
        chosen.append({.first = red.first,
                       .second = red.second,
                       .gain = -red.gain,
                       .otherGain = -red.otherGain,
                       .offset = 256 - red.offset});
    }
    return chosen;
}

} // namespace

Exposure exposureWithContrasts(const Plan& plan, Job& job) {
    Exposure exposure = exposureFromJson(plan.details["exposure"]);
    const bool areMeasurements = !exposure.channels.isEmpty() || !exposure.ranges.isEmpty();
    if (plan.settings.training.continues || exposure.isLiteral || !areMeasurements ||
        exposure.usedChannels().size() < 2) {
        return exposure;
    }
    exposure.contrasts.clear();
    RunExamples all = examplesOfRun(plan, datasetOfRun(plan));
    all.card.framing.exposure = exposure;
    if (const QList<Example> examples = sampleOf(all.training, mostCompared);
        examples.size() >= fewestCompared) {
        exposure.contrasts = bestContrasts(momentsOf(examples, all.card.framing, job),
                                           labelColumns(examples, all.card), exposure);
    }
    return exposure;
}

cv::Mat passFactors(const Dataset& dataset, const Features& features, const ModelCard& card) {
    constexpr double leastShare = 0.01;
    const QList<Example> examples = examplesFor(dataset, card, Split::Train);
    std::vector<int> rows;
    for (const Example& example : examples) {
        rows.push_back(features.rows[example.hash]);
    }
    const cv::Mat vectors = gather(features.vectors, rows);
    const at::Tensor centred = asTensor(vectors).sub_(asTensor(vectors).mean(0));
    const int64_t passes = card.framing.exposure.passes();
    const auto byPass = [passes](const at::Tensor& row) { return row.view({passes, -1}).sum(1); };
    const at::Tensor labels = labelColumns(examples, card).to(at::kFloat);
    const at::Tensor total = byPass(centred.square().sum(0)) + leastVariance;
    // How much more of a pass's variance goes with the labels than chance would have it.
    const at::Tensor ratio = byPass(labels.t().matmul(centred).square().sum(0)) /
                             labels.square().sum().clamp_min(1) / total * (examples.size() - 1);
    const at::Tensor excess = (ratio - 1).clamp_min(0) + leastShare;
    // Among many images, chance finds little, and a faint pass may add something.
    const double least = std::clamp(static_cast<double>(examples.size()) / 4000, leastShare, 1.0);
    const at::Tensor factors =
        ((excess / excess.max()).clamp_min(least) / total.clamp_min(total.mean() * leastShare)).sqrt();
    return toMatrix((factors / factors.max()).repeat_interleave(vectors.cols / passes).unsqueeze(0));
}

} // namespace pupil
