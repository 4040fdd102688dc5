#pragma once

#include "ui/app/state/device_state.h"
#include "ui/app/state/training_state.h"

#include <QWidget>

namespace pupil::ui {

class ConfigForm;
class Notice;

/// The training settings: the few that matter, and the rest folded away.
class SettingsPanel : public QWidget {
    Q_OBJECT
public:
    SettingsPanel(ProjectState& project, TrainingState& training, DeviceState& devices);
    [[nodiscard]] bool hasValidInput() const;

Q_SIGNALS:
    void validityChanged();

private:
    void addModel(ConfigForm& form, TrainingState& training);
    void addWeights(ConfigForm& form);
    void addRate(ConfigForm& form);
    [[nodiscard]] QWidget* makeExpertForm();
    void showRateProblem(const QString& problem);

    ProjectState& m_project;
    Notice* m_rateProblem;
    std::optional<RateRange> m_shownRate;
};

} // namespace pupil::ui
