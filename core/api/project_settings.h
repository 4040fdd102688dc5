// Which task and which settings hold for some data.
#pragma once

#include "core/task/settings.h"
#include "core/task/training_data.h"

namespace pupil {

class DataSource;

/// `base` for the proposed task and with the split's seed, and then what a project has saved, which may name
/// another of either. Throws an Error if that is damaged.
[[nodiscard]] Settings projectSettings(Settings base, const QString& proposedTask, quint32 splitSeed,
                                       const QJsonObject& saved);
[[nodiscard]] bool followsProposal(const QJsonObject& saved); ///< Whether they leave the task to Pupil.
/// What a project saves: nothing of the machine, and the task only once it is settled.
[[nodiscard]] QJsonObject savedSettings(const Settings& settings, bool namesTask);

/// What overrules a project's settings for one run, each member those before it.
struct SettingsRequest {
    QString continued; ///< A run or a model to train on from.
    QString file;      ///< Like a run's config.json.
    QJsonObject json;

    [[nodiscard]] Settings over(Settings base = {}) const;
};

/// For a folder or a project, which it does not scan. A plain folder is then split by the run's seed.
[[nodiscard]] Settings settingsFor(DataSource& source, const SettingsRequest& request,
                                   const QString& proposedTask = defaultTaskKey());

/// Whether the source is read as tabular data: by the task of that key, or with none by its extension.
[[nodiscard]] bool readsTable(const DataSource& source, const QString& task);

/// What makePlan() takes.
struct TrainingInput {
    DataPointer data;
    Settings settings;
};

/// Reads the source. The task is the request's, or else the project's, or else the one that the data looks
/// like.
[[nodiscard]] TrainingInput trainingInput(DataSource& source, const SettingsRequest& request);

} // namespace pupil
