// Found masks against true ones. Pixels that are unknown count for nothing.
#pragma once

#include "core/metrics/detection.h"

namespace pupil {

/// Of pixels or of objects, for each class.
struct OverlapTally {
    struct Class {
        qint64 truths = 0;
        qint64 found = 0;
        qint64 shared = 0;

        [[nodiscard]] bool occurs() const { return truths + found > 0; }
        [[nodiscard]] double iou() const;
        [[nodiscard]] double dice() const;
    };
    QList<Class> classes;
    int cluster = -1; ///< As in Item.

    void add(const OverlapTally& other);
    [[nodiscard]] Class sum() const;
    // The means over the classes that are true or found somewhere, or 1 with none.
    [[nodiscard]] double meanIou() const;
    [[nodiscard]] double meanDice() const;
};

[[nodiscard]] OverlapTally pixelTallyOf(const BoxComparison& image, QSize size, qsizetype classCount);
/// All classes are tallied as one, whose IoU is TP / (TP + FP + FN). A hit needs the right class.
[[nodiscard]] OverlapTally matchTallyOf(const BoxComparison& image, double threshold);
/// Only objects: without the background, whose label is -1, and those found that lie mostly where nothing is
/// known.
[[nodiscard]] BoxComparison knownObjectsIn(BoxComparison image, QSize size);

[[nodiscard]] OverlapTally sumOf(const QList<OverlapTally>& images);
/// Of 95% confidence for the sum's meanIou(), by resampling clusters. One cluster tells nothing.
[[nodiscard]] std::pair<double, double> meanIouInterval(const QList<OverlapTally>& images, Job& job);

} // namespace pupil
