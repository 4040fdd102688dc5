#include "core/metrics/detection.h"

#include "core/annotations/boxes.h"
#include "core/base/random.h"
#include "core/metrics/interval.h"

#include <QHash>

#include <numeric>

namespace pupil {
namespace {

constexpr int recallSteps = 100;
constexpr int noMatch = -1;
constexpr int inCrowd = -2;

double meanOfAll(const std::vector<double>& values) {
    return values.empty() ? 0
                          : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// For each found box, the true ones of its class that it overlaps by half or more.
using Overlaps = std::vector<std::vector<std::pair<int, double>>>;

Overlaps overlapsIn(const BoxComparison& image) {
    const BoxIndex index(image.truth);
    Overlaps all;
    for (const Box& found : image.found) {
        all.emplace_back();
        for (const int i : index.touching(found.area)) {
            const Box& truth = image.truth[i];
            const double overlap = overlapOf(truth, found);
            if (truth.label == found.label && overlap >= 0.5) {
                all.back().emplace_back(i, overlap);
            }
        }
    }
    return all;
}

/// Each in turn takes the free true box that it overlaps most.
std::vector<int> matchesOf(const BoxComparison& image, const Overlaps& overlaps, double needed) {
    std::vector<bool> isTaken(image.truth.size());
    std::vector<int> matches;
    for (const auto& candidates : overlaps) {
        int& match = matches.emplace_back(noMatch);
        double best = needed;
        for (const auto& [i, overlap] : candidates) {
            if (image.truth[i].isCrowd) {
                match = match == noMatch && overlap >= needed ? inCrowd : match;
            } else if (!isTaken[i] && overlap >= best) {
                best = overlap;
                match = i;
            }
        }
        if (match >= 0) {
            isTaken[match] = true;
        }
    }
    return matches;
}

} // namespace

AveragePrecision::AveragePrecision(const QList<BoxComparison>& images, qsizetype classCount, Job& job)
    : m_classes(classCount) {
    QHash<int, int> clusters;
    for (int alone = -1; const BoxComparison& image : images) {
        job.yield();
        const int cluster =
            *clusters
                 .tryInsert(image.cluster >= 0 ? image.cluster : alone--, static_cast<int>(clusters.size()))
                 .iterator;
        for (const Box& box : image.truth) {
            if (!box.isCrowd) {
                m_classes[box.label].truths.push_back(cluster);
            }
        }
        const Overlaps overlaps = overlapsIn(image);
        std::vector<Answer> answers(image.found.size(), {.cluster = cluster});
        for (int step = 0; step < steps; ++step) {
            const std::vector<int> matches =
                matchesOf(image, overlaps, 0.5 + step * ((0.95 - 0.5) / (steps - 1)));
            for (size_t i = 0; i < matches.size(); ++i) {
                answers[i].hits |= static_cast<int>(matches[i] >= 0) << step;
                answers[i].ignored |= static_cast<int>(matches[i] == inCrowd) << step;
            }
        }
        for (size_t i = 0; const Box& box : image.found) {
            m_classes[box.label].answers.emplace_back(answers[i++]).score = box.score;
        }
    }
    for (Tally& tally : m_classes) {
        std::ranges::stable_sort(tally.answers, std::greater(), &Answer::score);
    }
    m_once.assign(clusters.size(), 1);
}

std::vector<double> AveragePrecision::precisions(int label, int step, const std::vector<int>& weights) const {
    const Tally& tally = m_classes[label];
    double truths = 0;
    for (const int cluster : tally.truths) {
        truths += weights[cluster];
    }
    if (truths == 0) {
        return {};
    }
    // At each recall, the best precision that reaches it.
    std::vector<double> best(recallSteps + 1);
    double hits = 0;
    double all = 0;
    int reached = 0;
    for (const Answer& answer : tally.answers) {
        if (const int weight = weights[answer.cluster]; weight > 0 && (answer.ignored >> step & 1) == 0) {
            hits += (answer.hits >> step & 1) * weight;
            all += weight;
            while (reached < recallSteps && hits / truths >= (reached + 1) * (1.0 / recallSteps)) {
                ++reached;
            }
            best[reached] = std::max(best[reached], hits / all);
        }
    }
    for (int i = recallSteps; i > 0; --i) {
        best[i - 1] = std::max(best[i - 1], best[i]);
    }
    return best;
}

std::optional<double> AveragePrecision::at50(int label) const {
    return m_classes[label].truths.empty() ? std::nullopt
                                           : std::optional(meanOfAll(precisions(label, 0, m_once)));
}

std::optional<double> AveragePrecision::overSteps(int label) const {
    std::vector<double> each(steps);
    for (int step = 0; step < steps; ++step) {
        each[step] = meanOfAll(precisions(label, step, m_once));
    }
    return m_classes[label].truths.empty() ? std::nullopt : std::optional(meanOfAll(each));
}

QList<QPointF> AveragePrecision::curveOf(int label) const {
    QList<QPointF> points;
    for (const double precision : precisions(label, 0, m_once)) {
        points.emplace_back(static_cast<double>(points.size()) / recallSteps, precision);
    }
    return points;
}

double AveragePrecision::meanAt50(const std::vector<int>& weights) const {
    std::vector<double> each;
    for (int label = 0; label < std::ssize(m_classes); ++label) {
        if (const std::vector<double> own = precisions(label, 0, weights); !own.empty()) {
            each.push_back(meanOfAll(own));
        }
    }
    return meanOfAll(each);
}

double AveragePrecision::at50() const {
    return meanAt50(m_once);
}

double AveragePrecision::overSteps() const {
    std::vector<double> each;
    for (int label = 0; label < std::ssize(m_classes); ++label) {
        if (const std::optional<double> own = overSteps(label)) {
            each.push_back(*own);
        }
    }
    return meanOfAll(each);
}

std::pair<double, double> AveragePrecision::intervalAt50(Job& job) const {
    const auto clusters = static_cast<int>(m_once.size());
    if (clusters < 2) {
        return {0, 1};
    }
    constexpr int draws = 200;
    const double score = at50();
    std::vector<double> scores;
    for (Random random{0}; scores.size() < draws;) {
        job.yield();
        std::vector<int> weights(clusters);
        for (int i = 0; i < clusters; ++i) {
            ++weights[random.below(clusters)];
        }
        scores.push_back(meanAt50(weights));
    }
    const double mean = meanOfAll(scores);
    std::ranges::transform(scores, scores.begin(),
                           [mean](double own) { return (own - mean) * (own - mean); });
    // Near Student's t, with the spread that resampling a few clusters understates.
    const double reach = (1.96 + 2.4 / (clusters - 1) + 8 / std::pow(clusters - 1, 3)) *
                         std::sqrt(meanOfAll(scores) * clusters / (clusters - 1));
    // Resampling sees no doubt in a perfect score, so it is never surer than a share of the objects would be.
    int objects = 0;
    for (const Tally& tally : m_classes) {
        objects += static_cast<int>(tally.truths.size());
    }
    const int hits = qRound(score * objects);
    return {std::max(0.0, std::min(score - reach, shareAtLeast(hits, objects, 0.025))),
            std::min(1.0, std::max(score + reach, shareAtMost(hits, objects, 0.025)))};
}

QList<ObjectOutcome> outcomesOf(const BoxComparison& image, double threshold) {
    using enum ObjectOutcome::Kind;
    const BoxComparison own{.truth = image.truth, .found = scoringAtLeast(image.found, threshold)};
    const std::vector<int> matches = matchesOf(own, overlapsIn(own), 0.5);
    std::vector<bool> isTaken(own.truth.size());
    QList<ObjectOutcome> outcomes;
    for (int i = 0; i < own.found.size(); ++i) {
        if (matches[i] >= 0) {
            isTaken[matches[i]] = true;
            outcomes.append({.kind = Hit, .truth = matches[i], .found = i});
        }
    }
    const BoxIndex index(own.truth);
    for (int i = 0; i < own.found.size(); ++i) {
        if (matches[i] != noMatch) {
            continue;
        }
        ObjectOutcome& outcome = outcomes.emplace_back(False, -1, i);
        for (const int other : index.touching(own.found[i].area)) {
            if (outcome.kind == False && !isTaken[other] && !own.truth[other].isCrowd &&
                overlapOf(own.truth[other], own.found[i]) >= 0.5) {
                outcome = {.kind = Confused, .truth = other, .found = i};
                isTaken[other] = true;
            }
        }
    }
    for (int i = 0; i < own.truth.size(); ++i) {
        if (!isTaken[i] && !own.truth[i].isCrowd) {
            outcomes.append({.kind = Missed, .truth = i});
        }
    }
    return outcomes;
}

double breakEvenOf(const QList<BoxComparison>& images) {
    std::vector<std::pair<double, double>> answers; // the score of each, and its weight
    double lacking = 0;
    for (const BoxComparison& image : images) {
        // Images weigh about alike, or one crowded one would decide for all.
        const auto objects =
            static_cast<double>(image.truth.size() - std::ranges::count_if(image.truth, &Box::isCrowd));
        const double weight = 1 / (objects + 5);
        lacking += objects * weight;
        for (const ObjectOutcome& outcome : outcomesOf(image, 0)) {
            if (outcome.found >= 0) {
                answers.emplace_back(image.found[outcome.found].score, weight);
            }
        }
    }
    std::ranges::sort(answers, std::greater());
    double lowest = 1;
    for (const auto& [score, weight] : answers) {
        if (lacking < weight / 2) {
            return (lowest + score) / 2;
        }
        lacking -= weight;
        lowest = score;
    }
    return lowest / 2;
}

} // namespace pupil
