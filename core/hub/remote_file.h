#pragma once

#include "core/jobs/job.h"

#include <QUrl>

namespace pupil {

/// A file on the web, with the checks that its publisher states.
struct RemoteFile {
    QUrl url;
    qint64 bytes = 0;
    QByteArray startMd5; ///< Of its first MiB, in hex. Empty for no such check.
    std::chrono::milliseconds firstPause = std::chrono::seconds(1); ///< Before it is tried again.
};

/// Makes `path` the whole file. What has arrived stays there after a failure or a cancellation, with the
/// server's name for its version beside it, and the next call goes on from there.
void fetchFile(const RemoteFile& remote, const QString& path, Job& job);
void removeFetched(const QString& path);
[[nodiscard]] bool hasChecksum(const QString& path, const QByteArray& sha256); ///< In hex.

} // namespace pupil
