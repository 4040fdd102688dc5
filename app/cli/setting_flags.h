#pragma once

#include "app/cli/console.h"
#include "app/cli/flags.h"
#include "core/api/project_settings.h"

namespace pupil::cli {

/// --config, and a flag for each of the settings of these keys. Flags become the settings' JSON, so the two
/// take the same values and give the same messages.
[[nodiscard]] std::shared_ptr<SettingsRequest> addSettingFlags(CLI::App& app, const QStringList& keys);
/// The same for all settings of all tasks, with --task and --continue.
[[nodiscard]] std::shared_ptr<SettingsRequest> addTrainingFlags(CLI::App& app);

/// trainingInput(), with a warning for each flag that the task takes no notice of.
[[nodiscard]] TrainingInput inputFor(DataSource& source, const SettingsRequest& request);

[[nodiscard]] QString flagOf(QString key); ///< The setting batch_size has the flag --batch-size.

/// As in "images|table".
[[nodiscard]] std::string keysOf(const auto& tasks) {
    QStringList keys;
    for (const auto* task : tasks) {
        keys << task->key();
    }
    return keys.join(u'|').toStdString();
}

} // namespace pupil::cli
