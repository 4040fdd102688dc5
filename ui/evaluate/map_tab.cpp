#include "core/dataset/label_numbers.h"
#include "core/vectors/layout.h"
#include "core/vectors/matrix.h"
#include "ui/evaluate/result_tabs.h"
#include "ui/plots/map_plot.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

struct Map {
    cv::Mat vectors;            ///< The outputs' own, to tell whether they are still the same.
    QHash<int, QPointF> places; ///< By row.
    QList<MapPlot::Dot> dots;
    bool isNew = false;
};

/// The reviewed pictures, and the training pictures that the model has seen. A change of labels moves no dot.
Map mapOf(const Review& review, const Outputs& outputs, Map map, Job& job) {
    std::vector<int> rows;
    QList<const Item*> items;
    for (const Item& item : review.dataset.items) {
        if (item.isUsed() && outputs.rowOf(item) >= 0 &&
            (item.split == Split::Train || item.split == review.split.value_or(item.split))) {
            items << &item;
            rows.push_back(outputs.rowOf(item));
        }
    }
    map.isNew = map.vectors.data != outputs.vectors.data ||
                !std::ranges::all_of(rows, [&](int row) { return map.places.contains(row); });
    if (map.isNew) {
        map.vectors = outputs.vectors;
        map.places.clear();
        for (size_t i = 0; const QPointF place : layOut(gather(outputs.vectors, rows), job)) {
            map.places[rows[i++]] = place;
        }
    }
    QSet<int> mistakes;
    for (const int picture : review.byLoss) {
        if (!review.assessment.hasNumbers() && !review.evaluation().isRight(picture)) {
            mistakes << review.item(picture).id;
        }
    }
    map.dots.clear();
    const QList<double> numbers =
        review.assessment.hasNumbers() ? numbersOfClasses(review.dataset) : QList<double>();
    const auto colourFor = [&](int label) {
        return numbers.isEmpty()
                   ? colourOf(review.dataset.classes[label])
                   : colourOfNumber(review.assessment.regression.scale.standard(numbers[label]));
    };
    for (const Item* item : std::as_const(items)) {
        map.dots.append(
            {.place = map.places[outputs.rowOf(*item)],
             .id = item->id,
             .path = item->name(),
             .label = review.dataset.namesOf(item->labels).value(0, tr("none of the classes")),
             .colour = item->labels.isEmpty() ? QColor(Qt::gray) : colourFor(item->labels.first()),
             .isMistake = mistakes.contains(item->id)});
    }
    return map;
}

} // namespace

QWidget* mapTab(ReviewState& state) {
    auto* plot = new MapPlot;
    QLabel* hint = hintLabel();
    auto* more = named("mapTraining", new QPushButton(tr("Add the training pictures")));
    QHBoxLayout* footer = row({more});
    footer->insertWidget(0, hint, 1);
    QVBoxLayout* layout = column({holder(footer)});
    layout->insertWidget(0, plot, 1);
    QWidget* tab = holder(layout);

    auto* runner = named("mapRunner", new JobRunner(tab));
    const auto latest = std::make_shared<Map>();
    followReview(state, tab, [=, &state](const Review& review) {
        more->setVisible(state.folder().isEmpty() && state.training().unstudied > 0);
        runner->start([review, outputs = state.outputs(),
                       known = *latest](Job& job) { return mapOf(review, outputs, known, job); },
                      [=](const Map& map) {
                          *latest = map;
                          plot->setDots(map.dots);
                          if (map.isNew) {
                              plot->showAll();
                          }
                      });
    });
    QObject::connect(runner, &JobRunner::stateChanged, tab, [=] {
        hint->setText(
            runner->isRunning()
                ? tr("Drawing the map…")
                : tr("Pictures that the model finds alike lie together. Draw around dots to see them. The "
                     "wheel zooms, Shift and dragging moves, and a double click shows all."));
    });
    QObject::connect(runner, &JobRunner::failed, hint, &QLabel::setText);
    QObject::connect(more, &QPushButton::clicked, &state, &ReviewState::studyTraining);
    QObject::connect(plot, &MapPlot::lassoed, tab, [&state](const QSet<int>& ids) {
        state.setPick(ids.isEmpty() ? Pick() : Pick{.kind = Pick::Kind::Chosen, .ids = ids});
    });
    return tab;
}

} // namespace pupil::ui
