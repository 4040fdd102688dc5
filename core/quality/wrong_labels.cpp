// A label that the classifier disagrees with may be wrong, or the image may be hard. To tell which, the
// true class is treated as hidden, and expectation-maximisation fits how sharp the classifier is together
// with how labels go wrong in this dataset.

#include "core/quality/wrong_labels.h"

#include "core/dataset/readiness.h"
#include "core/embeddings/calibration.h"
#include "core/metrics/reliability.h"
#include "core/vectors/matrix.h"

#include <cmath>

namespace pupil {
namespace {

constexpr int candidateLimit = 10;
constexpr int rounds = 30;
/// A list has its best F1 when it is cut at half that F1, and a good list has about 0.8.
constexpr float leastChance = 0.4F;

/// The ways in which an image comes by another class's label.
enum Slip { AtRandom, ToLookAlike, ByHabit, SlipCount };
using Slips = std::array<double, SlipCount>;

/// One image, with the few classes that it could be. The first is the one that it is labelled.
struct Case {
    std::array<int, candidateLimit> classes{};
    std::array<float, candidateLimit> scores{};
    std::array<float, candidateLimit> seen{};    ///< The chance of each class, from the image alone.
    std::array<float, candidateLimit> fitting{}; ///< The chance of its label, were it of each class.
    std::array<float, candidateLimit> truth{};   ///< The chance of each class, from both.
};

class NoiseModel {
public:
    NoiseModel(const Examples& examples, const cv::Mat& scores)
        : m_classes(scores.cols), m_width(std::min(candidateLimit, scores.cols)), m_cases(scores.rows) {
        std::vector<int> others(m_classes);
        for (int i = 0; i < scores.rows; ++i) {
            const auto own = rowOf(scores, i);
            std::ranges::iota(others, 0);
            std::swap(others[0], others[examples.labels[i].first()]);
            std::partial_sort(others.begin() + 1, others.begin() + m_width, others.end(),
                              [&](int a, int b) { return own[a] > own[b]; });
            for (int j = 0; j < m_width; ++j) {
                m_cases[i].classes.at(j) = others[j];
                m_cases[i].scores.at(j) = own[others[j]];
                m_cases[i].fitting.at(j) = j == 0 ? 0.9F : 0.1F / static_cast<float>(m_classes - 1);
            }
        }
    }

    const std::vector<Case>& fit(Job& job) {
        for (int round = 0; round < rounds; ++round) {
            job.report(tr("Checking labels"), round, rounds);
            if (round % 3 == 0) {
                m_sharpness = bestSharpness([this](double sharpness) { return lossAt(sharpness); });
            }
            infer();
            reweigh();
        }
        return m_cases;
    }

private:
    [[nodiscard]] double lossAt(double sharpness) const {
        std::array<float, candidateLimit> seen{};
        double loss = 0;
        for (size_t i = 0; i < m_cases.size(); i += m_cases.size() / 5000 + 1) {
            soften(std::span(m_cases[i].scores).first(m_width), sharpness, std::span(seen).first(m_width));
            loss -=
                std::log(std::transform_reduce(seen.begin(), seen.end(), m_cases[i].fitting.begin(), 0.0));
        }
        return loss;
    }

    void infer() {
        m_sizes = cv::Mat1d(m_classes, 1, 1e-9);
        m_mixUps = cv::Mat1d(m_classes, m_classes, 0.0);
        m_likeness = cv::Mat1d(m_classes, m_classes, 0.0);
        for (Case& one : m_cases) {
            soften(std::span(one.scores).first(m_width), m_sharpness, std::span(one.seen).first(m_width));
            std::ranges::transform(one.seen, one.fitting, one.truth.begin(), std::multiplies());
            const float sum = std::reduce(one.truth.begin(), one.truth.end());
            for (int j = 0; j < m_width; ++j) {
                const float truth = one.truth.at(j) /= sum;
                m_sizes(one.classes.at(j)) += truth;
                m_mixUps(one.classes.at(j), one.classes[0]) += j > 0 ? truth : 0;
                for (int k = 0; k < m_width; ++k) {
                    m_likeness(one.classes.at(j), one.classes.at(k)) += k != j ? truth * one.seen.at(k) : 0;
                }
            }
        }
        for (int label = 0; label < m_classes; ++label) {
            cv::normalize(m_likeness.row(label), m_likeness.row(label), 1, 0, cv::NORM_L1);
        }
    }

    /// For each slip, the chance that it gives an image of candidate j this image's label. A habit is
    /// judged from the other images alone, or each mistake would be its own evidence.
    [[nodiscard]] Slips slipsOf(const Case& one, int j) const {
        const int from = one.classes.at(j);
        const int to = one.classes[0];
        return {m_weights[AtRandom] / (m_classes - 1), m_weights[ToLookAlike] * m_likeness(from, to),
                m_weights[ByHabit] * std::max(0.0, m_mixUps(from, to) - one.truth.at(j)) / m_sizes(from)};
    }

    void reweigh() {
        Slips blamed{};
        for (const Case& one : m_cases) {
            for (int j = 1; j < m_width; ++j) {
                const Slips slips = slipsOf(one, j);
                const double share = one.truth.at(j) / (std::reduce(slips.begin(), slips.end()) + 1e-12);
                std::ranges::transform(blamed, slips, blamed.begin(),
                                       [share](double sum, double slip) { return sum + share * slip; });
            }
        }
        cv::Mat1d lost;
        cv::reduce(m_mixUps, lost, 1, cv::REDUCE_SUM);
        const auto count = static_cast<double>(m_cases.size());
        // Even a dataset with no other sign of it has the odd wrong label.
        constexpr double leastRate = 0.002;
        m_weights = {std::max(leastRate, blamed[AtRandom] / count), blamed[ToLookAlike] / count,
                     blamed[ByHabit] / (cv::sum(lost)[0] + 1e-12)};
        for (Case& one : m_cases) {
            const int label = one.classes[0];
            const double slipRate = m_weights[AtRandom] + m_weights[ToLookAlike] +
                                    m_weights[ByHabit] * lost(label) / m_sizes(label);
            one.fitting[0] = static_cast<float>(std::max(0.5, 1 - slipRate));
            for (int j = 1; j < m_width; ++j) {
                const Slips slips = slipsOf(one, j);
                one.fitting.at(j) =
                    static_cast<float>(std::min(0.5, std::reduce(slips.begin(), slips.end())));
            }
        }
    }

    int m_classes;
    int m_width;
    std::vector<Case> m_cases;
    double m_sharpness = 1;
    Slips m_weights{0.03, 0.03, 0.3};
    cv::Mat1d m_sizes;    ///< How many images each class truly has.
    cv::Mat1d m_mixUps;   ///< How many of a class (row) bear the label of another (column).
    cv::Mat1d m_likeness; ///< Which other classes (columns) the classifier sees in a class (row).
};

QList<WrongLabel> withOneLabel(const Dataset& dataset, const Examples& examples, const cv::Mat& scores,
                               Job& job) {
    QList<WrongLabel> wrong;
    NoiseModel model(examples, scores);
    for (int i = 0; const Case& one : model.fit(job)) {
        if (1 - one.truth[0] >= leastChance) {
            const int best = one.classes.at(1 + largestAt(std::span(one.truth).subspan(1)));
            wrong.append({.id = examples.items[i]->id,
                          .suggested = dataset.namesOf({examples.classes[best]}),
                          .chance = 1 - one.truth[0]});
        }
        ++i;
    }
    return wrong;
}

cv::Mat scoresAmong(const LabelScores& known, const Dataset& dataset, const Examples& examples) {
    cv::Mat1f scores(static_cast<int>(examples.items.size()), static_cast<int>(examples.classes.size()));
    for (int label = 0; label < scores.cols; ++label) {
        const auto column =
            static_cast<int>(known.classes.indexOf(dataset.classes[examples.classes[label]].name));
        for (int i = 0; i < scores.rows; ++i) {
            scores(i, label) = known.scores.at<float>(known.rows[examples.items[i]->hash], column);
        }
    }
    return scores;
}

/// Each class is a yes or no of its own, and is overruled only where the classifier is all but sure.
QList<WrongLabel> withSeveralLabels(const Dataset& dataset, const Examples& examples, const cv::Mat& scores) {
    constexpr float sure = 0.95F;
    const Calibration calibration(examples, scores);
    QList<WrongLabel> wrong;
    for (int i = 0; i < scores.rows; ++i) {
        const std::vector<float> chances = calibration.probabilities(rowOf(scores, i));
        WrongLabel finding{.id = examples.items[i]->id};
        for (int label = 0; label < scores.cols; ++label) {
            const bool given = examples.labels[i].contains(label);
            const float against = given ? 1 - chances[label] : chances[label];
            finding.chance = std::max(finding.chance, against);
            if (given != (against > sure)) {
                finding.suggested << dataset.classes[examples.classes[label]].name;
            }
        }
        if (finding.chance > sure) {
            finding.suggested = finding.suggested.isEmpty()
                                    ? dataset.namesOf({examples.classes[largestAt(chances)]})
                                    : finding.suggested;
            finding.suggested.sort();
            wrong << finding;
        }
    }
    wrong.removeIf([&](const WrongLabel& finding) {
        return finding.suggested == dataset.namesOf(dataset.find(finding.id)->labels);
    });
    return wrong;
}

} // namespace

QList<WrongLabel> findWrongLabels(const Dataset& dataset, const Features& features, Job& job,
                                  const LabelScores& known) {
    const Examples examples(dataset, features);
    if (dataset.annotationKind() != AnnotationKind::Classes || examples.classes.size() < 2 ||
        examples.classes.size() > classLimit) {
        return {};
    }
    job.report(tr("Checking labels"));
    const cv::Mat scores = known.covers(dataset) ? scoresAmong(known, dataset, examples)
                                                 : Discriminant(examples, features, job).heldOutScores();
    QList<WrongLabel> wrong = dataset.multiLabel ? withSeveralLabels(dataset, examples, scores)
                                                 : withOneLabel(dataset, examples, scores, job);
    std::ranges::stable_sort(wrong, std::greater(), &WrongLabel::chance);
    return wrong;
}

} // namespace pupil
