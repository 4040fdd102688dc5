#pragma once

#include "core/dataset/pixels.h"
#include "ui/widgets/plots/plot.h"

namespace pupil::ui {

/// Pixel values, with a band for the intensity range. Dragging moves the band's nearer edge.
class HistogramPlot : public Plot {
    Q_OBJECT

public:
    HistogramPlot();

    void setHistogram(const Histogram& histogram);
    void setRange(IntensityRange range);

Q_SIGNALS:
    void rangeDragged(pupil::IntensityRange range); ///< When the button is let go.

protected:
    void fitAxes() override;

private:
    void dragTo(QPointF position);

    QCPGraph* m_bars;
    QCPItemRect* m_band;
    IntensityRange m_extent;
    IntensityRange m_range;
    double IntensityRange::* m_dragged = nullptr;
};

} // namespace pupil::ui
