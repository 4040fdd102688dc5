#include "core/hub/hub.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QEventLoop>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QSaveFile>
#include <QTimer>

#include <memory>

namespace pupil {
namespace {

using namespace std::chrono_literals;
using Reply = std::unique_ptr<QNetworkReply>;

QString setting(const char* name, const QString& fallback) {
    return qEnvironmentVariableIsEmpty(name) ? fallback : qEnvironmentVariable(name);
}

QString repositoryFolder(QString repository) {
    const QString home =
        setting("HF_HOME", setting("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/huggingface");
    return setting("HF_HUB_CACHE", home + "/hub") + "/models--" + repository.replace("/", "--");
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

class Download {
public:
    Download(HubWeights weights, Job& job) : m_weights(std::move(weights)), m_job(job) {}

    QString into(const QString& folder) {
        open("HEAD");
        if (m_commit.isEmpty() || m_weights.sha256.isEmpty()) {
            throw failure(tr("the server states no revision or checksum"));
        }
        QSaveFile file(snapshotFile(folder, m_commit));
        makeFolder(QFileInfo(file.fileName()).path());
        if (!file.open(QIODevice::WriteOnly)) {
            throwWriteError(file);
        }
        if (receive(*open("GET"), file) != m_weights.sha256) {
            throw failure(tr("the checksum is wrong"));
        }
        if (!file.commit()) {
            throwWriteError(file);
        }
        makeFolder(folder + "/refs");
        writeFile(folder + "/refs/main", m_commit.toLatin1());
        return file.fileName();
    }

    [[nodiscard]] Error failure(const QString& why) const {
        return {
            fill(tr("The pretrained weights %1 could not be downloaded (%2)."), m_weights.repository, why),
            tr("Check the connection and try again, or choose a weights file, or train from scratch."),
            Error::Kind::System};
    }

private:
    /// Follows redirects one by one: the hub states revision and checksum before it sends us to its file
    /// store. Mirrors may state them only in answer to HEAD.
    Reply open(const QByteArray& verb) {
        QUrl url(setting("HF_ENDPOINT", "https://huggingface.co"));
        url.setPath(
            QDir::cleanPath(url.path() + u'/' + m_weights.repository + "/resolve/main/model.safetensors"));
        for (int hop = 0; hop < 10; ++hop) {
            QNetworkRequest request(url);
            request.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                                 QNetworkRequest::ManualRedirectPolicy);
            request.setTransferTimeout(120s);
            Reply reply(verb == "HEAD" ? m_network.head(request) : m_network.get(request));
            while (!reply->isFinished() && reply->bytesAvailable() == 0) {
                wait(*reply, 0);
            }
            const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
            if (status >= 400 || status == 0) {
                throw failure(status == 0 ? reply->errorString()
                                          : fill(tr("the server answered %1"), status));
            }
            noteHeaders(*reply);
            if (status < 300) {
                return reply;
            }
            url = url.resolved(reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl());
        }
        throw failure(tr("too many redirects"));
    }

    void noteHeaders(const QNetworkReply& reply) {
        const auto hexIn = [&](const char* header, int length) {
            return QRegularExpression(fill("\\b[0-9a-f]{%1}\\b", length))
                .match(reply.rawHeader(header))
                .captured();
        };
        if (m_commit.isEmpty()) {
            m_commit = hexIn("X-Repo-Commit", 40);
        }
        for (const char* header : {"X-Linked-ETag", "ETag"}) {
            if (m_weights.sha256.isEmpty()) {
                m_weights.sha256 = hexIn(header, 64).toLatin1();
            }
        }
    }

    QByteArray receive(QNetworkReply& reply, QSaveFile& file) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        do {
            wait(reply, file.pos());
            const QByteArray bytes = reply.readAll();
            hash.addData(bytes);
            if (file.write(bytes) != bytes.size()) {
                throwWriteError(file);
            }
        } while (!reply.isFinished());
        if (reply.error() != QNetworkReply::NoError) {
            throw failure(reply.errorString());
        }
        return hash.result().toHex();
    }

    void wait(const QNetworkReply& reply, qint64 received) {
        m_job.report(m_stage, received, reply.header(QNetworkRequest::ContentLengthHeader).toLongLong());
        QEventLoop loop;
        QTimer::singleShot(50ms, &loop, &QEventLoop::quit);
        loop.exec();
    }

    HubWeights m_weights;
    Job& m_job;
    QString m_stage = tr("Downloading pretrained weights");
    QString m_commit;
    QNetworkAccessManager m_network;
};

} // namespace

QString fetchWeights(const HubWeights& weights, Job& job) {
    const QString folder = repositoryFolder(weights.repository);
    if (const QString cached = cachedFile(folder, weights.sha256); !cached.isEmpty()) {
        return cached;
    }
    Download download(weights, job);
    if (QStringList{"1", "ON", "YES", "TRUE"}.contains(qEnvironmentVariable("HF_HUB_OFFLINE").toUpper())) {
        throw download.failure(tr("HF_HUB_OFFLINE is set"));
    }
    return download.into(folder);
}

} // namespace pupil
