#include "core/hub/remote_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/transfer.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QHttpHeaders>

namespace pupil {
namespace {

QString versionFileOf(const QString& path) {
    return path + ".version";
}

Error foreignFile(const RemoteFile& remote) {
    return Error(tr("The server sent another file than the published one."),
                 tr("If this network wants a sign-in, do that and try again. Or download and unpack the file "
                    "yourself, and drop the folder."),
                 Error::Kind::System)
        .about(remote.url.toDisplayString());
}

/// Returns false as soon as it is clear that the server has another file.
bool receiveRest(const RemoteFile& remote, QFile& file, Job& job) {
    const auto failure = [&](const QString& why) {
        return Error(fill(tr("The download failed (%1)."), why),
                     tr("Check the connection and try again: it goes on from where it stopped."),
                     Error::Kind::System)
            .about(remote.url.toDisplayString());
    };
    QHttpHeaders headers;
    const QString versionFile = versionFileOf(file.fileName());
    if (file.size() > 0 && QFileInfo(versionFile).size() > 0) {
        headers.append("Range", fill("bytes=%1-", file.size()));
        headers.append("If-Range", readFile(versionFile, 1 << 20));
    }
    Transfer transfer(fill(tr("Downloading %1"), remote.url.fileName()), failure, job);
    const QNetworkReply& reply = transfer.open("GET", remote.url, headers);
    if (statusOf(reply) != 206) {
        file.resize(0);
        writeFile(versionFile, reply.rawHeader(reply.hasRawHeader("ETag") ? "ETag" : "Last-Modified"));
    } else if (!reply.rawHeader("Content-Range").startsWith(fill("bytes %1-", file.size()).toLatin1())) {
        return false;
    }
    file.seek(file.size());
    struct TooLong {};
    try {
        transfer.receive(file, [&](const QByteArray& part) {
            if (file.pos() + part.size() > remote.bytes) {
                throw TooLong();
            }
        });
    } catch (const TooLong&) {
        return false;
    }
    return true;
}

} // namespace

void fetchFile(const RemoteFile& remote, const QString& path, Job& job) {
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite)) {
        throwWriteError(file);
    }
    requireFreeSpace(QFileInfo(path).path(), remote.bytes - file.size());
    if ((file.size() < remote.bytes && !receiveRest(remote, file, job)) || file.size() != remote.bytes ||
        !file.seek(0) ||
        QCryptographicHash::hash(file.read(1 << 20), QCryptographicHash::Md5).toHex() != remote.startMd5) {
        file.close();
        removeFetched(path);
        throw foreignFile(remote);
    }
}

void removeFetched(const QString& path) {
    QFile::remove(path);
    QFile::remove(versionFileOf(path));
}

} // namespace pupil
