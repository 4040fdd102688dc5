#include "ui/tasks/tabular/task_ui.h"

#include "core/tasks/tabular/task.h"
#include "ui/app/state/model_state.h"
#include "ui/tasks/tabular/columns_page.h"
#include "ui/tasks/tabular/row_predict_page.h"
#include "ui/tasks/tabular/row_review_page.h"

namespace pupil::ui {

TabularUi::TabularUi() : TaskUi(TabularTask().key()) {}

QWidget* TabularUi::makePage(Step step, const PageStates& states) const {
    switch (step) {
    case Step::Data:
        return new ColumnsPage(*this, states.project, states.table);
    case Step::Evaluate:
        return new RowReviewPage(*this, states.table, states.model);
    case Step::Predict:
        return new RowPredictPage(*this, states.table, states.model, states.exports);
    default:
        return nullptr;
    }
}

QList<TaskUi::Goal> TabularUi::goals() const {
    return {{.title = tr("Predict a column")}};
}

QString TabularUi::describe(const Predictor& model) const {
    const TableCard& card = dynamic_cast<const TableModel&>(model).card();
    return fill(tr("Predicts \"%1\" from %2 columns."), card.choices.target, card.encoder.fields.size());
}

std::shared_ptr<const TableModel> TabularUi::modelIn(const ModelState& state) const {
    const auto model = std::dynamic_pointer_cast<const TableModel>(state.current());
    return model && model->task().key() == key() ? model : nullptr;
}

void TabularUi::addRoles(ColumnsPage& page) const {
    page.addRole(
        "target", tr("Target"),
        tr("The column to predict. If its kind is category the answer is a class, and otherwise a number."),
        &TableChoices::target);
}

QString TabularUi::describeTable(const TableData& table) const {
    return table.target.isNumber()
               ? tr("The answer is a number.")
               : fill(tr("The answer is one of %1 classes."), table.target.classes.size());
}

} // namespace pupil::ui
