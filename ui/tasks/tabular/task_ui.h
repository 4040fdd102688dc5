#pragma once

#include "core/tasks/tabular/predictor.h"
#include "ui/tasks/task_ui.h"

class QTabWidget;

namespace pupil::ui {

class ColumnsPage;

/// Its pages serve any task whose model is a TableModel.
class TabularUi : public TaskUi {
public:
    TabularUi();

    [[nodiscard]] QWidget* makePage(Step step, const PageStates& states) const override;
    [[nodiscard]] QList<Goal> goals() const override;
    void addSettings(ConfigForm& /*form*/, Section /*section*/) const override {
    } ///< The shared panel has "balance".
    [[nodiscard]] QString describe(const Predictor& model) const override;

    /// The model in use, if it is this task's.
    [[nodiscard]] std::shared_ptr<const TableModel> modelIn(const ModelState& state) const;
    [[nodiscard]] virtual bool offersKinds() const { return true; } ///< Of columns.
    [[nodiscard]] virtual bool offersExport() const { return true; }
    virtual void addRoles(ColumnsPage& page) const;
    [[nodiscard]] virtual QString describeTable(const TableData& table) const;
    virtual void addPredictTabs(QTabWidget& /*tabs*/, ModelState& /*model*/) const {}

protected:
    explicit TabularUi(QString taskKey) : TaskUi(std::move(taskKey)) {}
};

} // namespace pupil::ui
