#include "core/metrics/evaluation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pupil {
namespace {

double logSumExp(std::span<const float> logits) {
    const double top = std::ranges::max(logits);
    double sum = 0;
    for (const float logit : logits) {
        sum += std::exp(logit - top);
    }
    return top + std::log(sum);
}

} // namespace

QList<double> softmax(std::span<const float> logits) {
    const double normaliser = logSumExp(logits);
    QList<double> probabilities;
    for (const float logit : logits) {
        probabilities << std::exp(logit - normaliser);
    }
    return probabilities;
}

QList<double> sigmoids(std::span<const float> logits) {
    QList<double> probabilities;
    for (const double logit : logits) {
        probabilities << 1 / (1 + std::exp(-logit));
    }
    return probabilities;
}

double Evaluation::Tally::f1() const {
    return found > 0 ? 2.0 * found / (2 * found + missed + falseAlarms) : 0;
}

Evaluation::Evaluation(QStringList classes, std::optional<double> threshold)
    : m_classes(std::move(classes)), m_threshold(threshold),
      m_confusion(m_classes.size(), QList<int>(m_classes.size())), m_tallies(m_classes.size()) {}

void Evaluation::add(const QList<int>& actual, std::span<const float> logits) {
    ++m_total;
    if (!m_threshold) {
        const auto predicted = std::ranges::max_element(logits) - logits.begin();
        ++m_confusion[actual.first()][predicted];
        m_correct += predicted == actual.first() ? 1 : 0;
        m_lossSum += logSumExp(logits) - logits[actual.first()];
        return;
    }
    const QList<double> probabilities = sigmoids(logits);
    bool allRight = true;
    for (int i = 0; i < m_classes.size(); ++i) {
        const bool there = actual.contains(i);
        if (probabilities[i] >= *m_threshold) {
            ++(there ? m_tallies[i].found : m_tallies[i].falseAlarms);
        } else if (there) {
            ++m_tallies[i].missed;
        }
        allRight = allRight && there == (probabilities[i] >= *m_threshold);
        m_lossSum += (logSumExp(std::array{0.0F, logits[i]}) - (there ? logits[i] : 0)) /
                     static_cast<double>(m_classes.size());
    }
    m_correct += allRight ? 1 : 0;
}

double Evaluation::accuracy() const {
    if (!isMultiLabel()) {
        return static_cast<double>(m_correct) / m_total;
    }
    return 1 - (overall().missed + overall().falseAlarms) / static_cast<double>(m_total * m_classes.size());
}

Evaluation::Tally Evaluation::overall() const {
    Tally sum;
    for (const Tally& tally : m_tallies) {
        sum = {.found = sum.found + tally.found,
               .missed = sum.missed + tally.missed,
               .falseAlarms = sum.falseAlarms + tally.falseAlarms};
    }
    return sum;
}

int Evaluation::count(int actual) const {
    return std::reduce(m_confusion[actual].begin(), m_confusion[actual].end());
}

QList<Evaluation::Mistake> Evaluation::mistakes() const {
    QList<Mistake> result;
    for (int actual = 0; actual < m_classes.size(); ++actual) {
        for (int predicted = 0; predicted < m_classes.size(); ++predicted) {
            if (predicted != actual && count(actual, predicted) > 0) {
                result.append({.actual = actual, .predicted = predicted, .count = count(actual, predicted)});
            }
        }
    }
    std::ranges::stable_sort(result, std::greater(), &Mistake::count);
    return result;
}

} // namespace pupil
