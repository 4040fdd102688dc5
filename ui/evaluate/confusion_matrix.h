#pragma once

#include "core/metrics/evaluation.h"

#include <QWidget>

namespace pupil::ui {

/// Rows are the true classes, columns the model's answers. With many classes it asks for more room than
/// a window has, so it belongs in a scroll area.
class ConfusionMatrix : public QWidget {
    Q_OBJECT
public:
    ConfusionMatrix();
    void setEvaluation(const Evaluation& evaluation);
    [[nodiscard]] QRect cellRect(int actual, int predicted) const;
    [[nodiscard]] QString describe(QPoint position) const; ///< The cell there in words, or nothing.
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] int classCount() const { return static_cast<int>(m_evaluation.classes().size()); }
    [[nodiscard]] int cellSide() const;
    [[nodiscard]] QPoint cellAt(QPoint position) const; ///< Column and row, clamped to the matrix.
    void paintNames(QPainter& painter) const;

    Evaluation m_evaluation;
    int m_nameWidth = 0;
};

} // namespace pupil::ui
