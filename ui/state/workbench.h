#pragma once

#include "core/export/redaction.h"
#include "core/storage/public_datasets.h"
#include "ui/state/assistant_state.h"
#include "ui/state/device_state.h"
#include "ui/state/dialog_gate.h"
#include "ui/state/live_state.h"
#include "ui/state/review_state.h"
#include "ui/state/runs_state.h"
#include "ui/state/table_review_state.h"
#include "ui/state/training_state.h"

namespace pupil::ui {

/// All that the window shows. Pages read it and ask it for changes; they never talk to each other.
class Workbench : public QObject {
    Q_OBJECT
public:
    enum class Page { Data, Health, Augment, Train, Evaluate, Predict, Live, Runs, Devices, Storage };

    Workbench();

    void open(const QString& path); ///< A folder, a project or a table.
    void closeProject();
    void openModel(const QString& path);
    void download(const PublicDataset& dataset); ///< Then opens it, unless something else is open by then.
    [[nodiscard]] const QString& downloading() const { return m_downloading; } ///< The latest one's key.
    void trySample(); ///< Draws it, opens it and trains on it.
    void train();
    void copyCommand(); ///< The line of pupil-cli that does what train() would, to the clipboard.
    void resume(const RunInfo& run, const QJsonObject& changes = {});
    void follow(const QString& runPath);
    void continueFrom(const RunInfo& run); ///< Takes on its settings and its model, until stopContinuing().
    void stopContinuing();
    [[nodiscard]] const QString& continuedName() const { return m_continuedName; }

    void chooseTask(TaskKind task); ///< In place of the one that Pupil proposes.
    /// The training seed stays as it is.
    void setSplitSeed(quint32 seed);
    [[nodiscard]] bool hasUnsavedModel() const { return model.isUnsaved() || !m_unsaved.isEmpty(); }

    // These are done in turn.
    void exportTable(const QString& path);
    void exportFolders(const QString& folder);
    void exportAnswers(const QString& path);
    void sortAnswers(const QString& folder);
    void exportRowAnswers(const QString& path);
    void saveSamples(qint64 first, int count, const QString& folder);
    void saveBetween(qint64 from, qint64 to, int count, const QString& folder);
    void exportReport(const QString& path); ///< Of the review.
    void exportReport(const QString& path, const CrossValidation& result);
    void exportRunReport(const QString& path, const QString& runPath);
    FileNames reportNames = FileNames::Hidden; ///< It does not outlast the window.

    // What there is to learn from: the open table, or else the open pictures.
    [[nodiscard]] TaskKind task() const { return training.config().task; }
    [[nodiscard]] Measure measure() const;
    [[nodiscard]] bool hasData() const { return table.isOpen() || !data.folder().isEmpty(); }
    [[nodiscard]] bool isReady() const;
    [[nodiscard]] QString obstacle() const;
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] DataFacts facts() const;
    [[nodiscard]] SubjectPointer subject() const; ///< Only while it is ready.
    [[nodiscard]] Recipe recipe() const { return makeRecipe(training.config(), facts()); }
    [[nodiscard]] Framing framing() const {
        return framingOf(training.config(), recipe(), data.dataset().exposure);
    }
    [[nodiscard]] bool isOnSample() const { return m_isOnSample; }

    DataState data;
    TableState table;
    AssistantState assistant{data};
    DeviceState devices;
    TrainingState training;
    ModelState model;
    ReviewState review{data, model};
    TableReviewState tableReview{table, model};
    RunsState runs{data, table};
    LiveState live{data, model};
    JobRunner sampleDrawer;
    JobRunner exporter;
    JobRunner downloader{this};
    JobRunner cleaner{this};

Q_SIGNALS:
    void pageWanted(pupil::ui::Workbench::Page page);
    void recipeChanged();
    void readinessChanged();
    void projectChanged(); ///< One of either kind has opened, or the open one has closed.
    void recentChanged();

private:
    void followData();
    void followTable();
    void followTraining();

    // What a project has of its own: workbench_project.cpp.
    [[nodiscard]] QString projectPath() const;
    [[nodiscard]] bool canLeaveProject(); ///< Says why if not.
    void enterProject();
    void loadSettings();
    void saveSettings();
    void followProposal(); ///< Until the project has a task of its own.
    void reopenLastRun();
    void takeResult(const TrainingResult& result, bool wasFollowed);
    void keepIfUnsaved(const TrainingResult& result, const QString& project);

    // workbench_exports.cpp
    /// `outcome` gets the path, and the count that `work` returns.
    void write(const QString& path, const QString& outcome, const std::function<qsizetype(Job&)>& work);
    void exportReport(const QString& path, const std::function<void(Job&)>& work);
    void enqueueExport(const std::function<QString(Job&)>& work); ///< It returns its outcome.
    void tellOfExport(const QString& outcome, bool hasFailed);
    bool canExport(bool isThere); ///< Says so if not.

    std::optional<TrainingConfig> m_configBeforeContinuing;
    QString m_continuedName;
    QString m_sampleFolder;
    QString m_downloading;
    QString m_remembered;
    QHash<QString, ModelState::Entry> m_unsaved; ///< By project: models that are neither saved nor in use.
    QStringList m_exportOutcomes;                ///< Since the exporter was last idle.
    bool m_hasExportFailed = false;
    int m_trainingCount = 0;
    bool m_isOnSample = false;
    bool m_trainsWhenReady = false;
    bool m_isLoadingSettings = false;
    bool m_followsProposal = false;
    DialogGate m_gate;
    JobRunner m_continuer{this};
};

} // namespace pupil::ui
