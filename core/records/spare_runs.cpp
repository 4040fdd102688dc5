#include "core/records/spare_runs.h"

#include "core/base/files.h"
#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/records/run_folder.h"
#include "core/records/snapshot.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// Empty if the run does not say.
QString sourceOfRun(const RunInfo& run) try {
    return readsRows(run.task)
               ? readJson(run.path + run_files::table, qint64{1} << 30).value("file").toString()
               : readSnapshot(run.path).root;
} catch (const Error&) {
    return {};
}

} // namespace

QStringList spareRunsOn(const QString& source, Job& job) {
    QStringList paths;
    const QString wanted = QFileInfo(source).canonicalFilePath();
    for (const RunInfo& run : findRuns({spareRunsFolder()}, job)) {
        job.yield();
        if (!wanted.isEmpty() && QFileInfo(sourceOfRun(run)).canonicalFilePath() == wanted) {
            paths << run.path;
        }
    }
    return paths;
}

} // namespace pupil
