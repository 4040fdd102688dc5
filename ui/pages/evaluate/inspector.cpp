#include "ui/pages/evaluate/inspector.h"

#include "ui/pages/data/image_grid.h"
#include "ui/pages/predict/explanation_view.h"
#include "ui/pages/predict/verdict.h"
#include "ui/widgets/parts.h"

#include <QScreen>

namespace pupil::ui {

Inspector::Inspector(ExplanationView* view, ImageGrid& grid, QWidget* parent) : QDialog(parent) {
    view->setShowsHeat(true);
    auto* verdict = new Verdict;
    connect(view, &ExplanationView::answered, verdict, &Verdict::setAnswer);
    QLabel* about = named("inspected", hintLabel());
    QWidget* steps = stepButtons(Qt::Key_PageUp, Qt::Key_PageDown,
                                 [&grid](int step) { grid.selectRow(grid.currentIndex().row() + step); });
    setUpDialog(*this, tr("A closer look"), row({view, sidePanel(column({about, verdict}), steps)}));
    layout()->setSpacing(pageMargin);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    resize(screen()->availableSize() * 0.85);

    const auto follow = [this, &grid, view, about] {
        if (const int row = grid.currentIndex().row(); row >= 0) {
            const ImageListModel& images = grid.images();
            about->setText(fill(tr("%1\nLabelled as %2"), images.item(row).name(), images.label(row)));
            if (std::exchange(m_file, images.file(row)) != images.file(row)) {
                view->load(m_file);
            }
        }
    };
    connect(grid.selectionModel(), &QItemSelectionModel::currentChanged, this, follow);
    connect(&grid.images(), &ImageListModel::dataChanged, this, follow);
    follow();
}

} // namespace pupil::ui
