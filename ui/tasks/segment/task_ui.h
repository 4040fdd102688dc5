#pragma once

#include "core/tasks/segment/settings.h"
#include "ui/tasks/task_ui.h"

namespace pupil::ui {

class SegmentUi : public TaskUi {
public:
    using TaskUi::TaskUi;

    [[nodiscard]] bool hasStep(Step /*step*/) const override { return true; }
    [[nodiscard]] QWidget* makePage(Step step, const PageStates& states) const override;
    [[nodiscard]] QWidget* makeCanvas(ImageGrid& grid, ProjectState& project, DataState& data,
                                      const std::function<void()>& close) const override;
    [[nodiscard]] QList<Goal> goals() const override;
    void addSettings(ConfigForm& form, Section section) const override;
    [[nodiscard]] QString presetHelp(Preset preset, const Settings& settings) const override;
    [[nodiscard]] QString recipeText(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] QString describe(const Predictor& model) const override;
};

} // namespace pupil::ui
