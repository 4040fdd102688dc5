#pragma once

#include "ui/tasks/vision_ui.h"

namespace pupil::ui {

class ClassifyUi : public VisionUi {
public:
    ClassifyUi();

    [[nodiscard]] QList<Goal> goals() const override;
    [[nodiscard]] bool offersAssistant() const override { return true; }
    void addSettings(ConfigForm& form, Section section) const override;
    [[nodiscard]] QString presetHelp(Preset preset, const Settings& settings) const override;
    [[nodiscard]] QString usualScheduleTitle() const override;
    [[nodiscard]] QString recipeText(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] QString describe(const Predictor& model) const override;
};

} // namespace pupil::ui
