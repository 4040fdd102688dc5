
#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QSlider>

namespace pupil::ui {
namespace {

/// By the keys, or by a click, which may be on the row that is already selected.
void onChosen(Table* table, const std::function<void(int)>& choose) {
    const auto chosen = [table, choose] {
        if (table->hasFocus() && table->selectionModel()->hasSelection()) {
            choose(table->selectionModel()->selectedRows().first().row());
        }
    };
    QObject::connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, table, chosen);
    QObject::connect(table, &Table::clicked, table, chosen);
}

QWidget* thresholdRow(ReviewState& state, ModelState& model) {
    auto* slider = named("reviewThreshold", new QSlider(Qt::Horizontal));
    slider->setRange(1, 99);
    explain(slider, tr("Threshold"), tr("The probability from which a class counts."));
    QLabel* caption = plainLabel();
    caption->setWordWrap(false);
    caption->setFixedWidth(caption->fontMetrics().horizontalAdvance(tr("Threshold 100%")));
    auto* keep = named("keepThreshold", new QPushButton(tr("Keep in the model")));
    QWidget* widget = holder(row({caption, slider, keep}));
    const auto refresh = [=, &state, &model] {
        const std::optional<double> threshold = state.threshold();
        widget->setVisible(threshold.has_value());
        if (threshold) {
            const QSignalBlocker quiet(slider);
            slider->setValue(qRound(*threshold * 100));
            caption->setText(fill(tr("Threshold %1%"), slider->value()));
            keep->setEnabled(threshold != model.classifier()->card().threshold);
        }
    };
    QObject::connect(&state, &ReviewState::changed, widget, refresh);
    QObject::connect(slider, &QSlider::valueChanged, widget, [&state, refresh](int percent) {
        state.setThreshold(percent / 100.0);
        refresh();
    });
    QObject::connect(keep, &QPushButton::clicked, widget,
                     [&state, &model] { model.adjust({}, state.threshold()); });
    return widget;
}

} // namespace

QWidget* mistakesTab(ReviewState& state) {
    auto* model =
        named("mistakes",
              new TextTableModel({tr("True class"), tr("Predicted as"), tr("Times"), tr("The other way")}));
    auto* table = named("mistakeTable", new Table(model, tr("Most confused pairs"), 2));
    model->setParent(table);
    QLabel* hint = hintLabel();
    QWidget* tab = holder(column({table, hint}));
    const auto mistakes = std::make_shared<QList<ClassEvaluation::Mistake>>();
    followReview(state, tab, [=](const Review& review) {
        *mistakes = review.evaluation().mistakes();
        hint->setText(mistakes->isEmpty() ? tr("There are no mistakes.")
                                          : tr("Click a pair to see its images."));
        model->setRows(mistakes->size(), [rows = *mistakes, evaluation = review.evaluation()](int i) {
            const auto [actual, predicted, count] = rows[i];
            return QStringList{evaluation.classes()[actual], evaluation.classes()[predicted], toText(count),
                               toText(evaluation.count(predicted, actual))};
        });
    });
    onChosen(table, [&state, mistakes](int row) {
        state.setPick({.kind = Pick::Kind::Cell,
                       .actual = mistakes->value(row).actual,
                       .predicted = mistakes->value(row).predicted});
    });
    return tab;
}

QWidget* groupsTab(ReviewState& state) {
    auto* model =
        named("groupResults", new TextTableModel(groupTableHeaders(tr("Group"), measures::accuracy)));
    auto* table = named("groupResultTable", new Table(model, tr("Results by group")));
    model->setParent(table);
    QLabel* hint = named("groupSummary", hintLabel());
    QWidget* tab = holder(column({table, hint}));
    followReview(state, tab, [model, hint](const Review& review) {
        const QList<GroupResult>& groups = review.groups;
        hint->setText(groups.isEmpty() ? QString() : groupsText(groups));
        model->setHeaders(groupTableHeaders(tr("Group"), groups.value(0).metrics.measure));
        model->setRows(groups.size(), [groups](int i) { return groupTableRow(groups[i]); });
    });
    onChosen(table, [&state](int row) {
        if (const Review* review = state.review()) {

            Pick pick{.kind = Pick::Kind::Chosen};
            for (int i = 0; i < review->assessment.items.size(); ++i) {
                if (review->item(i).group == review->groups.value(row).name) {
                    pick.ids << review->item(i).id;
                }
            }
            state.setPick(pick);
        }
    });
    return tab;
}

QWidget* classesTab(ReviewState& state, ModelState& model) {
    auto* tallies = named("tallies", new TextTableModel(classTableHeaders()));
    auto* table = named("tallyTable", new Table(tallies, tr("Results by class")));
    tallies->setParent(table);
    QWidget* tab =
        holder(column({thresholdRow(state, model), table,
                       hintLabel(tr("Precision is the share of a class's predictions that are right, and "
                                    "recall the share of its images that are found. AUC and AP are the areas "
                                    "under its ROC and precision-recall curves."))}));
    followReview(state, tab, [tallies](const Review& review) {
        tallies->setRows(review.evaluation().classCount() + 1,
                         [evaluation = review.evaluation(), scores = review.scores](int row) {
                             return classTableRow(evaluation, scores, row);
                         });
    });
    onChosen(table, [&state, tallies](int row) {
        state.setPick(row + 1 < tallies->rowCount() ? Pick{.kind = Pick::Kind::Class, .actual = row}
                                                    : Pick());
    });
    return tab;
}

} // namespace pupil::ui
