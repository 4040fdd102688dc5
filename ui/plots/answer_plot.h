#pragma once

#include "core/metrics/regression.h"
#include "ui/plots/plot.h"

namespace pupil::ui {

/// A model's numbers against the true ones. A right answer lies on the diagonal.
class AnswerPlot : public Plot {
    Q_OBJECT
public:
    AnswerPlot();
    void setAnswers(const Regression& regression);

protected:
    void fitAxes() override;
};

} // namespace pupil::ui
