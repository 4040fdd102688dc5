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
    void setChart(const Chart& chart); ///< In place of all lines.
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

} // namespace pupil::ui
