#include "core/records/run_folder.h"

#include "core/base/files.h"
#include "core/records/run_files.h"

#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>

namespace pupil {

namespace {

QString made(const QString& path) {
    makeFolder(path);
    return path;
}

} // namespace

RunFolder::RunFolder(const QString& path, EventSink sink)
    : m_path(made(QDir(path).absolutePath())), m_sink(std::move(sink)), m_lock(m_path),
      m_log(m_path + run_files::events) {}

void RunFolder::writeConfig(const TrainingConfig& config) {
    writeFile(m_path + run_files::config, QJsonDocument(toJson(config)).toJson());
}

void RunFolder::begin(const TrainingConfig& config, const QByteArray& snapshot, const RunRecord& record) {
    if (QFile::exists(m_path + run_files::model)) {
        throw Error(tr("This folder already holds a trained model."),
                    tr("Choose another folder, or delete that run."))
            .about(m_path);
    }
    if (QFile::exists(m_path + run_files::checkpoint)) {
        m_sink(NoticeEvent{tr("The unfinished run in this folder is started over, and not resumed.")});
    }
    for (const QLatin1StringView file : run_files::all) {
        QFile::remove(m_path + file);
    }
    writeConfig(config);
    keep(run_files::snapshotFor(config.task), [&](const QString& path) { writeFile(path, snapshot); });
    keep(record);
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
    return keep(run_files::record,
                [&](const QString& path) { writeFile(path, QJsonDocument(toJson(record)).toJson()); });
}

bool RunFolder::keep(QLatin1StringView file, const std::function<void(const QString&)>& write) {
    try {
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
