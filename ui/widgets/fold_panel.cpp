#include "ui/widgets/fold_panel.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

class FoldHandle : public QAbstractButton {
public:
    FoldHandle() {
        setCheckable(true);
        setChecked(true);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {isChecked() ? 16 : fontMetrics().height() + 12, 40};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QColor accent = palette().color(QPalette::Highlight);
        const QColor resting = isChecked() ? Qt::transparent : palette().color(QPalette::AlternateBase);
        painter.setPen(hasFocus() ? QPen(accent) : QPen(Qt::NoPen));
        painter.setBrush(underMouse() ? faded(accent, 0.14) : resting);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        const QColor ink = palette().color(QPalette::Text);
        drawIcon(painter, {width() / 2 - 8, 7, 16, 16}, isChecked() ? "right" : "left", ink);
        if (!isChecked()) {
            painter.setPen(ink);
            painter.rotate(90);
            painter.drawText(QRect(32, -width(), height(), width()), Qt::AlignVCenter, text());
        }
    }
};

} // namespace

FoldPanel::FoldPanel(const QString& title, QWidget* content) : m_handle(new FoldHandle) {
    m_handle->setText(title);
    m_handle->setToolTip(tr("Folds this panel away, or brings it back."));
    content->setFixedWidth(sidePanelWidth);
    setLayout(row({m_handle, content}));
    layout()->setSpacing(4);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    connect(m_handle, &QAbstractButton::toggled, content, [this, content](bool isOpen) {
        content->setVisible(isOpen);
        m_handle->updateGeometry();
    });
}

} // namespace pupil::ui
