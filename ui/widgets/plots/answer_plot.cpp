#include "ui/widgets/plots/answer_plot.h"

#include "ui/widgets/colours.h"

namespace pupil::ui {

AnswerPlot::AnswerPlot() : Plot(tr("True value"), tr("Prediction")) {
    addLine(tr("Predictions"), colours::blue)->setLineStyle(QCPGraph::lsNone);
    addLine({}, colours::orange)->setPen(QPen(colours::orange, 1.5, Qt::DashLine));
    legend->setVisible(false);
}

void AnswerPlot::setAnswers(const Regression& regression) {
    QList<double> truths;
    QList<double> answers;
    for (const QPointF pair : regression.pairs) {
        truths << pair.x();
        answers << pair.y();
    }
    const bool isCrowded = regression.total() > 1000;
    graph(0)->setScatterStyle(QCPScatterStyle(
        QCPScatterStyle::ssDisc, faded(colours::blue, isCrowded ? 0.25 : 0.7), isCrowded ? 4 : 6));
    graph(0)->setData(truths, answers);
    const auto [low, high] = std::ranges::minmax(truths + answers);
    graph(1)->setData({low, high}, {low, high});
    redrawSoon();
}

void AnswerPlot::fitAxes() {
    bool found = false;
    const QCPRange range = graph(1)->getKeyRange(found);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setRange(range.center(), found && range.size() > 0 ? 1.06 * range.size() : 1, Qt::AlignCenter);
    }
}

} // namespace pupil::ui
