#include "core/hub/transfer.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QFileInfo>
#include <QHttpHeaders>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTimer>

#include <memory>
#include <optional>

namespace pupil {
namespace {

using namespace std::chrono_literals;

constexpr int retryLimit = 5;
constexpr auto longestPause = 10min;

/// A failure that may pass.
struct Setback {
    QString why;
    std::optional<std::chrono::seconds> pause; ///< If the server asks for one.
};

std::optional<std::chrono::seconds> pauseAskedBy(const QNetworkReply& reply) {
    static const QRegularExpression spentQuota(R"(\br\s*=\s*0\s*;\s*t\s*=\s*(\d+))");
    if (const auto quota = spentQuota.match(reply.rawHeader("RateLimit")); quota.hasMatch()) {
        return std::chrono::seconds(quota.captured(1).toInt()) + 1s; // the hub rounds down
    }
    QString after = reply.rawHeader("Retry-After");
    bool isNumber = false;
    if (const uint seconds = after.toUInt(&isNumber); isNumber) {
        return std::chrono::seconds(seconds);
    }
    const QDateTime date = QDateTime::fromString(after.replace("GMT", "+0000"), Qt::RFC2822Date);
    const qint64 seconds = QDateTime::currentDateTimeUtc().secsTo(date);
    return seconds > 0 ? std::optional(std::chrono::seconds(seconds) + 1s) : std::nullopt;
}

bool haveOneOrigin(const QUrl& a, const QUrl& b) {
    const int usualPort = a.scheme() == u"https" ? 443 : 80;
    return a.scheme() == b.scheme() && a.host() == b.host() && a.port(usualPort) == b.port(usualPort);
}

class Receiver {
public:
    Receiver(Transfer transfer, QFile& file, Job& job)
        : m_transfer(std::move(transfer)), m_file(file), m_job(job) {
        QNetworkProxyFactory::setUseSystemConfiguration(true);
        m_network.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
        m_network.setTransferTimeout(2min);
    }

    bool run() {
        qint64 most = m_file.size();
        for (int retries = 0;; ++retries) {
            try {
                return attempt();
            } catch (const Setback& setback) {
                retries = m_file.size() > most ? 0 : retries;
                most = std::max(most, m_file.size());
                if (retries == retryLimit || setback.pause > longestPause) {
                    throw m_transfer.failure(setback.why);
                }
                pause(setback.pause ? *setback.pause : m_transfer.firstPause * std::min(8, 1 << retries),
                      setback.why);
            }
        }
    }

private:
    bool attempt() {
        const QString& versionFile = m_transfer.versionFile;
        QHttpHeaders headers;
        headers.append("Accept-Encoding", "identity"); // sizes and ranges are those of the file
        if (m_file.size() > 0 && (versionFile.isEmpty() || QFileInfo(versionFile).size() > 0)) {
            headers.append("Range", fill("bytes=%1-", m_file.size()));
            if (!versionFile.isEmpty()) {
                headers.append("If-Range", readFile(versionFile, 1 << 20));
            }
        }
        open(headers);
        if (status() == 416) { // the file here is no shorter than the server's
            return true;
        }
        if (status() != 206) {
            m_file.resize(0);
            if (!versionFile.isEmpty()) {
                writeFile(versionFile,
                          m_reply->rawHeader(m_reply->hasRawHeader("ETag") ? "ETag" : "Last-Modified"));
            }
        } else if (!m_reply->rawHeader("Content-Range")
                        .startsWith(fill("bytes %1-", m_file.size()).toLatin1())) {
            return false;
        }
        m_file.seek(m_file.size());
        return receive();
    }

    /// Returns once the answer begins.
    void open(const QHttpHeaders& headers) {
        QUrl url = m_transfer.url;
        for (int hop = 0; hop < 10; ++hop) {
            QNetworkRequest request(url);
            request.setHeaders(headers);
            const bool sendsToken = !m_transfer.token.isEmpty() && haveOneOrigin(url, m_transfer.url);
            if (sendsToken) {
                request.setRawHeader("Authorization", "Bearer " + m_transfer.token);
            }
            m_reply.reset(m_network.get(request));
            while (!m_reply->isFinished() && m_reply->bytesAvailable() == 0) {
                wait(m_transfer.stage);
            }
            if (sendsToken && status() == 401) { // an expired token must not keep a public file away
                m_transfer.token.clear();
                continue;
            }
            requireAnswer();
            if (status() < 300 || status() == 416) {
                return;
            }
            const QUrl next =
                url.resolved(m_reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl());
            if (next.scheme() != u"https" && next.scheme() != url.scheme()) {
                throw m_transfer.failure(tr("the server redirects to an unsafe address"));
            }
            url = next;
        }
        throw m_transfer.failure(tr("too many redirects"));
    }

    void requireAnswer() {
        m_wasReached =
            m_wasReached || status() != 0 || m_reply->error() == QNetworkReply::RemoteHostClosedError;
        if (status() != 0 && (status() < 400 || status() == 416)) {
            return;
        }
        const QString why =
            status() == 0 ? m_reply->errorString() : fill(tr("the server answered %1"), status());
        // A machine that is offline is told so at once.
        if (m_wasReached && QList{0, 408, 429, 500, 502, 503, 504}.contains(status())) {
            throw Setback{.why = why, .pause = pauseAskedBy(*m_reply)};
        }
        throw m_transfer.failure(why);
    }

    bool receive() {
        const qint64 length = m_reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
        const qint64 total = length > 0 ? m_file.pos() + length : 0;
        do {
            wait(m_transfer.stage, m_file.pos(), total);
            const QByteArray bytes = m_reply->readAll();
            if (m_file.pos() + bytes.size() > m_transfer.byteLimit) {
                return false;
            }
            if (m_file.write(bytes) != bytes.size() || !m_file.flush()) {
                throwWriteError(m_file);
            }
        } while (!m_reply->isFinished());
        if (m_reply->error() != QNetworkReply::NoError) {
            throw Setback{.why = m_reply->errorString()};
        }
        if (m_file.pos() < total) {
            throw Setback{.why = tr("the connection was closed early")};
        }
        return true;
    }

    void pause(std::chrono::milliseconds length, const QString& why) {
        const QString stage = fill(tr("%1: trying again in %2 (%3)"), m_transfer.stage,
                                   durationText(std::chrono::duration<double>(length).count()), why);
        for (const QDeadlineTimer end(length); !end.hasExpired();) {
            wait(stage);
            if (m_job.isFinishingEarly()) {
                throw Cancelled();
            }
        }
    }

    void wait(const QString& stage, qint64 done = 0, qint64 total = 0) {
        m_job.report(stage, done, total);
        QEventLoop loop;
        QTimer::singleShot(20ms, &loop, &QEventLoop::quit);
        loop.exec();
    }

    [[nodiscard]] int status() const {
        return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    }

    Transfer m_transfer;
    QFile& m_file;
    Job& m_job;
    QNetworkAccessManager m_network;
    std::unique_ptr<QNetworkReply> m_reply;
    bool m_wasReached = false;
};

} // namespace

bool receiveRest(const Transfer& transfer, QFile& file, Job& job) {
    return Receiver(transfer, file, job).run();
}

} // namespace pupil
