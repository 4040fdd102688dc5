#pragma once

#include "core/runs/catalogue.h"
#include "core/task/task_definition.h"
#include "ui/app/state/data_state.h"
#include "ui/app/state/table_state.h"

namespace pupil::ui {

/// What there is to learn from, be it images or tabular data, with its task and its settings.
class ProjectState : public QObject {
    Q_OBJECT
public:
    ProjectState(Messenger& messenger, DataState& data, TableState& table);

    void open(const QString& path);      ///< A folder, a project or a table.
    void openTable(const QString& path); ///< Whatever its extension.
    void close();
    void trySample(); ///< Draws it and opens it. Then comes sampleReady().
    void setRecording(bool isRecording) { m_isRecording = isRecording; } ///< Meanwhile it cannot be left.

    void setSettings(const Settings& settings);
    void edit(const std::function<void(Settings&)>& change);
    void setChoices(const QList<PlanChoice>& choices); ///< Of its latest run.
    void chooseTask(const QString& key);               ///< In place of the one that Pupil proposes.
    void setSplitSeed(quint32 seed);                   ///< The training seed stays as it is.
    void continueFrom(const RunInfo& run); ///< Takes on its settings and its model, until stopContinuing().
    void stopContinuing();

    /// Saves the settings and the split. Then it calls `then`, unless there is no such data by that time.
    void settle(const std::function<void()>& then);
    void copyCommand(); ///< The line of pupil-cli that trains with these settings, to the clipboard.

    [[nodiscard]] const Settings& settings() const { return m_settings; }
    [[nodiscard]] const QList<PlanChoice>& choices() const { return m_choices; }
    /// The settings, with the resize rule and the augmentation that the latest run chose where they are left
    /// open.
    [[nodiscard]] Settings plannedSettings() const;
    [[nodiscard]] const TaskDefinition& task() const { return m_settings.definition(); }
    [[nodiscard]] const QString& continuedName() const { return m_continuedName; }

    /// The canonical path of its file, or else of its folder or its table. Empty if none is open.
    [[nodiscard]] QString path() const;
    [[nodiscard]] QString source() const; ///< Its table or its folder.
    [[nodiscard]] QString runsFolder() const;
    [[nodiscard]] bool hasData() const { return !source().isEmpty(); }
    [[nodiscard]] bool isTabular() const { return m_table.isOpen(); }
    [[nodiscard]] bool isOnSample() const { return m_isOnSample; }
    [[nodiscard]] bool isScanning() const { return m_data.scanner().isRunning(); }
    [[nodiscard]] bool isReady() const;
    [[nodiscard]] QString obstacle() const;
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] const DataOutline& outline() const { return m_outline; }
    [[nodiscard]] Recipe recipe() const { return task().recipe(m_settings, m_outline.facts); }
    [[nodiscard]] DataPointer trainingData() const; ///< Only while it is ready.
    [[nodiscard]] JobRunner& sampleDrawer() { return m_sampleDrawer; }

Q_SIGNALS:
    void settingsChanged();
    void recipeChanged(); ///< The settings, the data or its outline have.
    void readinessChanged();
    void switching();      ///< Another is open, or none, and its settings are about to be loaded.
    void projectChanged(); ///< They are.
    void renamed();        ///< It has a new path().
    void recentChanged();
    void sampleReady();

private:
    void followData();
    void followTable();
    bool updateOutline();          ///< Whether its facts or its measure have changed.
    [[nodiscard]] bool canLeave(); ///< Says why if not.
    void enter();
    void loadSettings();
    void saveSettings();
    void showSettings(const Settings& settings); ///< Without saving them.

    Messenger& m_messenger;
    DataState& m_data;
    TableState& m_table;
    Settings m_settings;
    QList<PlanChoice> m_choices;
    DataOutline m_outline;
    std::optional<Settings> m_settingsBeforeContinuing;
    QString m_continuedName;
    QString m_sampleFolder;
    QString m_remembered;
    bool m_isOnSample = false;
    bool m_awaitsSample = false;
    bool m_isRecording = false;
    bool m_followsProposal = false; ///< Until the project has a task of its own.
    JobRunner m_sampleDrawer{this};
    JobRunner m_continuer{this};
};

} // namespace pupil::ui
