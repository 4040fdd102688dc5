#include "core/hub/hub.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/transfer.h"

#include <QCryptographicHash>
#include <QDir>
#include <QHttpHeaders>
#include <QRegularExpression>
#include <QSaveFile>

namespace pupil {
namespace {

QString setting(const char* name, const QString& fallback) {
    return qEnvironmentVariableIsEmpty(name) ? fallback : qEnvironmentVariable(name);
}

QString snapshotFile(const QString& folder, const QString& commit) {
    return folder + "/snapshots/" + commit + "/model.safetensors";
}

QString cachedFile(const QString& folder, const QByteArray& sha256) {
    QFile branch(folder + "/refs/main");
    if (!branch.open(QIODevice::ReadOnly)) {
        return {};
    }
    QFile file(snapshotFile(folder, QString::fromLatin1(branch.readLine().trimmed())));
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const bool sound = file.open(QIODevice::ReadOnly) &&
                       (sha256.isEmpty() || (hash.addData(&file) && hash.result().toHex() == sha256));
    return sound ? file.fileName() : QString();
}

Error weightsFailure(const HubWeights& weights, const QString& why) {
    return {fill(tr("The pretrained weights %1 could not be downloaded (%2)."), weights.repository, why),
            tr("Check the connection and try again, or choose a weights file, or train from scratch."),
            Error::Kind::System};
}

/// Sets `value`, unless it is known, to so many hexadecimal digits of a header.
void noteHex(QByteArray& value, const QByteArray& header, int length) {
    if (value.isEmpty()) {
        value = QRegularExpression(fill("\\b[0-9a-f]{%1}\\b", length)).match(header).captured().toLatin1();
    }
}

QString downloadWeights(HubWeights weights, const QString& folder, Job& job) {
    QUrl url(setting("HF_ENDPOINT", "https://huggingface.co"));
    url.setPath(QDir::cleanPath(url.path() + u'/' + weights.repository + "/resolve/main/model.safetensors"));
    const auto failure = [&](const QString& why) { return weightsFailure(weights, why); };
    Transfer transfer(tr("Downloading pretrained weights"), failure, job);
    // The hub states revision and checksum before it sends us to its file store. Mirrors may state them only
    // in answer to HEAD.
    QByteArray commit;
    transfer.open("HEAD", url, {}, [&](const QNetworkReply& reply) {
        noteHex(commit, reply.rawHeader("X-Repo-Commit"), 40);
        noteHex(weights.sha256, reply.rawHeader("X-Linked-ETag"), 64);
        noteHex(weights.sha256, reply.rawHeader("ETag"), 64);
    });
    if (commit.isEmpty() || weights.sha256.isEmpty()) {
        throw failure(tr("the server states no revision or checksum"));
    }
    QSaveFile file(snapshotFile(folder, commit));
    makeFolder(QFileInfo(file.fileName()).path());
    if (!file.open(QIODevice::WriteOnly)) {
        throwWriteError(file);
    }
    QCryptographicHash hash(QCryptographicHash::Sha256);
    transfer.open("GET", url, {});
    transfer.receive(file, [&](const QByteArray& part) { hash.addData(part); });
    if (hash.result().toHex() != weights.sha256) {
        throw failure(tr("the checksum is wrong"));
    }
    if (!file.commit()) {
        throwWriteError(file);
    }
    makeFolder(folder + "/refs");
    writeFile(folder + "/refs/main", commit);
    return file.fileName();
}

} // namespace

QString repositoryFolder(QString repository) {
    const QString home =
        setting("HF_HOME", setting("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/huggingface");
    return setting("HF_HUB_CACHE", home + "/hub") + "/models--" + repository.replace("/", "--");
}

QString fetchWeights(const HubWeights& weights, Job& job) {
    const QString folder = repositoryFolder(weights.repository);
    if (const QString cached = cachedFile(folder, weights.sha256); !cached.isEmpty()) {
        return cached;
    }
    if (QStringList{"1", "ON", "YES", "TRUE"}.contains(qEnvironmentVariable("HF_HUB_OFFLINE").toUpper())) {
        throw weightsFailure(weights, tr("HF_HUB_OFFLINE is set"));
    }
    return downloadWeights(weights, folder, job);
}

} // namespace pupil
