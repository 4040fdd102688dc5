#include "core/training/run_folder.h"

#include "core/base/files.h"

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>

namespace pupil {

RunFolder::RunFolder(const QString& path)
    : m_path(QDir(path).absolutePath()), m_log(m_path + "/events.jsonl") {
    if (QFile::exists(modelPath())) {
        throw Error(tr("This folder already holds a trained model."),
                    tr("Choose another folder, or delete that run."))
            .about(path);
    }
    makeFolder(m_path);
}

void RunFolder::begin(const TrainingConfig& config, qint64 modelBytes) {
    requireFreeSpace(m_path, modelBytes);
    writeFile(m_path + "/config.json", QJsonDocument(toJson(config)).toJson());
    if (!m_log.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        throwWriteError(m_log);
    }
}

std::optional<NoticeEvent> RunFolder::log(const Event& event) {
    const QByteArray line = QJsonDocument(toJson(event)).toJson(QJsonDocument::Compact) + '\n';
    if (!m_log.isOpen() || m_log.write(line) == line.size()) {
        return {};
    }
    const NoticeEvent notice{
        fill(tr("%1 cannot be written (%2). Training goes on; free some space for the model."),
             QDir::toNativeSeparators(m_log.fileName()), m_log.errorString())};
    m_log.close();
    return notice;
}

QString newRunPath(const QString& dataFolder, QString home) {
    if (home.isEmpty()) {
        home = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/pupil/runs";
    }
    const QString stem = fill("%1/%2 %3", home, QDateTime::currentDateTime().toString("yyyy-MM-dd HH.mm.ss"),
                              QDir(dataFolder).dirName().left(40));
    QString path = stem;
    for (int copy = 2; QFile::exists(path); ++copy) {
        path = fill("%1 (%2)", stem, copy);
    }
    return path;
}

} // namespace pupil
