#include "ui/pages/evaluate/confusion_matrix.h"
#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/save_button.h"

#include <QCheckBox>
#include <QScrollArea>

namespace pupil::ui {
namespace {

SaveButton::Table countsOf(const ClassEvaluation& evaluation) {
    return [evaluation] {
        QList<QStringList> rows{QStringList{tr("True class")} + evaluation.classes()};
        for (int actual = 0; actual < evaluation.classCount(); ++actual) {
            QStringList& row = rows.emplace_back(QStringList{evaluation.classes()[actual]});
            for (int predicted = 0; predicted < evaluation.classCount(); ++predicted) {
                row << toText(evaluation.count(actual, predicted));
            }
        }
        return rows;
    };
}

} // namespace

QWidget* matrixTab(ReviewState& state) {
    auto* matrix = new ConfusionMatrix;
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(matrix);
    auto* showAll = named("wholeMatrix", new QCheckBox(tr("Fit it all in")));
    explain(showAll, {}, tr("Shrinks the cells until every class is in view."));
    auto* save = named("saveMatrix",
                       new SaveButton({.size = [matrix] { return matrix->pageSize(); },
                                       .paint = [matrix](QPaintDevice& device) { matrix->paintPage(device); },
                                       .table = [matrix] { return countsOf(matrix->evaluation()); }}));
    QBoxLayout* footer =
        stretching(0, row({hintLabel(tr("Click a cell to see its images.")), showAll, save}));
    QWidget* tab = holder(column({scroller, holder(footer)}));

    const auto showPick = [&state, matrix] {
        const Pick& pick = state.pick();
        const bool isCell = pick.kind == Pick::Kind::Cell &&
                            std::max(pick.actual, pick.predicted) < matrix->evaluation().classCount();
        matrix->setChosen(isCell ? std::optional(QPoint(pick.predicted, pick.actual)) : std::nullopt);
    };
    followReview(state, tab, [=](const Review& review) {
        matrix->setEvaluation(review.evaluation());
        showAll->setVisible(review.evaluation().classCount() > 20);
        showPick();
    });
    QObject::connect(&state, &ReviewState::pickChanged, tab, showPick);
    QObject::connect(showAll, &QCheckBox::toggled, matrix, &ConfusionMatrix::setShowsAll);
    QObject::connect(matrix, &ConfusionMatrix::cellChosen, tab,
                     [&state, matrix, scroller](int actual, int predicted) {
                         state.setPick({.kind = Pick::Kind::Cell, .actual = actual, .predicted = predicted});
                         // Clear of the names, which cover the top and the left.
                         const QRect cell = matrix->cellRect(actual, predicted);
                         const QPoint underNames = cell.topLeft() - matrix->cellRect(0, 0).topLeft();
                         scroller->ensureVisible(cell.right(), cell.bottom(), 2, 2);
                         scroller->ensureVisible(underNames.x(), underNames.y(), 0, 0);
                     });
    return tab;
}

} // namespace pupil::ui
