#pragma once

#include "ui/tasks/tabular/task_ui.h"

namespace pupil::ui {

class RecommendUi : public TabularUi {
public:
    RecommendUi();

    [[nodiscard]] QList<Goal> goals() const override;
    void addSettings(ConfigForm& form, Section section) const override;
    [[nodiscard]] QString modelName(const QJsonObject& runSettings) const override;
    [[nodiscard]] QString describe(const Predictor& model) const override;

    [[nodiscard]] bool offersKinds() const override { return false; }
    [[nodiscard]] bool offersExport() const override { return false; }
    void addRoles(ColumnsPage& page) const override;
    [[nodiscard]] QString describeTable(const TableData& table) const override;
    void addPredictTabs(QTabWidget& tabs, ModelState& model) const override;
};

} // namespace pupil::ui
