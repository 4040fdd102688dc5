// All of Pupil's use of the internet: one HTTP request at a time, through the system's proxy.
#pragma once

#include "core/base/error.h"
#include "core/jobs/job.h"

#include <QFile>
#include <QUrl>

#include <limits>

namespace pupil {

struct Transfer {
    QUrl url;
    QString stage;
    /// Makes the Error that is thrown, from a few words on what went wrong.
    std::function<Error(const QString& why)> failure;
    QByteArray token; ///< Sent to the scheme, host and port of `url`, and to no other.
    /// Keeps the server's name for the version that has begun to arrive. Empty if the file never changes.
    QString versionFile;
    qint64 byteLimit = std::numeric_limits<qint64>::max();
    std::chrono::milliseconds firstPause = std::chrono::seconds(1);
};

/// Appends what `file` lacks. A broken connection or a busy server is tried five more times after the last
/// progress, with pauses that double up to eight times the first, or that last as long as the server asks.
/// Returns false as soon as it is clear that the server has another file.
[[nodiscard]] bool receiveRest(const Transfer& transfer, QFile& file, Job& job);

} // namespace pupil
