#pragma once

#include "ui/app/state/dialog_gate.h"
#include "ui/app/state/model_state.h"
#include "ui/app/state/runs_state.h"
#include "ui/app/state/training_state.h"

namespace pupil::ui {

/// Gives each project its own model: the one just trained, one that could not be saved, or its last run's.
class ModelKeeper : public QObject {
    Q_OBJECT
public:
    ModelKeeper(Messenger& messenger, ProjectState& project, TrainingState& training, ModelState& model,
                RunsState& runs);

    [[nodiscard]] bool hasUnsavedModel() const { return m_model.isUnsaved() || !m_unsaved.isEmpty(); }

Q_SIGNALS:
    void adopted(const pupil::TrainingResult& result); ///< Its model is now the one in use.

private:
    void leaveProject();
    void enterProject();
    void reopenLastRun();
    void take(const TrainingResult& result);
    void keepIfUnsaved(const TrainingResult& result, const QString& project);

    Messenger& m_messenger;
    ProjectState& m_project;
    TrainingState& m_training;
    ModelState& m_model;
    RunsState& m_runs;
    QString m_path;                              ///< Of the open project.
    QHash<QString, ModelState::Entry> m_unsaved; ///< By project: models that are neither saved nor in use.
    DialogGate m_gate;
};

} // namespace pupil::ui
