#include "ui/pages/evaluate/inspector.h"

#include "ui/pages/data/viewer.h"
#include "ui/pages/predict/explained_image.h"
#include "ui/pages/predict/verdict.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

Inspector::Inspector(ExplanationView* view, ImageGrid& grid)
    : m_view(view), m_grid(grid), m_about(named("inspected", hintLabel())) {
    const auto leave = [this] { Q_EMIT closeWanted(); };
    view->setShowsHeat(true);
    QLabel* answer = named("inspectedAnswer", heading({}, 1));
    answer->setWordWrap(true);
    connect(view, &ExplanationView::answered, answer, [answer](const Prediction& prediction) {
        answer->setText(cellsOf(prediction).sliced(1).join(u' '));
    });
    QVBoxLayout* words = column({answer, m_about});
    words->setSpacing(0);
    setLayout(stretching(
        1,
        column({holder(stretching(0, row({holder(words), stepButtons(grid, tr("Charts"), leave)}))), view})));
    setFocusProxy(&view->canvas());
    shareKeys(view->canvas(), grid, leave);
    connect(grid.selectionModel(), &QItemSelectionModel::currentChanged, this, &Inspector::follow);
    connect(&grid.images(), &ImageListModel::dataChanged, this, &Inspector::follow);
}

void Inspector::showEvent(QShowEvent* /*event*/) {
    m_file.clear(); // the model may be another by now
    follow();
}

void Inspector::follow() {
    if (const int at = m_grid.currentIndex().row(); at >= 0 && isVisible()) {
        const ImageListModel& images = m_grid.images();
        m_about->setText(fill(tr("Labelled as %1"), images.label(at)));
        if (std::exchange(m_file, images.file(at)) != images.file(at)) {
            m_view->load(m_file);
        }
    }
}

} // namespace pupil::ui
