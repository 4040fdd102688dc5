#include "ui/app/state/model_keeper.h"

#include "core/base/file_names.h"
#include "core/task/table_task.h"

#include <QFileInfo>

namespace pupil::ui {
namespace {

ModelState::Entry entryOf(const TrainingResult& result) {
    return {.model = result.model,
            .path = result.saveError ? QString() : result.modelPath,
            .fingerprint = result.fingerprint};
}

} // namespace

ModelKeeper::ModelKeeper(Messenger& messenger, ProjectState& project, TrainingState& training,
                         ModelState& model, RunsState& runs)
    : m_messenger(messenger), m_project(project), m_training(training), m_model(model), m_runs(runs) {
    connect(&project, &ProjectState::switching, this, &ModelKeeper::leaveProject);
    connect(&project, &ProjectState::projectChanged, this, &ModelKeeper::enterProject);
    connect(&project, &ProjectState::renamed, this, [this] { m_path = m_project.path(); });
    connect(&training, &TrainingState::trained, this, &ModelKeeper::take);
    connect(&training, &TrainingState::trainedElsewhere, this, &ModelKeeper::keepIfUnsaved);
    connect(&runs, &RunsState::removed, this, [this](const QString& run) {
        if (const QString path = m_model.path();
            !path.isEmpty() && isInside(path, run) && !QFile::exists(path)) {
            m_model.use({});
        }
    });
}

void ModelKeeper::leaveProject() {
    const QString left = std::exchange(m_path, m_project.path());
    const std::optional<ModelState::Entry>& entry = m_model.entry();
    const bool suitsData =
        entry ? (dynamic_cast<const TableTask*>(&entry->model->task()) != nullptr) == m_project.isTabular()
              : m_model.opener().isRunning();
    // A model that was opened by itself is no project's, and the user may be opening data to try it on.
    if (left.isEmpty() && m_project.hasData() && suitsData) {
        return;
    }
    if (entry && m_model.isUnsaved()) {
        m_unsaved.insert(left, *entry);
    }
    m_model.use({});
}

void ModelKeeper::enterProject() {
    if (m_unsaved.contains(m_path)) {
        m_model.use(m_unsaved.take(m_path));
    }
    m_runs.reload([this] { reopenLastRun(); });
}

void ModelKeeper::reopenLastRun() {
    const auto last = std::ranges::find(m_runs.runs(), RunState::Finished, &RunInfo::state);
    if (m_project.hasData() && last != m_runs.runs().end() && !m_model.current() &&
        !m_model.opener().isRunning()) {
        m_model.open(last->modelPath());
        m_training.recall(*last);
    }
}

void ModelKeeper::keepIfUnsaved(const TrainingResult& result, const QString& project) {
    if (result.saveError) {
        m_unsaved.insert(project, entryOf(result));
    }
    if (result.saveError && project != m_path) {
        m_messenger.refuse(result.saveError->message() + u' ' +
                           fill(tr("Open \"%1\" again before you quit, and use Model > Save model as."),
                                QFileInfo(project).fileName()));
    }
}

void ModelKeeper::take(const TrainingResult& result) {
    keepIfUnsaved(result, m_path);
    m_gate.pass([this, result, project = m_path] {
        if (project == m_path) {
            m_unsaved.remove(project);
            m_model.use(entryOf(result));
            Q_EMIT adopted(result);
        }
    });
}

} // namespace pupil::ui
