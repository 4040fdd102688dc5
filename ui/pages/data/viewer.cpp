#include "ui/pages/data/viewer.h"

#include "ui/canvas/image_view.h"
#include "ui/widgets/parts.h"

#include <QAbstractItemView>
#include <QScreen>

namespace pupil::ui {

Viewer::Viewer(const ImageListModel& images, int row, QWidget* parent)
    : QDialog(parent), m_images(images), m_view(new ImageView), m_caption(plainLabel()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Viewer"));
    QWidget* words = holder(column(
        {m_caption, hintLabel(tr("Wheel, + and - zoom. 0 fits, 1 shows actual pixels. Drag to move."))}));
    QWidget* steps = stepButtons(Qt::Key_Left, Qt::Key_Right, [this](int step) { showRow(m_row + step); });
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_view, 1);
    layout->addLayout(stretching(0, ui::row({words, steps})));
    resize(screen()->availableSize() * 0.8);
    connect(&images, &ImageListModel::modelAboutToBeReset, this, &QDialog::close);
    showRow(row);
}

void Viewer::openFrom(QAbstractItemView* view, const ImageListModel& images) {
    connect(view, &QAbstractItemView::activated, view,
            [view, &images](const QModelIndex& index) { (new Viewer(images, index.row(), view))->show(); });
}

void Viewer::showRow(int row) {
    if (row < 0 || row >= m_images.rowCount()) {
        return;
    }
    m_row = row;
    const Item& item = m_images.item(row);
    m_caption->setText(fill(tr("%1 of %2  ·  %3  ·  %4  ·  %5 x %6"), row + 1, m_images.rowCount(),
                            item.name(), m_images.label(row), item.size.width(), item.size.height()));
    m_view->load(m_images.file(row), m_images.dataset().exposure);
}

} // namespace pupil::ui
