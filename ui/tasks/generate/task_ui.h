#pragma once

#include "ui/tasks/task_ui.h"

namespace pupil::ui {

class GenerateUi : public TaskUi {
public:
    GenerateUi();

    [[nodiscard]] bool hasStep(Step step) const override {
        return step != Step::Evaluate && TaskUi::hasStep(step);
    }
    [[nodiscard]] QString stepTitle(Step step) const override;
    [[nodiscard]] QWidget* makePage(Step step, const PageStates& states) const override;
    [[nodiscard]] bool showsRules() const override { return false; }
    void addSettings(ConfigForm& form, Section section) const override;
    [[nodiscard]] QString inputsText(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] RunCaptions runCaptions(Measure measure) const override;
};

} // namespace pupil::ui
