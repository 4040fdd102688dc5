#pragma once

#include "core/tasks/segment/stroke_learner.h"
#include "core/vision/outliner.h"
#include "ui/canvas/box_painter.h"
#include "ui/canvas/image_view.h"

namespace pupil::ui {

/// A canvas on which masks are painted.
class MaskEditor : public ImageView {
    Q_OBJECT
public:
    enum class Tool { Brush, Eraser, Polygon, Fill, Click };

    MaskEditor();

    void showMasks(const QList<NamedBox>& masks, const Dataset& dataset);
    /// Until it is given its image's masks, an edit would replace them.
    void lock();
    void setGuess(const StrokeGuess& guess); ///< It shows through where nothing is painted.
    void setTool(Tool tool);
    void setClass(const QString& name) { m_class = name; }
    void setBrushWidth(int width) { m_width = width; } ///< In the image's pixels.

    [[nodiscard]] const QList<NamedBox>& masks() const { return m_masks; }
    [[nodiscard]] bool isLocked() const { return m_isLocked || fullSize().isEmpty(); }
    [[nodiscard]] bool isDrawing() const { return m_isPressed; }
    [[nodiscard]] bool hasGuess() const { return !m_guess.isEmpty(); }

    /// With `refines`, it takes the place of the one before.
    void addOutline(const Mask& mask, bool refines);
    void fillRest(const QString& name);

Q_SIGNALS:
    void edited(const QString& title); ///< For the step of undo.
    void prompted(const pupil::OutlinePrompt& prompt, bool refines);
    void widthStepped(int steps);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QColor colourOfClass(const QString& name) const;
    void paintTool(QPainter& painter) const;
    void closePolygon();
    void fillAt(QPoint pixel);
    void prompt(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers);
    void commit(const QList<NamedBox>& masks, const QString& title);
    void refresh();

    QList<NamedBox> m_masks;
    QList<ClassInfo> m_classes;
    AnnotationKind m_kind = AnnotationKind::Masks;
    bool m_isLocked = true;
    QList<ShownBox> m_shown;
    QList<ShownBox> m_guess;
    QImage m_doubts;
    Tool m_tool = Tool::Brush;
    QString m_class;
    int m_width = 8;
    bool m_isPressed = false;
    QList<QPointF> m_points; ///< Of the stroke, the polygon or the drag under way, in the image.
    QPointF m_pointer;       ///< In the widget.
    OutlinePrompt m_prompt;
    QList<NamedBox> m_beforeOutline;
};

} // namespace pupil::ui
