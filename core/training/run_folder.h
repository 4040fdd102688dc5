#pragma once

#include "core/training/config.h"
#include "core/training/events.h"

#include <QFile>

namespace pupil {

/// Where a run leaves config.json, events.jsonl and model.safetensors.
class RunFolder {
public:
    /// Throws an Error if the folder cannot be written or already has a model.
    explicit RunFolder(const QString& path);

    /// Throws an Error now, not after hours of training, if there is no room for the model.
    void begin(const TrainingConfig& config, qint64 modelBytes);
    /// A full disk does not end the run: the first failure is returned as a notice, and logging stops.
    [[nodiscard]] std::optional<NoticeEvent> log(const Event& event);
    [[nodiscard]] QString modelPath() const { return m_path + "/model.safetensors"; }

private:
    QString m_path;
    QFile m_log;
};

/// A folder that does not exist yet, named after the time and the data, in `home` or else among the user's
/// application data.
[[nodiscard]] QString newRunPath(const QString& dataFolder, QString home = {});

} // namespace pupil
