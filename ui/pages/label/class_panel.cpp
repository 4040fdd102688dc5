#include "ui/pages/label/class_panel.h"

#include "ui/tasks/registry.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"

#include <QLineEdit>
#include <QtMath>

namespace pupil::ui {
namespace {

void showNumbers(Plot& plot, const Dataset& dataset) {
    QList<double> numbers;
    for (const Item& item : dataset.items) {
        numbers << QList<double>(item.isUsed() && item.number ? 1 : 0, item.number.value_or(0));
    }
    const auto [low, high] = std::ranges::minmax(numbers.isEmpty() ? QList{0.0} : numbers);
    const Bins bins(low, high, std::clamp(static_cast<int>(std::sqrt(numbers.size())), 5, 24));
    bins.show(*plot.graph(0), numbers);
    plot.xAxis->setRange(bins.range());
    plot.redrawSoon();
}

} // namespace

ClassPanel::ClassPanel(ProjectState& project, DataState& state, AssistantState& assistant)
    : m_list(named("classTable", new ClassList(state, assistant))) {
    auto* newClass = named("newClass", new QLineEdit);
    newClass->setPlaceholderText(tr("New class: type its name"));
    explain(newClass, tr("Name of a new class"),
            tr("Press Enter to make the class, then drag images onto it."));
    connect(newClass, &QLineEdit::returnPressed, this, [&state, newClass] {
        state.apply(edits::createClass(newClass->text()));
        newClass->clear();
    });

    auto* numbers = named("numberPlot", new Plot(tr("Label"), tr("Images")));
    numbers->addBars(tr("Images"), colours::blue);
    numbers->xAxis->ticker()->setTickCount(3);
    numbers->setFixedHeight(190);

    QLabel* score = named("learntScore", heading({}, 1));
    score->setToolTip(
        plainToolTip(tr("The cross-validated accuracy of a linear probe, which is fitted again after every "
                        "label. Each class shows the share of its images that are found.")));
    QLabel* advice = named("learntAdvice", hintLabel());
    QVBoxLayout* words = column({score, advice});
    words->setSpacing(2);
    QWidget* learnt = holder(words);
    words->setContentsMargins(6, 0, 2, 0);
    setLayout(stretching(0, column({m_list, numbers, newClass, learnt})));
    layout()->setContentsMargins(0, 0, 0, 6);
    layout()->setSpacing(6);

    const auto showLearning = [=, &assistant] {
        const Learning& learning = assistant.learning();
        learnt->setVisible(!learning.classes.isEmpty());
        score->setVisible(learning.hasBegun());
        score->setText(learning.hasBegun() ? fill(tr("%1% right so far"), qFloor(100 * learning.accuracy()))
                                           : QString());
        advice->setText(learning.advice());
    };
    const auto showData = [=, this, &project, &state] {
        const bool isNumeric = state.dataset().isNumeric;
        setVisible(!state.folder().isEmpty() && taskUiFor(project.settings().task).showsRules());
        numbers->setVisible(isNumeric);
        newClass->setVisible(!isNumeric);
    };
    connect(&assistant, &AssistantState::learningChanged, this, showLearning);
    connect(&project, &ProjectState::recipeChanged, this, showData);
    connect(&state, &DataState::datasetChanged, this, [numbers, &state] {
        if (state.dataset().isNumeric) {
            showNumbers(*numbers, state.dataset());
        }
    });
    showLearning();
    hide();
}

} // namespace pupil::ui
