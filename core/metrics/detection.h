// Found boxes against true ones, as the COCO benchmark scores them, but with no limit on an image's objects.
#pragma once

#include "core/annotations/annotation.h"
#include "core/jobs/job.h"

#include <QPointF>

#include <optional>

namespace pupil {

/// The boxes of one image. The surest of those found come first.
struct BoxComparison {
    QList<Box> truth;
    QList<Box> found;
    int cluster = -1; ///< As in Item.
};

class AveragePrecision {
public:
    static constexpr int steps = 10; ///< Of the overlap that a hit needs, from 0.5 to 0.95.

    AveragePrecision(const QList<BoxComparison>& images, qsizetype classCount, Job& job);

    // None for a class that has no true box.
    [[nodiscard]] std::optional<double> at50(int label) const;
    [[nodiscard]] std::optional<double> overSteps(int label) const;
    /// Precision against recall, at an overlap of 0.5.
    [[nodiscard]] QList<QPointF> curveOf(int label) const;

    // The means over the classes that have one, or 0.
    [[nodiscard]] double at50() const;
    [[nodiscard]] double overSteps() const;
    /// Of 95% confidence for at50(), by resampling clusters. One cluster tells nothing.
    [[nodiscard]] std::pair<double, double> intervalAt50(Job& job) const;

private:
    struct Answer {
        double score = 0;
        int cluster = 0;
        int hits = 0;    ///< A bit for each step.
        int ignored = 0; ///< Likewise.
    };
    struct Tally {
        std::vector<Answer> answers; ///< The surest first.
        std::vector<int> truths;     ///< The cluster of each.
    };

    /// At 101 recalls, with each cluster counted so many times. Empty if nothing is to be found.
    [[nodiscard]] std::vector<double> precisions(int label, int step, const std::vector<int>& weights) const;
    [[nodiscard]] double meanAt50(const std::vector<int>& weights) const;

    std::vector<Tally> m_classes;
    std::vector<int> m_once; ///< A weight of 1 for each cluster.
};

/// What became of an object, true or found, at an overlap of 0.5.
struct ObjectOutcome {
    enum class Kind { Hit, Missed, False, Confused };
    Kind kind = Kind::Hit;
    int truth = -1; ///< Positions among the image's boxes.
    int found = -1;
};

/// Of the boxes that reach the threshold. Those that lie in a crowd of their class have none.
[[nodiscard]] QList<ObjectOutcome> outcomesOf(const BoxComparison& image, double threshold);

/// The threshold at which as many objects are found as there are, so that counts are neither high nor low.
[[nodiscard]] double breakEvenOf(const QList<BoxComparison>& images);

} // namespace pupil
