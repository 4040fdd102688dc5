#pragma once

#include "ui/canvas/box_view.h"

namespace pupil::ui {

/// A canvas on which boxes are drawn, moved, resized, relabelled and deleted, by the mouse and by keys.
class BoxEditor : public BoxView {
    Q_OBJECT
public:
    BoxEditor();

    /// The selection stays if its box does. Proposed boxes are dashed.
    void show(const QList<NamedBox>& boxes, const QList<ClassInfo>& classes, bool areProposed = false);
    [[nodiscard]] const QList<NamedBox>& boxes() const { return m_boxes; }
    [[nodiscard]] int selected() const { return m_selected; } ///< Or -1.
    [[nodiscard]] bool isDragging() const { return m_drag.has_value(); }
    /// Until it has been given its image's boxes, an edit would replace them.
    void setLocked(bool isLocked) { m_isLocked = isLocked; }
    [[nodiscard]] bool isLocked() const { return m_isLocked; }

    void setClass(const QString& name) { m_class = name; } ///< Of new boxes.
    /// With a side, a click adds a box of that many pixels.
    void setClickSide(std::optional<double> side) { m_clickSide = side; }
    void addObject(const QRectF& area); ///< It is not selected, so that a class's key is for the next.
    void relabelSelection(const QString& name);

Q_SIGNALS:
    void edited(const QString& title); ///< For the step of undo.
    void clickedBeside(QPointF place); ///< On the image, and on no box, with no side for it.

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Drag {
        QPointF from;    ///< In the image.
        QRectF before;   ///< Null for a new box.
        Qt::Edges edges; ///< That follow the pointer. All four move the box.
        bool hasMoved = false;
    };

    [[nodiscard]] Qt::Edges edgesAt(QPointF position) const; ///< Of the selected box.
    [[nodiscard]] int boxAt(QPointF place) const;
    [[nodiscard]] QRectF whole() const { return {{}, fullSize()}; }
    void follow(Drag& drag, QPointF place);
    void click(QPointF place);
    void add(const QRectF& area);
    void nudge(QPointF offset, bool resizes);
    void select(int position);
    void commit(const QString& title);
    void refresh();

    QList<NamedBox> m_boxes;
    QList<ClassInfo> m_classes;
    bool m_areProposed = false;
    bool m_isLocked = false;
    int m_selected = -1;
    QString m_class;
    std::optional<double> m_clickSide;
    std::optional<Drag> m_drag;
};

} // namespace pupil::ui
