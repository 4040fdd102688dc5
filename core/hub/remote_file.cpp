#include "core/hub/remote_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/transfer.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace pupil {
namespace {

QString versionFileOf(const QString& path) {
    return path + ".version";
}

Error foreignFile(const RemoteFile& remote) {
    return Error(tr("The server sent another file than the published one."),
                 tr("If this network wants a sign-in, do that and try again. Or download and unpack the file "
                    "yourself, and drop the folder."),
                 Error::Kind::Network)
        .about(remote.url.toDisplayString());
}

Transfer transferOf(const RemoteFile& remote, const QString& path) {
    const auto failure = [url = remote.url](const QString& why) {
        return Error(fill(tr("The download failed (%1)."), why),
                     tr("Check the connection and try again: it goes on from where it stopped."),
                     Error::Kind::Network)
            .about(url.toDisplayString());
    };
    return {.url = remote.url,
            .stage = fill(tr("Downloading %1"), remote.url.fileName()),
            .failure = failure,
            .versionFile = versionFileOf(path),
            .byteLimit = remote.bytes,
            .firstPause = remote.firstPause};
}

} // namespace

void fetchFile(const RemoteFile& remote, const QString& path, Job& job) {
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite)) {
        throwWriteError(file);
    }
    requireFreeSpace(QFileInfo(path).path(), remote.bytes - file.size());
    if ((file.size() < remote.bytes && !receiveRest(transferOf(remote, path), file, job)) ||
        file.size() != remote.bytes || !file.seek(0) ||
        (!remote.startMd5.isEmpty() &&
         QCryptographicHash::hash(file.read(1 << 20), QCryptographicHash::Md5).toHex() != remote.startMd5)) {
        file.close();
        removeFetched(path);
        throw foreignFile(remote);
    }
}

bool hasChecksum(const QString& path, const QByteArray& sha256) {
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return file.open(QIODevice::ReadOnly) && hash.addData(&file) && hash.result().toHex() == sha256;
}

void removeFetched(const QString& path) {
    QFile::remove(path);
    QFile::remove(versionFileOf(path));
}

} // namespace pupil
