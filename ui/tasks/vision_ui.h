#pragma once

#include "ui/tasks/task_ui.h"

namespace pupil {
struct ModelCard;
}

namespace pupil::ui {

/// What the VisionTasks share. Their models are Classifiers, which every step can work with.
class VisionUi : public TaskUi {
public:
    using TaskUi::TaskUi;

    [[nodiscard]] bool hasStep(Step /*step*/) const override { return true; }
    void addSettings(ConfigForm& /*form*/, Section /*section*/) const override {}
    [[nodiscard]] QString presetHelp(Preset preset, const Settings& settings) const override;
    [[nodiscard]] QString inputsText(const Settings& settings, const DataFacts& facts) const override;

protected:
    /// Its backbone, its `purpose` and its input, and then any policy.
    [[nodiscard]] static QString describeCard(const ModelCard& card, const QString& purpose);
};

} // namespace pupil::ui
