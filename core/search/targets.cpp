#include "core/search/targets.h"

#include "core/embeddings/calibration.h"
#include "core/metrics/reliability.h"
#include "core/task/matrices.h"
#include "core/vision/outputs.h"

#include <QSet>

#include <ATen/ATen.h>

#include <numeric>

namespace pupil {

at::Tensor ScoreLines::logitsOf(const at::Tensor& scores) const {
    return scores * slopes + offsets;
}

Gain::Gain(const at::Tensor& before, const at::Tensor& after) : mean((before - after).mean().item<double>()) {
    const auto count = static_cast<double>(before.numel());
    error = count > 1 ? (before - after).std().item<double>() / std::sqrt(count) : std::abs(mean);
}

Targets::Targets(QList<Example> examples, ModelCard card)
    : m_examples(std::move(examples)), m_card(std::move(card)),
      m_truth(at::zeros({m_examples.size(), m_card.classes.size()})), m_wanted(m_truth) {
    auto cells = m_truth.accessor<float, 2>();
    for (int i = 0; const Example& example : std::as_const(m_examples)) {
        cells[i][0] = m_card.scale ? static_cast<float>(m_card.scale->standard(example.value)) : 0;
        for (const int label : example.labels) {
            cells[i][label] = 1;
        }
        m_families.push_back(example.cluster >= 0 ? example.cluster : -1 - i);
        ++i;
    }
    if (!m_card.scale) {
        // The penalty shrinks a rare class's scores most, so they are asked to be larger.
        const at::Tensor shares = m_truth.mean(0);
        m_wanted = (m_truth - shares) * (shares.mean() / shares.clamp_min(1e-9)).sqrt().clamp_max(3);
    }
    const bool isOneFamily = std::ranges::adjacent_find(m_families, std::not_equal_to()) == m_families.end();
    if (isOneFamily || 2 * std::ssize(examplesWithPeers()) < m_examples.size()) {
        std::ranges::iota(m_families, 0);
    }
    const std::vector<int64_t> judged = examplesWithPeers();
    m_judged = judged.empty() ? at::arange(m_examples.size()) : at::tensor(judged);
}

std::vector<int64_t> Targets::examplesWithPeers() const {
    QHash<int, QSet<int>> familiesOfClass;
    for (int i = 0; i < m_examples.size(); ++i) {
        familiesOfClass[m_examples[i].labels.value(0)] << m_families[i];
    }
    std::vector<int64_t> positions;
    for (int i = 0; i < m_examples.size(); ++i) {
        if (!m_card.givesOneClass() || familiesOfClass[m_examples[i].labels.value(0)].size() > 1) {
            positions.push_back(i);
        }
    }
    return positions;
}

ScoreLines Targets::linesForOneClass(const at::Tensor& scores, bool favoursRare) const {
    constexpr int64_t enoughCells = 1'000'000;
    constexpr double pull = 2; // on the offsets toward 0, in examples
    const int64_t classes = scores.size(1);
    const at::Tensor some = m_judged.slice(0, 0, {}, m_judged.numel() * classes / enoughCells + 1);
    const at::Tensor own = scores.index_select(0, some);
    const at::Tensor truth = m_truth.index_select(0, some);
    at::Tensor weights =
        favoursRare ? truth.matmul(truth.sum(0).clamp_min(1).reciprocal()) : at::ones({some.numel()});
    weights = (weights / weights.mean()).unsqueeze(1);
    // As if one more example had come out wrong, so that few of them cannot give a probability near 1.
    const double doubt = 1.0 / static_cast<double>(some.numel() + 2);
    const at::Tensor shares = weights * (truth * (1 - doubt) + doubt / static_cast<double>(classes));

    double sharpness = 1;
    const at::Tensor offsets = at::zeros({classes});
    for (int round = 0; round < 3; ++round) {
        sharpness = bestSharpness([&](double factor) {
            return -(shares * (own * factor + offsets).log_softmax(1)).sum().item<double>();
        });
        for (int step = 0; step < 4; ++step) {
            const at::Tensor chances = (own * sharpness + offsets).softmax(1);
            const at::Tensor slope = (shares - weights * chances).sum(0) - pull * offsets;
            offsets.add_((slope / ((weights * chances * (1 - chances)).sum(0) + pull)).clamp(-2, 2), 0.5);
        }
    }
    return {.slopes = at::full({classes}, sharpness, at::kFloat), .offsets = offsets};
}

ScoreLines Targets::linesForSeveral(const at::Tensor& scores, bool favoursRare) const {
    const ScoreLines lines{.slopes = at::zeros({scores.size(1)}), .offsets = at::zeros({scores.size(1)})};
    const auto given = scores.accessor<float, 2>();
    const auto truth = m_truth.accessor<float, 2>();
    for (int label = 0; label < scores.size(1); ++label) {
        std::vector<std::pair<double, bool>> points(scores.size(0));
        double count = 0;
        for (int i = 0; i < scores.size(0); ++i) {
            points[i] = {given[i][label], truth[i][label] > 0};
            count += truth[i][label];
        }
        const double odds = (count + 1) / (static_cast<double>(points.size()) - count + 1);
        Calibration::Line line = plattLine(points);
        // Where there is nothing to learn, holding an example out lowers its own score.
        line = line.slope > 0 ? line : Calibration::Line{.offset = std::log(odds)};
        lines.slopes[label] = line.slope;
        lines.offsets[label] = line.offset + (favoursRare ? std::max(0.0, -std::log(odds)) : 0);
    }
    return lines;
}

ScoreLines Targets::calibration(const at::Tensor& scores, bool favoursRare) const {
    if (m_card.scale) {
        return {.slopes = at::ones({1}), .offsets = at::zeros({1})};
    }
    return m_card.threshold ? linesForSeveral(scores, favoursRare) : linesForOneClass(scores, favoursRare);
}

at::Tensor Targets::losses(const at::Tensor& logits) const {
    if (m_card.scale) {
        return errors(logits);
    }
    const at::Tensor cells =
        m_card.threshold ? at::softplus(logits * (1 - 2 * m_truth)) : -m_truth * logits.log_softmax(1);
    return cells.sum(1).index_select(0, m_judged);
}

at::Tensor Targets::errors(const at::Tensor& logits) const {
    if (m_card.scale) {
        return (logits - m_truth).square().sum(1);
    }
    const at::Tensor isWrong = m_card.threshold
                                   ? ((logits.sigmoid() >= *m_card.threshold) != (m_truth > 0)).any(1)
                                   : logits.argmax(1) != m_truth.argmax(1);
    return isWrong.to(at::kFloat).index_select(0, m_judged);
}

double Targets::guessingError() const {
    const at::Tensor usual = m_truth.mean(0);
    return errors((m_card.scale ? usual : usual.logit(1e-6)).expand_as(m_truth)).mean().item<double>();
}

double Targets::meanRecall(const at::Tensor& logits) const {
    const at::Tensor truth = m_truth.index_select(0, m_judged);
    const at::Tensor counts = truth.sum(0);
    return ((1 - errors(logits)).matmul(truth) / counts).masked_select(counts > 0).mean().item<double>();
}

Metrics Targets::metrics(const at::Tensor& logits) const {
    Outputs outputs{.logits = toMatrix(logits)};
    for (int row = 0; const Example& example : m_examples) {
        outputs.rows[example.hash] = row++;
    }
    return metricsOf(assess(outputs, m_examples, m_card));
}

} // namespace pupil
