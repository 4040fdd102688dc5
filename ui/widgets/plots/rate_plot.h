#pragma once

#include "core/training/rate_finder.h"
#include "ui/widgets/plots/plot.h"

namespace pupil::ui {

/// Loss against learning rate. A click picks the rate under the pointer, or a suggestion near it.
class RatePlot : public Plot {
    Q_OBJECT
public:
    RatePlot();
    void addPoint(double rate, double loss);
    void mark(const RateSearch& search);
    void setChosen(double rate);

Q_SIGNALS:
    void ratePicked(double rate);

protected:
    void fitAxes() override;

private:
    void pick(QPointF position);

    QCPGraph* m_curve;
    QList<QCPGraph*> m_marks;
    bool m_isHeldOut = false;
    QCPItemStraightLine* m_chosen;
};

} // namespace pupil::ui
