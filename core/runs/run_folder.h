#pragma once

#include "core/runs/run_lock.h"
#include "core/runs/run_record.h"
#include "core/task/plan.h"

#include <QFile>

namespace pupil {

/// Writes a run's folder, which no other process can take meanwhile. A disk that fills does not end the run:
/// the first file that cannot be written is told of in a notice. A folder that vanishes is made again.
class RunFolder {
public:
    RunFolder(const QString& path, EventSink sink); ///< Throws an Error if it cannot be written or is in use.

    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    /// Throws an Error if the folder has a model, a checkpoint, or a file of someone else's that it would
    /// replace.
    void begin(const Plan& plan, const RunRecord& record);
    void writePlan(const Plan& plan); ///< And its settings.
    /// Cuts the log back to a checkpoint's length, replays what is left to the sink, and returns that.
    QList<Event> rewind(qint64 logBytes);

    /// Takes the room for the model now, and not after hours of training. Throws an Error if there is none.
    void reserve(qint64 modelBytes);
    /// Returns the model's path, which is in a spare folder with the rest of the run if this one fails.
    /// Throws an Error if no place takes it.
    [[nodiscard]] QString finish(const QByteArray& model, const RunRecord& record);

    void log(const Event& event); ///< Passes it to the sink too.
    [[nodiscard]] qint64 logBytes() const { return m_log.size(); }
    bool keep(const RunRecord& record);
    /// Calls `write` with the path of one of run_files. Returns false if that threw.
    bool keep(QLatin1StringView file, const std::function<void(const QString&)>& write);
    [[nodiscard]] const QString& path() const { return m_path; }

private:
    void writeAllTo(const QString& folder);

    QString m_path;
    EventSink m_sink;
    RunLock m_lock;
    QFile m_log;
    QMap<QString, QByteArray> m_contents; ///< Of the files that say what the run is, by name.
    bool m_hasWarned = false;
};

/// Writes the folder of a run that has not begun, for resumeRun(). It needs neither weights nor a device.
/// Throws an Error, and leaves no run, if the data rules the run out or the folder cannot be written.
void saveQueuedRun(const DataPointer& data, const Settings& settings, const QString& runPath);
[[nodiscard]] RunRecord newRecord(const TrainingData& data, const QString& project = {});
/// Deletes what stands in a new run's way, but never a model.
void makeWayForRun(const QString& path);

/// Where runs go that have no project to lie beside: among the user's application data.
[[nodiscard]] QString spareRunsFolder();
/// A folder that does not exist yet, named after the time and the data, in `home` or else the spare folder.
[[nodiscard]] QString newRunPath(const QString& dataFolder, const QString& home = {});

} // namespace pupil
