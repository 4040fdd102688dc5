#include "ui/data/viewer.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/picture_view.h"

#include <QAbstractItemView>
#include <QScreen>

namespace pupil::ui {

Viewer::Viewer(const PictureModel& pictures, int row, QWidget* parent)
    : QDialog(parent), m_pictures(pictures), m_view(new PictureView), m_caption(plainLabel()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Viewer"));
    const auto stepButton = [this](const QString& text, Qt::Key key, int step) {
        auto* button = new QPushButton(text);
        button->setShortcut(key);
        button->setAutoDefault(false);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QPushButton::clicked, this, [this, step] { showRow(m_row + step); });
        return button;
    };
    QHBoxLayout* footer =
        ui::row({stepButton(tr("Previous"), Qt::Key_Left, -1), stepButton(tr("Next"), Qt::Key_Right, 1)});
    footer->insertWidget(
        0,
        holder(column(
            {m_caption, hintLabel(tr("Wheel, + and - zoom. 0 fits, 1 shows actual pixels. Drag to move."))})),
        1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_view, 1);
    layout->addLayout(footer);
    resize(screen()->availableSize() * 0.8);
    connect(&pictures, &PictureModel::modelAboutToBeReset, this, &QDialog::close);
    showRow(row);
}

void Viewer::openFrom(QAbstractItemView* view, const PictureModel& pictures) {
    connect(view, &QAbstractItemView::activated, view, [view, &pictures](const QModelIndex& index) {
        (new Viewer(pictures, index.row(), view))->show();
    });
}

void Viewer::showRow(int row) {
    if (row < 0 || row >= m_pictures.rowCount()) {
        return;
    }
    m_row = row;
    const Item& item = m_pictures.item(row);
    m_caption->setText(fill(tr("%1 of %2  ·  %3  ·  %4  ·  %5 x %6"), row + 1, m_pictures.rowCount(),
                            item.name(), m_pictures.label(row), item.size.width(), item.size.height()));
    m_view->load(m_pictures.file(row), m_pictures.dataset().exposure);
}

} // namespace pupil::ui
