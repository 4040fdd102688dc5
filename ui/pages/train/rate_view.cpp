#include "ui/pages/train/rate_view.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/plots/rate_plot.h"

namespace pupil::ui {

RateView::RateView(ProjectState& project, TrainingState& training) {
    auto* plot = new RatePlot;
    const auto choose = [&project](double rate) {
        project.edit([rate](Settings& settings) {
            std::optional<RateRange>& range = settings.training.rate; // the search has kept its proportion
            range = parseRate(toText(range ? rate * (range->low / range->high) : rate) + u':' + toText(rate));
        });
    };
    connect(plot, &RatePlot::ratePicked, this, choose);
    connect(&project, &ProjectState::recipeChanged, plot,
            [plot, &project] { plot->setChosen(project.recipe().rate.high); });
    connect(&training, &TrainingState::cleared, plot, &RatePlot::clearPoints);
    connect(&training, &TrainingState::searchBegan, plot, &RatePlot::clearPoints);
    connect(&training, &TrainingState::searchEvent, plot, [plot](const Event& event) {
        if (const auto* step = std::get_if<StepEvent>(&event)) {
            plot->addPoint(step->rate, step->smoothLoss);
        }
    });
    connect(&training, &TrainingState::rateFound, plot,
            [plot](const RateSearch& search) { plot->mark(search); });

    QHBoxLayout* buttons = row();
    const auto addSuggestion = [&](const char* name, const QString& text, const QString& fineTuningText,
                                   double RateSuggestions::* which) {
        auto* button = named(name, new QPushButton);
        button->hide();
        connect(&training, &TrainingState::cleared, button, &QWidget::hide);
        connect(&training, &TrainingState::searchBegan, button, &QWidget::hide);
        connect(&training, &TrainingState::rateFound, button,
                [button, text, fineTuningText, which](const RateSearch& search) {
                    button->setProperty("rate", search.suggestions.*which);
                    button->setText(
                        fill(search.isHeldOut ? fineTuningText : text, search.suggestions.*which));
                    button->show();
                });
        connect(button, &QPushButton::clicked, this,
                [button, choose] { choose(button->property("rate").toDouble()); });
        buttons->addWidget(button);
    };
    addSuggestion("useValley", tr("Use the valley: %1"), tr("Use the middle rate: %1"),
                  &RateSuggestions::valley);
    addSuggestion("useSteep", tr("Use the steepest: %1"), tr("Use the strong rate: %1"),
                  &RateSuggestions::steep);
    addSuggestion("useMinimum", tr("Use minimum / 10: %1"), tr("Use the gentle rate: %1"),
                  &RateSuggestions::minimum);
    buttons->addStretch();

    QVBoxLayout* layout =
        column({hintLabel(tr("\"Find the learning rate\" starts this very run with ever higher rates, and "
                             "then throws it away. Choose a marked rate, or click the chart well before the "
                             "loss rises; the dashed line is the rate now set."))});
    layout->addWidget(plot, 1);
    layout->addLayout(buttons);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

} // namespace pupil::ui
