#pragma once

#include "ui/widgets/plots/plot.h"

namespace pupil::ui {

/// Images as dots. Dragging draws a lasso, the wheel zooms, dragging with Shift or the right button moves,
/// and a double click shows all.
class MapPlot : public Plot {
    Q_OBJECT
public:
    struct Dot {
        QPointF place; ///< From (0, 0) to (1, 1).
        int id = 0;
        QString path;
        QString label;
        QColor colour;
        bool isMistake = false;
    };

    MapPlot();
    void setDots(const QList<Dot>& dots);
    [[nodiscard]] const QList<Dot>& dots() const { return m_dots; }
    [[nodiscard]] QPointF pixelOf(const Dot& dot) const;
    void showAll();

Q_SIGNALS:
    void lassoed(const QSet<int>& ids);

protected:
    void fitAxes() override {}
    [[nodiscard]] SaveButton::Table table() const override;
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] const Dot* dotAt(QPointF position) const;
    void drawLasso();

    QList<Dot> m_dots;
    QCPCurve* m_outline;
    QPolygonF m_lasso; ///< In pixels, while it is drawn.
    QPointF m_lastMouse;
};

} // namespace pupil::ui
