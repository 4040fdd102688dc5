#include "core/metrics/class_evaluation.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace pupil {
namespace {

double logSumExp(std::span<const float> logits, double sharpness = 1) {
    const double top = std::ranges::max(logits);
    double sum = 0;
    for (const float logit : logits) {
        sum += std::exp((logit - top) * sharpness);
    }
    return top * sharpness + std::log(sum);
}

double probabilityOf(double logit, double normaliser, bool multiLabel) {
    return multiLabel ? 1 / (1 + std::exp(-logit)) : std::exp(logit - normaliser);
}

double shareOf(double part, double whole) {
    return part > 0 ? part / whole : 0;
}

} // namespace

QList<double> probabilitiesOf(std::span<const float> logits, bool multiLabel) {
    const double normaliser = logSumExp(logits);
    QList<double> probabilities;
    for (const float logit : logits) {
        probabilities << probabilityOf(logit, normaliser, multiLabel);
    }
    return probabilities;
}

QList<int> answerOf(const QList<double>& probabilities, std::optional<double> threshold) {
    if (!threshold) {
        return {static_cast<int>(std::ranges::max_element(probabilities) - probabilities.begin())};
    }
    QList<int> labels;
    for (int i = 0; i < probabilities.size(); ++i) {
        if (probabilities[i] >= *threshold) {
            labels << i;
        }
    }
    return labels;
}

double lossOf(std::span<const float> logits, const QList<int>& actual, bool multiLabel, double sharpness) {
    double loss = multiLabel ? 0 : logSumExp(logits, sharpness);
    for (const float logit : multiLabel ? logits : logits.first(0)) {
        loss += logSumExp(std::array{0.0F, logit}, sharpness);
    }
    for (const int label : actual) {
        loss -= logits[label] * sharpness;
    }
    return multiLabel ? loss / static_cast<double>(logits.size()) : loss;
}

void ClassEvaluation::Tally::count(bool isThere, bool isAnswered) {
    if (isThere) {
        ++(isAnswered ? found : missed);
    } else if (isAnswered) {
        ++falseAlarms;
    }
}

ClassEvaluation::Tally& ClassEvaluation::Tally::operator+=(const Tally& other) {
    found += other.found;
    missed += other.missed;
    falseAlarms += other.falseAlarms;
    return *this;
}

double ClassEvaluation::Tally::precision() const {
    return shareOf(found, found + falseAlarms);
}

double ClassEvaluation::Tally::recall() const {
    return shareOf(found, images());
}

double ClassEvaluation::Tally::f1() const {
    return shareOf(2.0 * found, 2.0 * found + missed + falseAlarms);
}

ClassEvaluation::ClassEvaluation(QStringList classes, std::optional<double> threshold)
    : m_classes(std::move(classes)), m_threshold(threshold),
      m_confusion(m_classes.size(), QList<int>(m_classes.size())), m_tallies(m_classes.size()) {}

void ClassEvaluation::add(const QList<int>& actual, std::span<const float> logits, int cluster) {
    Image image{.actual = actual,
                .answer = answerOf(probabilitiesOf(logits, isMultiLabel()), m_threshold),
                .loss = lossOf(logits, actual, isMultiLabel()),
                .normaliser = logSumExp(logits),
                .group =
                    cluster < 0 ? m_groupCount : *m_groupOfCluster.tryInsert(cluster, m_groupCount).iterator};
    m_groupCount = std::max(m_groupCount, image.group + 1);
    std::ranges::sort(image.actual);
    for (int label = 0; label < classCount(); ++label) {
        m_tallies[label].count(actual.contains(label), image.answer.contains(label));
    }
    if (!isMultiLabel()) {
        ++m_confusion[actual.first()][image.answer.first()];
    }
    m_correct += image.actual == image.answer ? 1 : 0;
    m_lossSum += image.loss;
    m_images << image;
    std::ranges::copy(logits, std::back_inserter(m_logits));
}

double ClassEvaluation::accuracy(int image) const {
    std::vector<int> wrong;
    std::ranges::set_symmetric_difference(actual(image), answer(image), std::back_inserter(wrong));
    return 1 - static_cast<double>(wrong.size()) / (isMultiLabel() ? classCount() : 2);
}

double ClassEvaluation::accuracy() const {
    if (!isMultiLabel()) {
        return static_cast<double>(m_correct) / total();
    }
    return 1 - (overall().missed + overall().falseAlarms) / static_cast<double>(m_logits.size());
}

ClassEvaluation::Tally ClassEvaluation::overall() const {
    Tally sum;
    for (const Tally& tally : m_tallies) {
        sum += tally;
    }
    return sum;
}

QString ClassEvaluation::cellText(int actual, int predicted) const {
    return fill(tr("%1 of the %2 images of %3 were taken for %4."), count(actual, predicted), count(actual),
                m_classes[actual], m_classes[predicted]);
}

QList<ClassEvaluation::Mistake> ClassEvaluation::mistakes() const {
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

std::span<const float> ClassEvaluation::logits(int image) const {
    return std::span(m_logits).subspan(image * m_classes.size(), m_classes.size());
}

double ClassEvaluation::probability(int image, int label) const {
    return probabilityOf(logits(image)[label], m_images[image].normaliser, isMultiLabel());
}

QStringList ClassEvaluation::namesOf(const QList<int>& labels) const {
    return labels | std::views::transform([this](int label) { return m_classes[label]; }) |
           std::ranges::to<QStringList>();
}

QString ClassEvaluation::answerText(int image) const {
    const QStringList names = namesOf(answer(image));
    if (names.size() == 1) {
        return fill("%1 %2%", names.first(), qRound(100 * probability(image, answer(image).first())));
    }
    return names.isEmpty() ? tr("none of the classes") : names.join(", ");
}

QList<int> ClassEvaluation::byLoss() const {
    QList<int> images(total());
    std::ranges::iota(images, 0);
    std::ranges::stable_sort(images, std::greater(), [this](int image) { return loss(image); });
    return images;
}

} // namespace pupil
