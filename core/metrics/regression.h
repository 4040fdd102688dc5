#pragma once

#include "core/base/numbers.h"

#include <QList>
#include <QPointF>

namespace pupil {

/// A model's answers to questions whose numbers are known.
struct Regression {
    QList<QPointF> pairs; ///< The true number as x, and the answer as y.
    Scale scale;          ///< Of the training numbers.

    [[nodiscard]] int total() const { return static_cast<int>(pairs.size()); }
    [[nodiscard]] double error(int i) const { return pairs[i].y() - pairs[i].x(); }
    [[nodiscard]] double rmse() const;
    [[nodiscard]] double meanAbsoluteError() const;
    /// The mean squared error over the training numbers' variance, so that guessing costs about 1.
    [[nodiscard]] double loss() const;
    [[nodiscard]] double baseline() const; ///< The RMSE of always answering the training numbers' mean.
    /// The share of these numbers' variance that the answers explain. None if they have no variance.
    [[nodiscard]] std::optional<double> explained() const;
    [[nodiscard]] QList<int> byError() const; ///< The largest first.
};

// For people.
[[nodiscard]] QString summaryOf(const Regression& regression);
[[nodiscard]] QString answerText(const Regression& regression, int i);

} // namespace pupil
