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

Evaluation::Evaluation(QStringList classes)
    : m_classes(std::move(classes)), m_confusion(m_classes.size(), QList<int>(m_classes.size())) {}

void Evaluation::add(int actual, std::span<const float> logits) {
    ++m_confusion[actual][std::ranges::max_element(logits) - logits.begin()];
    m_lossSum += logSumExp(logits) - logits[actual];
    ++m_total;
}

int Evaluation::correct() const {
    int sum = 0;
    for (int i = 0; i < m_classes.size(); ++i) {
        sum += count(i, i);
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
