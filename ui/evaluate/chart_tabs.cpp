#include "ui/evaluate/result_tabs.h"
#include "ui/plots/answer_plot.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

QWidget* answersTab(ReviewState& state) {
    auto* plot = named("answerPlot", new AnswerPlot);
    followReview(state, plot,
                 [plot](const Review& review) { plot->setAnswers(review.assessment.regression); });
    return plot;
}

QWidget* curvesTab(ReviewState& state) {
    auto* classes = named("curveClass", new QComboBox);
    explain(classes, tr("Class"), tr("The class whose curves are drawn, against all the others."));
    classes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* roc = named("rocPlot", new Plot(tr("False positive rate"), tr("True positive rate")));
    auto* recall = named("recallPlot", new Plot(tr("Recall"), tr("Precision")));
    roc->placeLegend(Qt::AlignBottom | Qt::AlignRight);
    recall->placeLegend(Qt::AlignBottom | Qt::AlignLeft);
    QVBoxLayout* layout = column({classes});
    layout->addWidget(roc, 1);
    layout->addWidget(recall, 1);
    QWidget* tab = holder(layout);

    auto* runner = new JobRunner(tab);
    const auto draw = [=](const Review& review) {
        const int label = std::clamp(classes->currentIndex(), 0, review.evaluation().classCount() - 1);
        classes->clear();
        classes->addItems(review.evaluation().classes());
        classes->setCurrentIndex(label);
        runner->start([evaluation = review.evaluation(),
                       label](Job& /*job*/) { return rankingCharts(evaluation, {label}); },
                      [=](const RankingCharts& charts) {
                          roc->setChart(charts.roc);
                          recall->setChart(charts.precisionRecall);
                      });
    };
    followReview(state, tab, draw);
    QObject::connect(classes, &QComboBox::activated, tab, [&state, draw](int label) {
        if (state.review() != nullptr) {
            draw(*state.review());
            state.setPick({.kind = Pick::Kind::Class, .actual = label});
        }
    });
    return tab;
}

QWidget* calibrationTab(Workbench& bench) {
    auto* plot = named("calibrationPlot", new Plot(tr("Confidence"), tr("Share that is right")));
    plot->placeLegend(Qt::AlignBottom | Qt::AlignRight);
    QLabel* text = named("calibration", hintLabel());
    auto* keep = named("keepTemperature", new QPushButton(tr("Scale the model")));
    keep->setToolTip(plainToolTip(
        tr("Saves the temperature in the model's file. Its probabilities change, and their order does "
           "not. Fit it on validation pictures or on another folder.")));
    auto* undo = named("dropTemperature", new QPushButton(tr("Undo the scaling")));
    QHBoxLayout* footer = row({holder(column({keep, undo}))});
    footer->insertWidget(0, text, 1);
    QVBoxLayout* layout = column({holder(footer)});
    layout->insertWidget(0, plot, 1);
    QWidget* tab = holder(layout);

    followReview(bench.review, tab, [=, &bench](const Review& review) {
        const double own = bench.model.classifier()->card().temperature;
        plot->setChart(calibrationChart(review.scores));
        text->setText((own == 1 ? QString() : fill(tr("The model is scaled by a temperature of %1. "), own)) +
                      calibrationText(review.scores));
        const bool isFree =
            !bench.model.classifier()->card().policy.hasGoal(); // a goal's threshold would move
        undo->setEnabled(isFree);
        keep->setEnabled(isFree && review.scores.gainsFromTemperature() &&
                         review.split.value_or(Split::Valid) == Split::Valid);
        keep->setProperty("temperature", own * review.scores.temperature);
        undo->setVisible(own != 1);
    });
    QObject::connect(keep, &QPushButton::clicked, tab,
                     [&bench, keep] { bench.model.adjust(keep->property("temperature").toDouble(), {}); });
    QObject::connect(undo, &QPushButton::clicked, tab, [&bench] { bench.model.adjust(1, {}); });
    return tab;
}

} // namespace pupil::ui
