#pragma once

#include "core/metrics/class_evaluation.h"

#include <QWidget>

namespace pupil::ui {

/// Rows are the true classes, columns the predicted ones. With many classes it asks for more room than
/// a window has, so it belongs in a scroll area, at whose edges the names then stay.
class ConfusionMatrix : public QWidget {
    Q_OBJECT
public:
    ConfusionMatrix();
    void setEvaluation(const ClassEvaluation& evaluation);
    void setChosen(std::optional<QPoint> cell); ///< Column and row.
    void setShowsAll(bool showsAll);            ///< However small that makes the cells.

    [[nodiscard]] const ClassEvaluation& evaluation() const { return m_evaluation; }
    [[nodiscard]] QRect cellRect(int actual, int predicted) const;
    [[nodiscard]] QString describe(QPoint position) const; ///< The cell there in words, or nothing.
    [[nodiscard]] QSize minimumSizeHint() const override;

    [[nodiscard]] QSize
    pageSize() const; ///< For paintPage(), which shows the whole matrix at a readable size.
    void paintPage(QPaintDevice& device) const;

Q_SIGNALS:
    void cellChosen(int actual, int predicted);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void moveEvent(QMoveEvent* /*event*/) override { update(); }

private:
    struct Layout {
        QPoint corner; ///< Of the first cell.
        int side = 1;
        int band = 0; ///< For the names and the titles, above and to the left.

        [[nodiscard]] QRect cell(int row, int column) const {
            return {corner + QPoint(column, row) * side, QSize(side, side)};
        }
    };

    [[nodiscard]] Layout layoutIn(QSize size) const;
    [[nodiscard]] QPoint pinnedCorner(const Layout& layout, const QRect& visible) const;
    [[nodiscard]] std::optional<QPoint> cellAt(QPoint position) const;
    void paintCells(QPainter& painter, const Layout& layout, const QRect& area) const;
    void paintNames(QPainter& painter, const Layout& layout, const QRect& visible) const;

    ClassEvaluation m_evaluation;
    int m_nameWidth = 0;
    bool m_showsAll = false;
    std::optional<QPoint> m_chosen;
};

} // namespace pupil::ui
