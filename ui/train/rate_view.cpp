#include "ui/train/rate_view.h"

#include "ui/plots/rate_plot.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

RateView::RateView(Workbench& bench) {
    TrainingState& training = bench.training;
    auto* plot = new RatePlot;
    const auto choose = [&training](double rate) {
        training.edit([rate](TrainingConfig& config) { config.rate = parseRate(toText(rate)); });
    };
    connect(plot, &RatePlot::ratePicked, this, choose);
    connect(&bench, &Workbench::recipeChanged, plot,
            [plot, &bench] { plot->setChosen(bench.recipe().rate.high); });
    connect(&training, &TrainingState::cleared, plot, &RatePlot::clearPoints);
    connect(&training, &TrainingState::searchBegan, plot, &RatePlot::clearPoints);
    connect(&training, &TrainingState::searchEvent, plot, [plot](const Event& event) {
        if (const auto* step = std::get_if<StepEvent>(&event)) {
            plot->addPoint(step->rate, step->smoothLoss);
        }
    });
    connect(&training, &TrainingState::rateFound, plot,
            [plot](const RateSearch& search) { plot->mark(search.suggestions); });

    QHBoxLayout* buttons = row();
    const auto addSuggestion = [&](const char* name, const QString& text, double RateSuggestions::* which) {
        auto* button = named(name, new QPushButton);
        button->hide();
        connect(&training, &TrainingState::cleared, button, &QWidget::hide);
        connect(&training, &TrainingState::searchBegan, button, &QWidget::hide);
        connect(&training, &TrainingState::rateFound, button,
                [button, text, which](const RateSearch& search) {
                    button->setProperty("rate", search.suggestions.*which);
                    button->setText(fill(text, search.suggestions.*which));
                    button->show();
                });
        connect(button, &QPushButton::clicked, this,
                [button, choose] { choose(button->property("rate").toDouble()); });
        buttons->addWidget(button);
    };
    addSuggestion("useValley", tr("Use the valley: %1"), &RateSuggestions::valley);
    addSuggestion("useSteep", tr("Use the steepest: %1"), &RateSuggestions::steep);
    addSuggestion("useMinimum", tr("Use minimum / 10: %1"), &RateSuggestions::minimum);
    buttons->addStretch();

    QVBoxLayout* layout =
        column({hintLabel(tr("\"Find the learning rate\" tries ever higher rates on a model that is then "
                             "thrown away. Click the chart where "
                             "the loss is still falling fast; the dashed line is the rate now set."))});
    layout->addWidget(plot, 1);
    layout->addLayout(buttons);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

} // namespace pupil::ui
