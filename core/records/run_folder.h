#pragma once

#include "core/records/run_lock.h"
#include "core/records/run_record.h"
#include "core/training/config.h"

#include <QFile>

namespace pupil {

/// Writes a run's folder, which no other process can take meanwhile. A full disk does not end the run: the
/// first file that cannot be written is told of in a notice.
class RunFolder {
public:
    RunFolder(const QString& path, EventSink sink); ///< Throws an Error if it cannot be written or is in use.

    /// Throws an Error if the folder already has a model. An unfinished run in it is started over.
    void begin(const TrainingConfig& config, const QByteArray& snapshot, const RunRecord& record);
    void writeConfig(const TrainingConfig& config);
    /// Cuts the log back to a checkpoint's length, replays what is left to the sink, and returns that.
    QList<Event> rewind(qint64 logBytes);

    void log(const Event& event); ///< Passes it to the sink too.
    [[nodiscard]] qint64 logBytes() const { return m_log.size(); }
    bool keep(const RunRecord& record);
    /// Calls `write` with the path of one of run_files. Returns false if that threw.
    bool keep(QLatin1StringView file, const std::function<void(const QString&)>& write);
    [[nodiscard]] const QString& path() const { return m_path; }

private:
    QString m_path;
    EventSink m_sink;
    RunLock m_lock;
    QFile m_log;
    bool m_hasWarned = false;
};

/// Where runs go that have no project to lie beside: among the user's application data.
[[nodiscard]] QString spareRunsFolder();
/// A folder that does not exist yet, named after the time and the data, in `home` or else the spare folder.
[[nodiscard]] QString newRunPath(const QString& dataFolder, const QString& home = {});

} // namespace pupil
