#include "core/runs/run_folder.h"

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_index.h"
#include "core/runs/run_log.h"
#include "core/task/run_files.h"
#include "core/task/task_definition.h"

#include <QDir>
#include <QJsonDocument>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace pupil {

namespace {

QString made(const QString& path) {
    makeFolder(path);
    return path;
}

void writeAsJson(const QString& path, const auto& value) {
    writeFile(path, QJsonDocument(toJson(value)).toJson());
}

void requireNoModelIn(const QString& path) {
    if (QFile::exists(path + run_files::model)) {
        throw Error(tr("This folder already holds a trained model."),
                    tr("Choose another folder, or delete that run."), Error::Kind::WouldOverwrite)
            .about(path);
    }
}

} // namespace

RunFolder::RunFolder(const QString& path, EventSink sink)
    : m_path(made(QDir(path).absolutePath())), m_sink(std::move(sink)), m_lock(m_path),
      m_log(m_path + run_files::events) {}

RunFolder::~RunFolder() {
    if (!m_contents.isEmpty()) {
        QFile::remove(m_path + run_files::reserve);
    }
}

void RunFolder::writePlan(const Plan& plan) {
    writeAsJson(m_path + run_files::plan, plan);
    writeAsJson(m_path + run_files::config, plan.settings);
}

void RunFolder::begin(const Plan& plan, const RunRecord& record) {
    requireNoModelIn(m_path);
    const bool isRun = hasRunFiles(m_path);
    if (isRun && QFile::exists(m_path + run_files::checkpoint)) {
        throw Error(
            tr("This folder holds an unfinished run with other data or settings."),
            tr("Go on with it (--resume), choose another folder, or start over in its place (--overwrite)."),
            Error::Kind::WouldOverwrite)
            .about(m_path);
    }
    for (const QLatin1StringView file : run_files::all) {
        if (!isRun && QFile::exists(m_path + file)) {
            throw Error(tr("The run would replace this file, which is not from a run."),
                        tr("Choose an empty or new folder, or replace the file (--overwrite)."),
                        Error::Kind::WouldOverwrite)
                .about(m_path + file);
        }
        QFile::remove(m_path + file);
    }
    // The record comes first, because it shows that the other files are Pupil's.
    writeAsJson(m_path + run_files::record, record);
    writePlan(plan);
    keep(plan.settings.definition().snapshotFile(),
         [&](const QString& path) { writeFile(path, plan.data->snapshot(m_path)); });
    indexRun(m_path, record.fingerprint);
}

void RunFolder::reserve(qint64 modelBytes) {
    for (const QLatin1StringView file :
         {run_files::record, run_files::plan, run_files::config, run_files::images, run_files::table}) {
        if (QFile::exists(m_path + file)) {
            m_contents[file] = readFile(m_path + file, qint64{2} << 30);
        }
    }
    QFile file(m_path + run_files::reserve);
    file.remove();
    requireFreeSpace(m_path, modelBytes);
    QByteArray noise(1 << 20, Qt::Uninitialized); // zeros take no room on a disk that compresses
    std::ranges::generate(noise, [random = Random{1}]() mutable { return static_cast<char>(random.next()); });
    bool isWritten = file.open(QIODevice::WriteOnly | QIODevice::Unbuffered);
    for (qint64 bytes = 0; isWritten && bytes <= modelBytes; bytes += noise.size()) {
        isWritten = file.write(noise) == noise.size();
    }
    if (!isWritten) {
        const auto tidy = qScopeGuard([&] { QFile::remove(file.fileName()); });
        throwWriteError(file);
    }
}

/// The log stays readable while it is open, even once it has been deleted.
void RunFolder::writeAllTo(const QString& folder) {
    makeFolder(folder);
    for (const auto& [file, bytes] : m_contents.asKeyValueRange()) {
        writeFile(folder + file, bytes);
    }
    const auto atEnd = qScopeGuard([this] { m_log.seek(m_log.size()); });
    writeFile(folder + run_files::events, m_log.isOpen() && m_log.seek(0) ? m_log.readAll() : QByteArray());
}

QString RunFolder::finish(const QByteArray& model, const RunRecord& record) {
    QFile::remove(m_path + run_files::reserve);
    const auto writeModel = [&](const QString& folder) {
        if (!QFile::exists(folder + run_files::config) || !QFile::exists(folder + run_files::record)) {
            writeAllTo(folder);
        }
        writeFile(folder + run_files::model, model);
        writeAsJson(folder + run_files::record, record);
        indexRun(folder, record.fingerprint);
        return folder + run_files::model;
    };
    try {
        return writeModel(m_path);
    } catch (const Error& error) {
        QTemporaryDir temporary; // which other users cannot read
        for (const QString& home : {spareRunsFolder(), temporary.path()}) {
            const QString spare = newRunPath(m_path, home);
            try {
                const QString path = writeModel(spare);
                temporary.setAutoRemove(home != temporary.path());
                m_sink(NoticeEvent{
                    fill(tr("%1 The run and its model are in %2 instead."), error.message(), spare)});
                return path;
            } catch (const Error&) {
                QDir(spare).removeRecursively();
            }
        }
        throw;
    }
}

QList<Event> RunFolder::rewind(qint64 logBytes) {
    if (!m_log.open(QIODevice::ReadWrite | QIODevice::Unbuffered)) {
        throwWriteError(m_log);
    }
    // After a power cut it can be shorter than the checkpoint says, and end in the middle of a line.
    const qint64 whole = m_log.read(std::clamp<qint64>(logBytes, 0, m_log.size())).lastIndexOf('\n') + 1;
    if (!m_log.resize(whole) || !m_log.seek(whole)) {
        throwWriteError(m_log);
    }
    const QList<Event> events = readEvents(m_path);
    std::ranges::for_each(events, m_sink);
    return events;
}

void RunFolder::log(const Event& event) {
    m_sink(event);
    keep(run_files::events, [&](const QString& /*path*/) {
        const QByteArray line = QJsonDocument(toJson(event)).toJson(QJsonDocument::Compact) + '\n';
        if (m_log.write(line) != line.size()) {
            throwWriteError(m_log);
        }
    });
}

bool RunFolder::keep(const RunRecord& record) {
    return keep(run_files::record, [&](const QString& path) { writeAsJson(path, record); });
}

bool RunFolder::keep(QLatin1StringView file, const std::function<void(const QString&)>& write) {
    try {
        if (file != run_files::events && !m_contents.isEmpty() &&
            !QFile::exists(m_path + run_files::config)) {
            writeAllTo(m_path);
            m_log.close();
            if (!m_log.open(QIODevice::ReadWrite | QIODevice::Unbuffered) || !m_log.seek(m_log.size())) {
                throwWriteError(m_log);
            }
        }
        write(m_path + file);
        return true;
    } catch (const Error& error) {
        if (!std::exchange(m_hasWarned, true)) {
            m_sink(NoticeEvent{error.message() + u' ' +
                               tr("Training goes on, but might not be resumed if it is interrupted.")});
        }
        return false;
    }
}

void saveQueuedRun(const DataPointer& data, const Settings& settings, const QString& runPath) {
    Job job;
    const TaskDefinition& task = settings.definition();
    const Plan draft = task.draft(data, settings, job);
    makeFolder(runPath);
    try {
        writeFile(runPath + task.snapshotFile(), draft.data->snapshot(runPath));
        writeAsJson(runPath + run_files::record, newRecord(*draft.data));
        writeAsJson(runPath + run_files::config, draft.settings); // this makes it a run
    } catch (const Error&) {
        for (const QLatin1StringView file : {task.snapshotFile(), run_files::record, run_files::config}) {
            QFile::remove(runPath + file);
        }
        QDir().rmdir(runPath);
        throw;
    }
}

RunRecord newRecord(const TrainingData& data, const QString& project) {
    return {.began = QDateTime::currentDateTime(),
            .project = project,
            .fingerprint = data.fingerprint(),
            .images = data.counts()};
}

void makeWayForRun(const QString& path) {
    requireNoModelIn(path);
    const RunLock lock(made(path));
    for (const QLatin1StringView file : run_files::all) {
        QFile::remove(path + file);
    }
}

QString spareRunsFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/pupil/runs";
}

QString newRunPath(const QString& dataFolder, const QString& home) {
    const QString stem = fill("%1/%2 %3", home.isEmpty() ? spareRunsFolder() : home,
                              QDateTime::currentDateTime().toString("yyyy-MM-dd HH.mm.ss"),
                              QDir(dataFolder).dirName().left(40));
    QString path = stem;
    for (int copy = 2; QFile::exists(path); ++copy) {
        path = fill("%1 (%2)", stem, copy);
    }
    return path;
}

} // namespace pupil
