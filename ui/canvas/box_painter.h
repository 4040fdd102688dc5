#pragma once

#include "core/dataset/dataset.h"
#include "core/task/prediction.h"

#include <QColor>

class QPainter;

namespace pupil::ui {

struct ShownBox {
    QRectF area; ///< In the image's pixels.
    QColor colour;
    QString caption;
    Qt::PenStyle line = Qt::SolidLine;
    Mask mask;             ///< If it has one, that is shown in place of the box, with no caption.
    double opacity = 0.35; ///< Inside the mask.
};

/// Over an image of that size which fills `target`. Captions appear where their boxes have room, and are few.
void drawBoxes(QPainter& painter, const QList<ShownBox>& boxes, QSizeF image, const QRectF& target);

/// In their classes' colours, with no captions. Crowds are dotted, and a background is faint.
[[nodiscard]] QList<ShownBox> shownBoxes(const QList<Box>& boxes, const QList<ClassInfo>& classes);
/// With their classes and scores.
[[nodiscard]] QList<ShownBox> shownBoxes(const Prediction& answer, const QStringList& classes);

} // namespace pupil::ui
