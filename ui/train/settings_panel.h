#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

namespace pupil::ui {

class ConfigForm;
class Notice;

/// The training settings: the few that matter, and the rest folded away.
class SettingsPanel : public QWidget {
    Q_OBJECT
public:
    explicit SettingsPanel(Workbench& bench);
    [[nodiscard]] bool hasValidInput() const;

Q_SIGNALS:
    void validityChanged();

private:
    void addModel(ConfigForm& form);
    void addRate(ConfigForm& form);
    [[nodiscard]] QWidget* makeExpertForm();
    void showRateProblem(const QString& problem);

    Workbench& m_bench;
    Notice* m_rateProblem;
    std::optional<RateRange> m_shownRate;
};

} // namespace pupil::ui
