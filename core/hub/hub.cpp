#include "core/hub/hub.h"

#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/remote_file.h"
#include "core/hub/transfer.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include <filesystem>

namespace pupil {
namespace {

bool isSwitchedOn(const char* name) {
    return QStringList{"1", "ON", "YES", "TRUE"}.contains(qEnvironmentVariable(name).toUpper());
}

/// No shell has expanded ~ and $NAME in a value that comes from a .env file, a container or a service.
QString folderSetting(const char* name, const QString& fallback) {
    static const QRegularExpression variable(R"(^~(?=/|$)|\$(?|(\w+)|\{(\w+)\}))");
    const QString given = QDir::fromNativeSeparators(qEnvironmentVariable(name));
    QString path;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : variable.globalMatch(given)) {
        path += given.sliced(done, match.capturedStart() - done);
        path += match.hasCaptured(1) ? qEnvironmentVariable(qPrintable(match.captured(1)), match.captured())
                                     : QDir::homePath();
        done = match.capturedEnd();
    }
    return given.isEmpty() ? fallback : path + given.sliced(done);
}

QString snapshotFile(const QString& folder, const QString& revision) {
    return folder + "/snapshots/" + revision + "/model.safetensors";
}

QString blobFile(const QString& folder, const HubWeights& weights) {
    return folder + "/blobs/" + QString::fromLatin1(weights.sha256);
}

/// Any revision may have brought the same content. Where there are no links, only its snapshot has it.
QString cachedFile(const QString& folder, const HubWeights& weights) {
    QStringList paths{snapshotFile(folder, weights.revision), blobFile(folder, weights)};
    for (const QString& revision : QDir(folder + "/snapshots").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        paths << snapshotFile(folder, revision);
    }
    paths.removeDuplicates();
    const auto found =
        std::ranges::find_if(paths, [&](const QString& path) { return hasChecksum(path, weights.sha256); });
    return found == paths.end() ? QString() : *found;
}

Error weightsFailure(const HubWeights& weights, const QString& why) {
    return {fill(tr("The pretrained weights %1 could not be downloaded (%2)."), weights.repository, why),
            tr("Check the connection and try again, or choose a weights file, or train from scratch."),
            Error::Kind::Network};
}

Transfer hubTransfer(const HubWeights& weights) {
    const QString endpoint = qEnvironmentVariable("HF_ENDPOINT");
    QUrl url(endpoint.isEmpty() ? "https://huggingface.co" : endpoint);
    url.setPath(QDir::cleanPath(
        fill("%1/%2/resolve/%3/model.safetensors", url.path(), weights.repository, weights.revision)));
    return {.url = url,
            .stage = tr("Downloading pretrained weights"),
            .failure = [weights](const QString& why) { return weightsFailure(weights, why); },
            .token = isSwitchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") ? QByteArray()
                                                                   : qgetenv("HF_TOKEN").simplified()};
}

void receiveWhole(const HubWeights& weights, QFile& part, Job& job) {
    if (!part.open(QIODevice::ReadWrite)) {
        throwWriteError(part);
    }
    const auto tidy = qScopeGuard([&] {
        part.close();
        if (part.size() == 0) {
            part.remove();
        }
    });
    // What an earlier download left may be damaged, so it does not decide.
    for (bool hadPart = part.size() > 0;
         !receiveRest(hubTransfer(weights), part, job) || !hasChecksum(part.fileName(), weights.sha256);) {
        if (!part.resize(0) || !std::exchange(hadPart, false)) {
            throw weightsFailure(weights, tr("the checksum is wrong"));
        }
    }
}

/// As the hub's client does: a blob with a link to it, or just the snapshot's file if links cannot be made.
QString store(const HubWeights& weights, const QString& folder, QFile& whole) {
    const QString snapshot = snapshotFile(folder, weights.revision);
    makeFolder(QFileInfo(snapshot).path());
    QFile::remove(snapshot);
    std::error_code failure;
    std::filesystem::create_symlink(std::filesystem::path("..") / ".." / "blobs" / weights.sha256.constData(),
                                    QFileInfo(snapshot).filesystemFilePath(), failure);
    const QString target = failure ? snapshot : blobFile(folder, weights);
    QFile::remove(target);
    if (!whole.rename(target)) {
        throwWriteError(whole);
    }
    return snapshot;
}

QString downloadWeights(const HubWeights& weights, const QString& folder, Job& job) {
    makeFolder(folder + "/blobs");
    makeFolder(folder + "/snapshots"); // the client takes a repository without it for damaged
    // Not the client's name for it, since the client does not heed this lock.
    QFile part(blobFile(folder, weights) + ".pupil.incomplete");
    for (;;) {
        if (const FileLock lock(part.fileName() + "-lock", std::chrono::milliseconds(100));
            !lock.isRefused()) {
            if (const QString cached = cachedFile(folder, weights); !cached.isEmpty()) {
                return cached;
            }
            receiveWhole(weights, part, job);
            return store(weights, folder, part);
        }
        job.report(tr("Waiting for another download of the pretrained weights"));
    }
}

} // namespace

QString repositoryFolder(QString repository) {
    const QString home = folderSetting(
        "HF_HOME", folderSetting("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/huggingface");
    return folderSetting("HF_HUB_CACHE", home + "/hub") + "/models--" + repository.replace("/", "--");
}

QString fetchWeights(const HubWeights& weights, Job& job) {
    const QString folder = repositoryFolder(weights.repository);
    if (const QString cached = cachedFile(folder, weights); !cached.isEmpty()) {
        return cached;
    }
    if (isSwitchedOn("HF_HUB_OFFLINE")) {
        throw weightsFailure(weights, tr("HF_HUB_OFFLINE is set"));
    }
    return downloadWeights(weights, folder, job);
}

} // namespace pupil
