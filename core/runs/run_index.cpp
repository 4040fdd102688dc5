#include "core/runs/run_index.h"

#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/runs/run_record.h"
#include "core/task/run_files.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace pupil {
namespace {

QString indexFileFor(const QString& fingerprint) {
    return fill("%1/pupil/run-index/%2",
                QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation),
                QString::number(fingerprint.toULongLong(nullptr, 16), 16));
}

QString fingerprintIn(const QString& runPath) try {
    return readRecord(runPath).fingerprint;
} catch (const Error&) {
    return {};
}

QStringList indexedRuns(const QString& fingerprint) try {
    return QString::fromUtf8(readFile(indexFileFor(fingerprint), 1 << 20)).split(u'\n', Qt::SkipEmptyParts);
} catch (const Error&) {
    return {};
}

} // namespace

void indexRun(const QString& runPath, const QString& fingerprint) {
    constexpr int mostKept = 50;
    const QStringList runs = indexedRuns(fingerprint);
    if (runs.contains(runPath) || isInside(runPath, cacheFolder())) {
        return;
    }
    try {
        makeFolder(QFileInfo(indexFileFor(fingerprint)).path());
        writeFile(indexFileFor(fingerprint),
                  (QStringList{runPath} + runs.mid(0, mostKept - 1)).join(u'\n').toUtf8());
    } catch (const Error&) {
        return;
    }
}

QString runBehind(const QString& modelPath, const QString& fingerprint) {
    const QFileInfo file(modelPath);
    const QString folder = file.absolutePath();
    const QString beside = fingerprintIn(folder);
    const bool isOwn =
        u'/' + file.fileName() == run_files::model || u'/' + file.fileName() == run_files::checkpoint;
    if (!beside.isEmpty() && (fingerprint.isEmpty() ? isOwn : beside == fingerprint)) {
        indexRun(folder, beside); // it may have moved
        return folder;
    }
    const QStringList runs = fingerprint.isEmpty() ? QStringList() : indexedRuns(fingerprint);
    const auto found = std::ranges::find(runs, fingerprint, fingerprintIn);
    return found == runs.end() ? QString() : *found;
}

} // namespace pupil
