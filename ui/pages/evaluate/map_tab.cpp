#include "core/dataset/label_numbers.h"
#include "core/vectors/layout.h"
#include "core/vectors/matrix.h"
#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/map_plot.h"

namespace pupil::ui {
namespace {

struct Map {
    cv::Mat vectors;            ///< The outputs' own, to tell whether they are still the same.
    QHash<int, QPointF> places; ///< By row.
    QList<MapPlot::Dot> dots;
    bool isNew = false;
};

/// The reviewed images, and the training images that the model has seen. A change of labels moves no dot.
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
    for (const int image : review.byLoss) {
        if (!review.assessment.hasNumbers() && !review.evaluation().isRight(image)) {
            mistakes << review.item(image).id;
        }
    }
    map.dots.clear();
    const auto colourFor = [&](const Item& item) {
        if (item.labels.isEmpty()) {
            return QColor(Qt::gray);
        }
        return review.assessment.hasNumbers() ? colourOfNumber(review.assessment.regression.scale.standard(
                                                    item.number.value_or(qQNaN())))
                                              : colourOf(review.dataset.classes[item.labels.first()]);
    };
    for (const Item* item : std::as_const(items)) {
        map.dots.append({.place = map.places[outputs.rowOf(*item)],
                         .id = item->id,
                         .path = item->name(),
                         .label = review.dataset.namesOf(item->labels).value(0, tr("none of the classes")),
                         .colour = colourFor(*item),
                         .isMistake = mistakes.contains(item->id)});
    }
    return map;
}

} // namespace

QWidget* mapTab(ReviewState& state) {
    auto* plot = new MapPlot;
    QLabel* hint = hintLabel();
    auto* more = named("mapTraining", new QPushButton(tr("Add the training images")));
    QWidget* tab = holder(stretching(0, column({plot, holder(stretching(0, row({hint, more})))})));
    auto* runner = named("mapRunner", new JobRunner(tab));
    const auto latest = std::make_shared<Map>();
    followReview(state, tab, [=, &state](const Review& review) {
        more->setVisible(state.folder().isEmpty() && state.training().uninferred > 0);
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
        hint->setText(runner->isRunning()
                          ? tr("Drawing the map…")
                          : tr("The model's embeddings in two dimensions: images that it finds alike lie "
                               "together. Draw around dots to see them. The wheel zooms, Shift and dragging "
                               "moves, and a double click shows all."));
    });
    QObject::connect(runner, &JobRunner::failed, hint, &QLabel::setText);
    QObject::connect(more, &QPushButton::clicked, &state, &ReviewState::inferTraining);
    QObject::connect(plot, &MapPlot::lassoed, tab, [&state](const QSet<int>& ids) {
        state.setPick(ids.isEmpty() ? Pick() : Pick{.kind = Pick::Kind::Chosen, .ids = ids});
    });
    return tab;
}

} // namespace pupil::ui
