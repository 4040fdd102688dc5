#include "ui/evaluate/evaluate_page.h"

#include "ui/evaluate/confusion_matrix.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QScrollArea>

namespace pupil::ui {

EvaluatePage::EvaluatePage(Workbench& bench) : Page(bench) {
    auto* matrix = new ConfusionMatrix;
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(matrix);
    QLabel* accuracy = named("accuracy", heading({}, 2.6));
    QLabel* detail = hintLabel();
    QLabel* mistakesTitle = heading();
    auto* mistakes = new TextTableModel({tr("True class"), tr("Taken for"), tr("Times")}, this);

    QVBoxLayout* facts =
        column({heading(tr("Accuracy")), accuracy, detail, mistakesTitle,
                new Table(mistakes, tr("Commonest mistakes"), 2),
                named("toPredict", linkTo(Workbench::Page::Predict, tr("Next: try it on a new picture")))});
    facts->insertSpacing(3, 10);
    QWidget* side = holder(facts);
    side->setFixedWidth(sidePanelWidth);
    setParts(emptyPage(tr("No results yet"),
                       tr("Train a model. Its accuracy, and the classes that it confuses, will appear here."),
                       {linkTo(Workbench::Page::Train, tr("Go to Train"))}),
             row({scroller, side}));

    connect(&bench.training, &TrainingState::trained, this, [=, this](const TrainingResult& result) {
        const Evaluation& evaluation = result.evaluation;
        matrix->setEvaluation(evaluation);
        accuracy->setText(percentText(evaluation.accuracy()));
        detail->setText(
            fill(tr("%1 right of %2 validation pictures, none of which it was trained on. Loss %3."),
                 evaluation.correct(), evaluation.total(), evaluation.loss()));
        const QList<Evaluation::Mistake> rows = evaluation.mistakes();
        mistakesTitle->setText(rows.isEmpty() ? tr("No mistakes") : tr("Commonest mistakes"));
        mistakes->setRows(rows.size(), [rows, classes = evaluation.classes()](int i) {
            return QStringList{classes[rows[i].actual], classes[rows[i].predicted], toText(rows[i].count)};
        });
        setHasContent(true);
    });
}

} // namespace pupil::ui
