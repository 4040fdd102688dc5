#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/answer_plot.h"

namespace pupil::ui {

QWidget* regressionTab(ReviewState& state) {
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
    QWidget* tab = holder(stretching(1, stretching(2, column({classes, roc, recall}))));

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

QWidget* calibrationTab(ReviewState& state, ModelState& model) {
    auto* plot = named("calibrationPlot", new Plot(tr("Confidence"), tr("Accuracy")));
    plot->placeLegend(Qt::AlignBottom | Qt::AlignRight);
    QLabel* text = named("calibration", hintLabel());
    auto* keep = named("keepTemperature", new QPushButton(tr("Scale the model")));
    keep->setToolTip(plainToolTip(
        tr("Temperature scaling: saves the temperature in the model's file. Its probabilities change, and "
           "their order does not. Fit it on validation images or on another folder.")));
    auto* undo = named("dropTemperature", new QPushButton(tr("Undo the scaling")));
    QWidget* footer = holder(stretching(0, row({text, holder(column({keep, undo}))})));
    QWidget* tab = holder(stretching(0, column({plot, footer})));

    followReview(state, tab, [=, &model](const Review& review) {
        const double own = model.classifier()->card().temperature;
        plot->setChart(calibrationChart(review.scores));
        text->setText((own == 1 ? QString() : fill(tr("The model is scaled by a temperature of %1. "), own)) +
                      calibrationText(review.scores));
        const bool isFree = !model.classifier()->card().policy.hasGoal(); // a goal's threshold would move
        undo->setEnabled(isFree);
        keep->setEnabled(isFree && review.scores.gainsFromTemperature() &&
                         review.split.value_or(Split::Valid) == Split::Valid);
        keep->setProperty("temperature", own * review.scores.temperature);
        undo->setVisible(own != 1);
    });
    QObject::connect(keep, &QPushButton::clicked, tab,
                     [&model, keep] { model.adjust(keep->property("temperature").toDouble(), {}); });
    QObject::connect(undo, &QPushButton::clicked, tab, [&model] { model.adjust(1, {}); });
    return tab;
}

} // namespace pupil::ui
