#include "ui/evaluate/inspector.h"

#include "ui/data/picture_grid.h"
#include "ui/predict/probe_view.h"
#include "ui/predict/verdict.h"
#include "ui/widgets/parts.h"

#include <QScreen>

namespace pupil::ui {

Inspector::Inspector(Workbench& bench, PictureGrid& grid, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("A closer look"));
    auto* view = new ProbeView(bench);
    view->setShowsHeat(true);
    auto* verdict = new Verdict;
    connect(view, &ProbeView::answered, verdict, &Verdict::setAnswer);
    QLabel* about = named("inspected", hintLabel());
    const auto stepButton = [this, &grid](const QString& text, Qt::Key key, int step) {
        auto* button = new QPushButton(text);
        button->setShortcut(key);
        connect(button, &QPushButton::clicked, this,
                [&grid, step] { grid.selectRow(grid.currentIndex().row() + step); });
        return button;
    };
    QHBoxLayout* layout = row({view, sidePanel(column({about, verdict}),
                                               holder(row({stepButton(tr("Previous"), Qt::Key_PageUp, -1),
                                                           stepButton(tr("Next"), Qt::Key_PageDown, 1)})))});
    layout->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    layout->setSpacing(pageMargin);
    setLayout(layout);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    resize(screen()->availableSize() * 0.85);

    const auto follow = [this, &grid, view, about] {
        if (const int row = grid.currentIndex().row(); row >= 0) {
            const PictureModel& pictures = grid.pictures();
            about->setText(fill(tr("%1\nLabelled as %2"), pictures.item(row).name(), pictures.label(row)));
            if (std::exchange(m_file, pictures.file(row)) != pictures.file(row)) {
                view->load(m_file);
            }
        }
    };
    connect(grid.selectionModel(), &QItemSelectionModel::currentChanged, this, follow);
    connect(&grid.pictures(), &PictureModel::dataChanged, this, follow);
    connect(&bench.model, &ModelState::modelChanged, this, &QDialog::close);
    follow();
}

} // namespace pupil::ui
