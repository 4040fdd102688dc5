#include "core/runs/queued_run.h"

#include "core/base/files.h"
#include "core/records/run_files.h"
#include "core/records/run_record.h"

#include <QDir>
#include <QJsonDocument>

namespace pupil {

void saveQueuedRun(const Subject& subject, TrainingConfig config, const QString& runPath) {
    config.task = subject.task();
    const Setup setup = subject.plan(config);
    const RunRecord record{.began = QDateTime::currentDateTime(),
                           .fingerprint = setup.subject->fingerprint(),
                           .pictures = setup.subject->counts()};
    const std::array<std::pair<QLatin1StringView, QByteArray>, 3> files{
        {{run_files::snapshotFor(config.task), setup.subject->snapshot(runPath)},
         {run_files::record, QJsonDocument(toJson(record)).toJson()},
         {run_files::config, QJsonDocument(toJson(setup.config)).toJson()}}}; // the last makes it a run
    makeFolder(runPath);
    try {
        for (const auto& [name, bytes] : files) {
            writeFile(runPath + name, bytes);
        }
    } catch (const Error&) {
        for (const auto& [name, bytes] : files) {
            QFile::remove(runPath + name);
        }
        QDir().rmdir(runPath);
        throw;
    }
}

} // namespace pupil
