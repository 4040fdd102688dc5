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

    auto* mistakesTable = new Table(mistakes, tr("Commonest mistakes"), 2);
    auto* tallies = named(
        "tallies",
        new TextTableModel({tr("Class"), tr("Found"), tr("Missed"), tr("False alarms"), tr("F1")}, this));
    auto* results = new QStackedWidget;
    results->addWidget(scroller);
    results->addWidget(new Table(tallies, tr("Results by class")));

    QVBoxLayout* facts =
        column({heading(tr("Accuracy")), accuracy, detail, mistakesTitle, mistakesTable,
                named("toPredict", linkTo(Workbench::Page::Predict, tr("Next: try it on a new picture")))});
    facts->insertSpacing(3, 10);
    facts->setStretchFactor(mistakesTable, 1);
    facts->insertStretch(facts->count() - 1);
    QWidget* side = holder(facts);
    side->setFixedWidth(sidePanelWidth);
    setParts(emptyPage(tr("No results yet"),
                       tr("Train a model. Its accuracy, and the classes that it confuses, will appear here."),
                       {linkTo(Workbench::Page::Train, tr("Go to Train"))}),
             row({results, side}));

    connect(&bench.training, &TrainingState::trained, this, [=, this](const TrainingResult& result) {
        const Evaluation& evaluation = result.evaluation;
        accuracy->setText(percentText(evaluation.accuracy()));
        results->setCurrentIndex(evaluation.isMultiLabel() ? 1 : 0);
        QList<Evaluation::Mistake> rows;
        if (evaluation.isMultiLabel()) {
            detail->setText(fill(tr("Of the yes-or-no answers, one per class. Every label is right on %1 of "
                                    "%2 validation pictures. F1 %3, loss %4."),
                                 evaluation.correct(), evaluation.total(), evaluation.overall().f1(),
                                 evaluation.loss()));
            tallies->setRows(evaluation.classes().size(), [evaluation](int i) {
                const Evaluation::Tally& tally = evaluation.tallies()[i];
                return QStringList{evaluation.classes()[i], toText(tally.found), toText(tally.missed),
                                   toText(tally.falseAlarms), toText(tally.f1())};
            });
        } else {
            matrix->setEvaluation(evaluation);
            detail->setText(
                fill(tr("%1 right of %2 validation pictures, none of which it was trained on. Loss %3."),
                     evaluation.correct(), evaluation.total(), evaluation.loss()));
            rows = evaluation.mistakes();
        }
        mistakesTitle->setText(rows.isEmpty() ? tr("No mistakes") : tr("Commonest mistakes"));
        mistakesTitle->setHidden(evaluation.isMultiLabel());
        mistakesTable->setHidden(evaluation.isMultiLabel());
        mistakes->setRows(rows.size(), [rows, classes = evaluation.classes()](int i) {
            return QStringList{classes[rows[i].actual], classes[rows[i].predicted], toText(rows[i].count)};
        });
        setHasContent(true);
    });
}

} // namespace pupil::ui
