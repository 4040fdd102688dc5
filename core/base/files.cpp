#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/replace_file.h"
#include "core/base/text.h"

#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QStorageInfo>

namespace pupil {
namespace {

constexpr qint64 megabyte = 1 << 20;

} // namespace

void openToRead(QFile& file) {
    // Opening a pipe or a device would wait for ever.
    const QFileInfo info(file.fileName());
    if (!info.isFile()) {
        throw Error(info.exists() ? tr("This is not a file.") : tr("There is no such file."),
                    tr("Check its name, and that it has not been moved."), Error::Kind::Missing)
            .about(file.fileName());
    }
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(fill(tr("The file cannot be opened (%1)."), file.errorString()),
                    tr("Check that you are allowed to read it."), Error::Kind::Missing)
            .about(file.fileName());
    }
}

QByteArray readFile(const QString& path, qint64 byteLimit) {
    QFile file(path);
    openToRead(file);
    if (file.size() > byteLimit) {
        throw Error(fill(tr("The file is larger than the limit of %1 MB."), byteLimit / megabyte),
                    tr("Choose a smaller file."), Error::Kind::OverLimit)
            .about(path);
    }
    return file.readAll();
}

QJsonObject readJson(const QString& path, qint64 byteLimit) {
    QJsonParseError error;
    // Decoding drops a byte-order mark, and reads the UTF-16 that PowerShell writes.
    const QString text = QTextStream(readFile(path, byteLimit)).readAll();
    const QJsonDocument document = QJsonDocument::fromJson(text.toUtf8(), &error);
    if (!document.isObject()) {
        throw Error(document.isNull()
                        ? fill(tr("This is not JSON: %1 at byte %2."), error.errorString(), error.offset)
                        : tr("This is not a JSON object."),
                    tr("Compare it with such a file of any run, or copy it again from its source."),
                    Error::Kind::Damaged)
            .about(path);
    }
    return document.object();
}

void requireKnownFormat(int format, int newest, const QString& kind) {
    if (format > newest) {
        throw Error(fill(tr("This %1 has format %2, and this Pupil reads up to %3."), kind, format, newest),
                    tr("Update Pupil."), Error::Kind::NewerFormat);
    }
}

void writeFile(const QString& path, const QByteArray& bytes) {
    replaceFile(path, [&](const Append& append) { append(bytes); });
}

void copyFile(const QString& from, const QString& to) {
    makeFolder(QFileInfo(to).path());
    if (QFile file(from); !file.copy(to)) {
        throw Error(fill(tr("The file cannot be copied to %1 (%2)."), to, file.errorString()),
                    tr("Check that it is still there, and that the disk is not full."), Error::Kind::Disk)
            .about(from);
    }
}

void makeFolder(const QString& path) {
    if (!QDir().mkpath(path)) {
        throw Error(tr("The folder cannot be created."),
                    tr("Choose a place that you may write to, on a disk that is not full."),
                    Error::Kind::Disk)
            .about(path);
    }
}

void requireFreeSpace(const QString& folder, qint64 bytes) {
    const qint64 available = QStorageInfo(folder).bytesAvailable();
    if (available >= 0 && available < bytes) {
        throw Error(fill(tr("The disk is too full: %1 MB are needed and %2 MB are free."),
                         bytes / megabyte + 1, available / megabyte),
                    tr("Free some space or choose another disk."), Error::Kind::Disk)
            .about(folder);
    }
}

void throwWriteError(const QFileDevice& file) {
    throw Error(fill(tr("The file cannot be written (%1)."), file.errorString()),
                tr("Free some space if the disk is full, or choose another place."), Error::Kind::Disk)
        .about(file.fileName());
}

QString cacheFolder() {
    const QString chosen = qEnvironmentVariable("PUPIL_CACHE_DIR");
    return chosen.isEmpty()
               ? QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/pupil"
               : chosen;
}

} // namespace pupil
