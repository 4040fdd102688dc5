#include "ui/app/rail.h"

#include "ui/widgets/colours.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace pupil::ui {
namespace {

class StepDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override {
        return {0, option.fontMetrics.height() + 30};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool current = option.state.testFlag(QStyle::State_Selected);
        const QColor accent = option.palette.color(QPalette::Highlight);
        const QRectF area = QRectF(option.rect).adjusted(8.5, 3.5, -8.5, -3.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (current || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setPen(option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange)
                                ? QPen(accent)
                                : QPen(Qt::NoPen));
            painter->setBrush(faded(accent, current ? 0.16 : 0.07));
            painter->drawRoundedRect(area, 6, 6);
        }
        const QRectF badge(area.left() + 8, area.center().y() - 11, 22, 22);
        painter->setPen(Qt::NoPen);
        painter->setBrush(current ? accent : option.palette.color(QPalette::Mid));
        painter->drawEllipse(badge);
        QFont font = option.font;
        font.setWeight(current ? QFont::DemiBold : QFont::Normal);
        painter->setFont(font);
        painter->setPen(option.palette.color(current ? QPalette::HighlightedText : QPalette::Text));
        painter->drawText(
            badge, Qt::AlignCenter,
            QString::number(qobject_cast<Rail*>(parent())->shownRows().indexOf(index.row()) + 1));
        painter->setPen(option.palette.color(QPalette::Text));
        painter->drawText(area.adjusted(40, 0, 0, 0), Qt::AlignVCenter, index.data().toString());
        painter->restore();
    }
};

} // namespace

Rail::Rail() {
    setAccessibleName(tr("Steps"));
    setFrameShape(NoFrame);
    setFixedWidth(fontMetrics().horizontalAdvance(u'n') * 10 + 66);
    setItemDelegate(new StepDelegate(this));
    setViewportMargins(0, 12, 0, 0);
    setBackgroundRole(QPalette::AlternateBase);
    setAutoFillBackground(true);
    viewport()->setBackgroundRole(QPalette::AlternateBase);
    viewport()->setAttribute(Qt::WA_Hover);
}

Qt::Key Rail::keyOf(int row) const {
    return static_cast<Qt::Key>(Qt::Key_0 + (shownRows().indexOf(row) + 1) % 10);
}

QList<int> Rail::shownRows() const {
    QList<int> rows;
    for (int row = 0; row < count(); ++row) {
        if (!isRowHidden(row)) {
            rows << row;
        }
    }
    return rows;
}

} // namespace pupil::ui
