#include "core/metrics/segmentation.h"

#include "core/annotations/masks.h"
#include "core/base/random.h"
#include "core/metrics/interval.h"

#include <QMap>

namespace pupil {
namespace {

double meanOverClasses(const OverlapTally& tally, double (OverlapTally::Class::*measure)() const) {
    double total = 0;
    int count = 0;
    for (const OverlapTally::Class& own : tally.classes | std::views::filter(&OverlapTally::Class::occurs)) {
        total += (own.*measure)();
        ++count;
    }
    return count > 0 ? total / count : 1;
}

void addTo(OverlapTally::Class& all, const OverlapTally::Class& own) {
    all = {
        .truths = all.truths + own.truths, .found = all.found + own.found, .shared = all.shared + own.shared};
}

} // namespace

double OverlapTally::Class::iou() const {
    return static_cast<double>(shared) / static_cast<double>(std::max<qint64>(1, truths + found - shared));
}

double OverlapTally::Class::dice() const {
    return 2 * static_cast<double>(shared) / static_cast<double>(std::max<qint64>(1, truths + found));
}

void OverlapTally::add(const OverlapTally& other) {
    classes.resize(std::max(classes.size(), other.classes.size()));
    for (qsizetype i = 0; i < other.classes.size(); ++i) {
        addTo(classes[i], other.classes[i]);
    }
}

OverlapTally::Class OverlapTally::sum() const {
    Class all;
    std::ranges::for_each(classes, [&](const Class& own) { addTo(all, own); });
    return all;
}

double OverlapTally::meanIou() const {
    return meanOverClasses(*this, &Class::iou);
}

double OverlapTally::meanDice() const {
    return meanOverClasses(*this, &Class::dice);
}

OverlapTally pixelTallyOf(const BoxComparison& image, QSize size, qsizetype classCount) {
    OverlapTally tally{.classes = QList<OverlapTally::Class>(classCount), .cluster = image.cluster};
    const Mask unknown = unknownIn(image.truth, size);
    for (const Box& truth : image.truth) {
        tally.classes[truth.label].truths += areaOf(truth.mask);
    }
    for (const Box& found : image.found) {
        tally.classes[found.label].found += areaOf(found.mask) - sharedArea(found.mask, unknown);
        for (const Box& truth : image.truth) {
            tally.classes[found.label].shared +=
                truth.label == found.label ? sharedArea(truth.mask, found.mask) : 0;
        }
    }
    return tally;
}

OverlapTally matchTallyOf(const BoxComparison& image, double threshold) {
    OverlapTally::Class all;
    for (const auto& [kind, truth, found] : outcomesOf(image, threshold)) {
        addTo(all, {.truths = truth >= 0 ? 1 : 0,
                    .found = found >= 0 ? 1 : 0,
                    .shared = kind == ObjectOutcome::Kind::Hit ? 1 : 0});
    }
    return {.classes = {all}, .cluster = image.cluster};
}

BoxComparison knownObjectsIn(BoxComparison image, QSize size) {
    const Mask unknown = unknownIn(image.truth, size);
    image.truth.removeIf([](const Box& box) { return box.label < 0; });
    for (Box& box : image.found) {
        const Mask known = without(box.mask, unknown);
        box.mask = 2 * areaOf(known) < areaOf(box.mask) ? Mask() : known;
    }
    image.found.removeIf([](const Box& box) { return box.mask.isEmpty(); });
    return image;
}

OverlapTally sumOf(const QList<OverlapTally>& images) {
    OverlapTally all;
    std::ranges::for_each(images, [&](const OverlapTally& own) { all.add(own); });
    return all;
}

std::pair<double, double> meanIouInterval(const QList<OverlapTally>& images, Job& job) {
    QMap<int, OverlapTally> byCluster;
    for (int alone = -1; const OverlapTally& image : images) {
        byCluster[image.cluster >= 0 ? image.cluster : alone--].add(image);
    }
    const QList<OverlapTally> clusters = byCluster.values();
    if (clusters.size() < 2) {
        return {0, 1};
    }
    constexpr size_t draws = 400;
    std::vector<double> scores(draws);
    Random random{0};
    for (double& score : scores) {
        job.yield();
        OverlapTally drawn;
        for (qsizetype i = 0; i < clusters.size(); ++i) {
            drawn.add(clusters[random.below(static_cast<int>(clusters.size()))]);
        }
        score = drawn.meanIou();
    }
    std::ranges::sort(scores);
    // Drawing from a few clusters understates their spread, about as the normal curve does Student's.
    const double middle = sumOf(images).meanIou();
    const auto count = static_cast<double>(clusters.size());
    const double widening =
        std::sqrt(count / (count - 1)) * (1 + 1.25 / (count - 1) + 2.5 / std::pow(count - 1, 2));
    // A few objects that are all found are no proof either.
    const OverlapTally::Class all = sumOf(images).sum();
    const auto trials = static_cast<int>(std::clamp<qint64>(all.truths + all.found - all.shared, 1, 10'000));
    const int hits = qRound(middle * trials);
    constexpr double risk = 0.025;
    return {
        std::clamp(middle + widening * (scores[draws / 40] - middle), 0.0, shareAtLeast(hits, trials, risk)),
        std::clamp(middle + widening * (scores[draws - 1 - draws / 40] - middle),
                   shareAtMost(hits, trials, risk), 1.0)};
}

} // namespace pupil
