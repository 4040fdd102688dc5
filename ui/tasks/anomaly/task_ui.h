#pragma once

#include "ui/tasks/vision_ui.h"

namespace pupil::ui {

class AnomalyUi : public VisionUi {
public:
    AnomalyUi();

    [[nodiscard]] QString stepTitle(Step step) const override;
    [[nodiscard]] QList<Goal> goals() const override;
    void addDataSettings(ConfigForm& form, DataState& data) const override;
    [[nodiscard]] QString recipeText(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] QString remarkOn(const Metrics& outcome) const override;
    [[nodiscard]] QString describe(const Predictor& model) const override;
    [[nodiscard]] HeatMaps heatMaps() const override {
        return {.areShownAtFirst = true, .arePerClass = false};
    }
};

} // namespace pupil::ui
