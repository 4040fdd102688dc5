#pragma once

// Finding, comparing, renaming and deleting runs.

#include "core/runs/run_record.h"
#include "core/task/settings.h"

namespace pupil {

enum class RunState { Running, Interrupted, Failed, Finished };

inline constexpr std::array runStateChoices{
    Choice{RunState::Running, "running", QT_TR_NOOP("Running")},
    Choice{RunState::Interrupted, "interrupted", QT_TR_NOOP("Interrupted")},
    Choice{RunState::Failed, "failed", QT_TR_NOOP("Failed")},
    Choice{RunState::Finished, "finished", QT_TR_NOOP("Finished")},
};

struct RunInfo {
    QString path;
    QString name;
    RunState state = RunState::Failed;
    bool canResume = false;
    QString task = defaultTaskKey();
    QJsonObject settings; ///< Those that its task heeds.
    RunRecord record;

    [[nodiscard]] QString modelPath() const;
};

// For people.
[[nodiscard]] QString describe(const RunInfo& run);
[[nodiscard]] QStringList warningsOf(const RunInfo& run); ///< Its failure or its diagnoses.

/// Whether the folder has a record or a log that Pupil wrote, and not merely files of those names.
[[nodiscard]] bool hasRunFiles(const QString& path);
[[nodiscard]] bool isRunFolder(const QString& path);
[[nodiscard]] QString
runOf(const QString& modelPath); ///< The run whose model this file is, or an empty text.
/// A run that names no share for tuning has held nothing back, and chose any best epoch on its validation
/// data.
[[nodiscard]] Settings readRunSettings(const QString& path);
/// Throws an Error if the folder holds no run. One whose files are damaged has failed, and says why.
[[nodiscard]] RunInfo readRun(const QString& path);
/// Each place is a run, its model, or a folder of runs. The newest run comes first.
[[nodiscard]] QList<RunInfo> findRuns(const QStringList& places, Job& job);
/// The paths of those runs in the spare folder, which all projects share, that learnt from this table or this
/// folder of images.
[[nodiscard]] QStringList spareRunsOn(const QString& source, Job& job);

void renameRun(const QString& path, const QString& name); ///< The folder keeps its own name.
void deleteRun(const QString& path); ///< Only what Pupil wrote, and then the folder if that is empty.

/// Rows of a setting's name and its value in each run, for those that differ or else for all. The data's
/// fingerprint counts as one.
[[nodiscard]] QList<QStringList> compareSettings(const QList<RunInfo>& runs, bool onlyDiffering);

} // namespace pupil
