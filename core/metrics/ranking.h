#pragma once

// How well a class's probability sorts its images before the others, whatever the threshold.

#include "core/metrics/class_evaluation.h"

#include <QPointF>

namespace pupil {

class Ranking {
public:
    /// With no class, the answers for all classes are pooled: past a few million, those of every n-th
    /// image.
    Ranking(const ClassEvaluation& evaluation, std::optional<int> label);

    /// The share of true alarms against that of false ones. Empty unless there are images of both kinds.
    [[nodiscard]] QList<QPointF> roc() const;
    [[nodiscard]] std::optional<double> rocArea() const;
    /// Precision against recall, as steps whose area is the average precision. Empty if the class has no
    /// images.
    [[nodiscard]] QList<QPointF> precisionRecall() const;
    [[nodiscard]] std::optional<double> averagePrecision() const;

private:
    struct Cut {
        double found = 0;
        double falseAlarms = 0;
    };
    QList<Cut> m_cuts{Cut{}}; ///< For each distinct probability from the top, so that ties move together.
};

} // namespace pupil
