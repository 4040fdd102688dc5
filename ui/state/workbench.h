#pragma once

#include "ui/state/assistant_state.h"
#include "ui/state/model_state.h"
#include "ui/state/training_state.h"

namespace pupil::ui {

/// All that the window shows. Pages read it and ask it for changes; they never talk to each other.
class Workbench : public QObject {
    Q_OBJECT
public:
    enum class Page { Data, Health, Augment, Train, Evaluate, Predict };

    Workbench();

    void open(const QString& path); ///< A folder or a project.
    void openModel(const QString& path);
    void trySample(); ///< Draws it, opens it and trains on it.
    void train();
    void exportTable(const QString& path);
    void exportFolders(const QString& folder);
    [[nodiscard]] Recipe recipe() const { return makeRecipe(training.config(), data.view().facts); }
    [[nodiscard]] bool isOnSample() const { return m_configBeforeSample.has_value(); }

    DataState data;
    AssistantState assistant{data};
    TrainingState training;
    ModelState model;
    JobRunner sampleDrawer;
    JobRunner exporter;

Q_SIGNALS:
    void pageWanted(pupil::ui::Workbench::Page page);
    void recipeChanged();
    void recentChanged();

private:
    void loadSettings();
    void saveSettings();

    std::optional<TrainingConfig> m_configBeforeSample;
    QString m_sampleFolder;
    QString m_remembered;
    bool m_trainsWhenReady = false;
    bool m_isLoadingSettings = false;
    int m_trainedProject = 0;
};

} // namespace pupil::ui
