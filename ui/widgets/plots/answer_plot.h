#pragma once

#include "core/metrics/regression.h"
#include "ui/widgets/plots/plot.h"

namespace pupil::ui {

/// A regression's predictions against the true values. A right one lies on the diagonal.
class AnswerPlot : public Plot {
    Q_OBJECT
public:
    AnswerPlot();
    void setAnswers(const Regression& regression);

protected:
    void fitAxes() override;
};

} // namespace pupil::ui
