#pragma once

#include "ui/state/assistant_state.h"
#include "ui/state/device_state.h"
#include "ui/state/review_state.h"
#include "ui/state/runs_state.h"
#include "ui/state/training_state.h"

namespace pupil::ui {

/// All that the window shows. Pages read it and ask it for changes; they never talk to each other.
class Workbench : public QObject {
    Q_OBJECT
public:
    enum class Page { Data, Health, Augment, Train, Evaluate, Predict, Runs, Devices };

    Workbench();

    void open(const QString& path); ///< A folder or a project.
    void openModel(const QString& path);
    void trySample(); ///< Draws it, opens it and trains on it.
    void train();
    void resume(const RunInfo& run, const QJsonObject& changes = {});
    void follow(const QString& runPath);
    void continueFrom(const RunInfo& run); ///< Takes on its settings and its model, until stopContinuing().
    void stopContinuing();
    [[nodiscard]] const QString& continuedName() const { return m_continuedName; }

    void exportTable(const QString& path);
    void exportFolders(const QString& folder);
    void exportAnswers(const QString& path);
    void sortAnswers(const QString& folder);
    void exportReport(const QString& path); ///< Of the review.
    void exportRunReport(const QString& path, const QString& runPath);

    [[nodiscard]] Recipe recipe() const { return makeRecipe(training.config(), data.view().facts); }
    [[nodiscard]] bool isOnSample() const { return m_configBeforeSample.has_value(); }

    DataState data;
    AssistantState assistant{data};
    DeviceState devices;
    TrainingState training;
    ModelState model;
    ReviewState review{data, model};
    RunsState runs{data};
    JobRunner sampleDrawer;
    JobRunner exporter;

Q_SIGNALS:
    void pageWanted(pupil::ui::Workbench::Page page);
    void recipeChanged();
    void recentChanged();

private:
    void takeResult(const TrainingResult& result, int project);
    /// `outcome` gets the path, and the count that `work` returns.
    void write(const QString& path, const QString& outcome, const std::function<qsizetype(Job&)>& work);
    void exportReport(const QString& path, const std::function<void(Job&)>& work);
    void loadSettings();
    void saveSettings();

    std::optional<TrainingConfig> m_configBeforeSample;
    std::optional<TrainingConfig> m_configBeforeContinuing;
    QString m_continuedName;
    QString m_sampleFolder;
    QString m_remembered;
    bool m_trainsWhenReady = false;
    bool m_isLoadingSettings = false;
    JobRunner m_continuer{this};
};

} // namespace pupil::ui
