#include "core/search/ensemble_fit.h"

#include "core/nn/member_network.h"
#include "core/search/targets.h"
#include "core/task/matrices.h"
#include "core/vectors/matrix.h"

#include <ATen/ATen.h>

#include <numeric>

namespace pupil {
namespace {

constexpr qsizetype examplesAtOnce = 2048;

Standard weightedStandard(const at::Tensor& features, const Ensemble& ensemble, const QList<double>& shares) {
    const Standard all{.centre = at::zeros_like(features[0]), .scale = at::zeros_like(features[0])};
    int64_t first = 0;
    for (qsizetype next = 0; const Member& member : ensemble) {
        for (const Tap& tap : member.taps) {
            const int64_t width = member.widthOf(tap);
            for (int64_t pass = 0; pass < features.size(1); ++pass) {
                const Standard own = standardOf(features.select(1, pass).narrow(1, first, width));
                all.centre[pass].narrow(0, first, width).copy_(own.centre);
                all.scale[pass].narrow(0, first, width).copy_(own.scale * std::sqrt(shares[next++]));
            }
            first += width;
        }
    }
    return {.centre = all.centre.flatten(), .scale = all.scale.flatten()};
}

/// Positions in parts that keep each family whole, unless it would fill two.
std::vector<std::vector<int64_t>> partsByFamily(const std::vector<int>& families) {
    std::vector<int64_t> order(families.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](int64_t i) { return families[i]; });
    std::vector<std::vector<int64_t>> parts(1);
    for (const int64_t i : order) {
        const auto size = std::ssize(parts.back());
        if (size >= 2 * examplesAtOnce ||
            (size >= examplesAtOnce && families[i] != families[parts.back().back()])) {
            parts.emplace_back();
        }
        parts.back().push_back(i);
    }
    return parts;
}

class EnsembleFitter {
public:
    EnsembleFitter(const TapSource& source, const ModelCard& card, const ProbeWeights& weights,
                   const QList<Example>& training)
        : m_source(source), m_card(card), m_weights(weights), m_targets(training, card) {}

    EnsembleProbe fit(bool isInParts, const QList<Example>& others) {
        const at::Tensor heldOut = isInParts ? solveInParts() : solveAtOnce();
        for (qsizetype first = 0; first < others.size(); first += examplesAtOnce) {
            const QList<Example> some = others.mid(first, examplesAtOnce);
            record(some, featuresOf(some));
        }
        const ScoreLines lines = m_targets.calibration(heldOut, m_weights.favoursRare);
        m_probe.weights = (m_probe.weights * lines.slopes.unsqueeze(1)).contiguous();
        m_probe.biases = lines.logitsOf(m_probe.biases);
        m_probe.outputs.logits = toMatrix(lines.logitsOf(asTensor(m_probe.outputs.logits)));
        normaliseRows(m_probe.outputs.vectors);
        m_probe.heldOut.logits = toMatrix(lines.logitsOf(heldOut));
        for (int row = 0; const Example& example : m_targets.examples()) {
            m_probe.heldOut.rows[example.hash] = row++;
        }
        return m_probe;
    }

private:
    [[nodiscard]] at::Tensor featuresOf(const QList<Example>& examples) const {
        const at::Tensor features = m_source.features(m_card.ensemble, m_card.framing, examples);
        m_source.job().report(tr("Fitting the linear probe"));
        return features;
    }

    void record(const QList<Example>& examples, const at::Tensor& features) {
        for (int row = m_probe.outputs.logits.rows; const Example& example : examples) {
            m_probe.outputs.rows[example.hash] = row++;
        }
        m_probe.outputs.append(
            {.logits = toMatrix(m_probe.logitsOf(features)),
             .vectors = toMatrix(features.narrow(2, 0, m_card.ensemble.first().widthOf({})).flatten(1))});
    }

    /// Returns the held-out scores, as the next does.
    at::Tensor solveAtOnce() {
        const at::Tensor features = featuresOf(m_targets.examples());
        m_probe.standard = weightedStandard(features, m_card.ensemble, m_weights.shares);
        const at::Tensor rows = m_probe.standard.applied(features.flatten(1));
        const at::Tensor kernel = rows.matmul(rows.t());
        DualFit best;
        double leastLoss = qInf();
        for (const double factor : {1.0, 0.4, 2.5}) {
            m_source.job().yield();
            const DualFit next =
                fitDual(kernel, m_targets.wanted(), m_targets.families(), factor * m_weights.penalty);
            const at::Tensor logits = m_targets.calibration(next.heldOut, false).logitsOf(next.heldOut);
            if (const auto loss = m_targets.losses(logits).mean().item<double>();
                factor == 1 || loss < leastLoss) {
                best = next;
                leastLoss = loss;
            }
        }
        m_probe.weights = best.coefficients.t().matmul(rows);
        m_probe.biases = best.coefficients.sum(0);
        record(m_targets.examples(), features);
        return best.heldOut;
    }

    at::Tensor solveInParts() {
        const QList<Example>& all = m_targets.examples();
        m_probe.standard =
            weightedStandard(featuresOf(all.mid(0, examplesAtOnce)), m_card.ensemble, m_weights.shares);
        const auto forEachPart = [&](const auto& use) {
            for (const std::vector<int64_t>& part : partsByFamily(m_targets.families())) {
                QList<Example> examples;
                std::vector<int> families;
                for (const int64_t i : part) {
                    examples << all[i];
                    families.push_back(m_targets.families()[i]);
                }
                use(examples, featuresOf(examples), at::tensor(part), families);
            }
        };
        const at::Tensor& wanted = m_targets.wanted();
        PrimalFit primal(m_probe.standard.centre.numel(), wanted.size(1));
        forEachPart([&](const auto& /*examples*/, const at::Tensor& features, const at::Tensor& rows,
                        const auto& /*families*/) {
            primal.add(m_probe.standard.applied(features.flatten(1)), wanted.index_select(0, rows));
        });
        const at::Tensor solution = primal.solve(m_weights.penalty);
        m_probe.weights = solution.slice(0, 0, -1).t();
        m_probe.biases = solution[-1];
        at::Tensor heldOut = at::empty_like(wanted);
        forEachPart([&](const auto& examples, const at::Tensor& features, const at::Tensor& rows,
                        const auto& families) {
            heldOut.index_copy_(0, rows,
                                primal.heldOut(m_probe.standard.applied(features.flatten(1)),
                                               wanted.index_select(0, rows), families));
            record(examples, features);
        });
        return heldOut;
    }

    const TapSource& m_source;
    const ModelCard& m_card;
    const ProbeWeights& m_weights;
    Targets m_targets;
    EnsembleProbe m_probe;
};

} // namespace

QJsonObject toJson(const ProbeWeights& weights) {
    QJsonArray shares;
    std::ranges::copy(weights.shares, std::back_inserter(shares));
    return {{"shares", shares}, {"penalty", weights.penalty}, {"favours_rare", weights.favoursRare}};
}

ProbeWeights probeWeightsFromJson(const QJsonValue& json, const ModelCard& card) {
    ProbeWeights weights{.penalty = json["penalty"].toDouble(), .favoursRare = json["favours_rare"].toBool()};
    for (const QJsonValue share : json["shares"].toArray()) {
        weights.shares << std::clamp(share.toDouble(), 0.0, 1.0);
    }
    qsizetype taps = 0;
    bool areKnown = true;
    for (const Member& member : card.ensemble) {
        taps += member.taps.size();
        areKnown =
            areKnown && std::ranges::all_of(member.taps, [all = withAllTaps(member).taps](const Tap& tap) {
                return all.contains(tap);
            });
    }
    if (!areKnown || weights.penalty <= 0 || weights.shares.size() != taps * card.framing.exposure.passes()) {
        throw Error(tr("The run's plan.json is damaged."),
                    tr("Delete it, and the run will be planned again from its settings."),
                    Error::Kind::Damaged);
    }
    return weights;
}

at::Tensor EnsembleProbe::logitsOf(const at::Tensor& features) const {
    return at::linear(standard.applied(features.flatten(1)), weights, biases);
}

TensorMap EnsembleProbe::head() const {
    return {{ensemble_head::centre, standard.centre},
            {ensemble_head::scale, standard.scale},
            {ensemble_head::weights, weights},
            {ensemble_head::biases, biases}};
}

EnsembleProbe fitEnsemble(const TapSource& source, const ModelCard& card, const ProbeWeights& weights,
                          const QList<Example>& training, const QList<Example>& others) {
    const at::NoGradGuard noGradients;
    const QList<Example> all = byContent(training);
    const bool isNarrow = widthOf(card.ensemble) * card.framing.exposure.passes() <= widestInParts;
    // Many channels can make even the backbones' outputs too wide, and then a kernel of that size has to do.
    const qsizetype used = isNarrow ? all.size() : widestInParts;
    return EnsembleFitter(source, card, weights, all.mid(0, used))
        .fit(isNarrow && used > mostInKernel, others + all.mid(used));
}

} // namespace pupil
