#include "ui/pages/train/search_view.h"

#include "ui/pages/train/setting_rows.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"
#include "ui/widgets/text_table.h"

#include <QFormLayout>
#include <QLabel>

namespace pupil::ui {
namespace {

/// Scores lie close together, so its axis does not begin at zero.
class TrialPlot : public Plot {
public:
    TrialPlot() : Plot(pupil::tr("Seconds"), axisTitle(measures::accuracy)) {
        addLine(pupil::tr("Kept"), colours::green, true)->setLineStyle(QCPGraph::lsStepLeft);
        addLine(pupil::tr("Dropped"), colours::orange, true)->setLineStyle(QCPGraph::lsNone);
        placeLegend(Qt::AlignBottom | Qt::AlignRight);
    }

    bool showsShares = true;

protected:
    void fitAxes() override {
        rescaleAxes();
        xAxis->setRange(0, 1.05 * std::max(1.0, xAxis->range().upper));
        yAxis->scaleRange(1.4);
        if (showsShares) {
            yAxis->setRangeUpper(std::min(yAxis->range().upper, 101.0));
        }
    }
};

void showReasons(QFormLayout& form, const QList<PlanChoice>& choices) {
    while (form.rowCount() > 0) {
        form.removeRow(0);
    }
    for (const PlanChoice& choice : choices) {
        QLabel* title = hintLabel(settingTitle(choice.setting));
        title->setWordWrap(false);
        form.addRow(title, named("choiceReason", plainLabel(withoutFlags(choice.reason))));
    }
}

} // namespace

QWidget* searchView(TrainingState& training) {
    auto* plot = named("searchPlot", new TrialPlot);
    auto* rows = named("trials", new TextTableModel(trialTableHeaders(measures::accuracy), plot));
    auto* table = new Table(rows, tr("What was tried"));
    QObject::connect(rows, &TextTableModel::rowsInserted, table, &Table::scrollToBottom);
    auto* reasons = new QFormLayout;
    QVBoxLayout* below = column({holder(reasons)});
    below->addStretch();

    QHBoxLayout* above = row();
    above->addWidget(plot, 2);
    above->addWidget(table, 3);
    QVBoxLayout* layout =
        column({hintLabel(tr("Pupil tries backbones and inputs by cross-validation on the training images "
                             "alone, and keeps what helps. Stop keeps the best so far."))});
    layout->addLayout(above, 1);
    layout->addWidget(scrolling(below), 1);
    layout->setContentsMargins(0, 8, 0, 0);
    QWidget* view = holder(layout);

    const auto trials = std::make_shared<QList<TrialEvent>>();
    const auto clear = [=] {
        trials->clear();
        plot->clearPoints();
        rows->setHeaders(trialTableHeaders(measures::accuracy));
        showReasons(*reasons, {});
    };
    QObject::connect(&training, &TrainingState::cleared, view, clear);
    QObject::connect(&training, &TrainingState::trainingBegan, view, clear);
    QObject::connect(&training, &TrainingState::choicesKnown, view,
                     [reasons](const QList<PlanChoice>& choices) { showReasons(*reasons, choices); });
    QObject::connect(&training, &TrainingState::trainingEvent, view, [=](const Event& event) {
        const auto* trial = std::get_if<TrialEvent>(&event);
        if (trial == nullptr) {
            return;
        }
        if (trials->isEmpty()) {
            rows->setHeaders(trialTableHeaders(trial->heldOut.measure));
            plot->yAxis->setLabel(axisTitle(trial->heldOut.measure));
            plot->showsShares = trial->heldOut.measure.isShare;
        }
        trials->append(*trial);
        rows->setRows(trials->size(), [all = *trials](int i) { return trialTableRow(all[i]); });
        plot->graph(trial->isKept ? 0 : 1)->addData(trial->seconds, plotted(trial->heldOut));
        plot->redrawSoon();
    });
    return view;
}

} // namespace pupil::ui
