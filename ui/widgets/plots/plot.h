#pragma once

#include "core/metrics/chart.h"
#include "ui/widgets/plots/save_button.h"

#include <QTimer>

#include <qcustomplot.h>

namespace pupil::ui {

/// A chart in the window's colours. It redraws a few times a second at most, however fast points come.
class Plot : public QCustomPlot {
    Q_OBJECT
public:
    Plot(const QString& xTitle, const QString& yTitle);

    QCPGraph* addLine(const QString& name, const QColor& colour, bool withMarkers = false);
    QCPGraph* addBars(const QString& name, const QColor& colour); ///< For Bins to fill.
    void setChart(const Chart& chart);                            ///< In place of all lines.
    void placeLegend(Qt::Alignment corner);
    void clearPoints();
    void redrawSoon();

protected:
    virtual void fitAxes(); ///< Before each redraw. By default, y from zero to the highest point.
    [[nodiscard]] virtual SaveButton::Table table() const; ///< A row for each point.
    bool event(QEvent* event) override;

private:
    void applyPalette();
    QTimer m_timer;
};

/// Equal steps that cover a range, for a histogram.
class Bins {
public:
    Bins(double low, double high, int count)
        : m_low(low), m_step(high > low ? (high - low) / count : 1), m_count(count) {}

    void show(QCPGraph& bars, const QList<double>& values) const;
    [[nodiscard]] QCPRange range() const {
        return {m_low - m_step, m_low + (m_count + 1) * m_step};
    } ///< With a margin.

private:
    double m_low;
    double m_step;
    int m_count;
};

} // namespace pupil::ui
