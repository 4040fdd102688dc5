#include "core/hub/transfer.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QEventLoop>
#include <QHttpHeaders>
#include <QNetworkProxyFactory>
#include <QTimer>

namespace pupil {

Transfer::Transfer(QString stage, std::function<Error(const QString&)> failure, Job& job)
    : m_stage(std::move(stage)), m_failure(std::move(failure)), m_job(job) {
    QNetworkProxyFactory::setUseSystemConfiguration(true);
    m_network.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    m_network.setTransferTimeout(std::chrono::minutes(2));
}

const QNetworkReply& Transfer::open(const QByteArray& verb, QUrl url, const QHttpHeaders& headers,
                                    const std::function<void(const QNetworkReply&)>& heard) {
    for (int hop = 0; hop < 10; ++hop) {
        QNetworkRequest request(url);
        request.setHeaders(headers);
        request.setRawHeader("Accept-Encoding", "identity"); // sizes and ranges are those of the file
        m_reply.reset(verb == "HEAD" ? m_network.head(request) : m_network.get(request));
        while (!m_reply->isFinished() && m_reply->bytesAvailable() == 0) {
            wait(0, 0);
        }
        const int status = statusOf(*m_reply);
        if (status >= 400 || status == 0) {
            throw m_failure(status == 0 ? m_reply->errorString()
                                        : fill(tr("the server answered %1"), status));
        }
        if (heard) {
            heard(*m_reply);
        }
        if (status < 300) {
            return *m_reply;
        }
        const QUrl next =
            url.resolved(m_reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl());
        if (next.scheme() != u"https" && next.scheme() != url.scheme()) {
            throw m_failure(tr("the server redirects to an unsafe address"));
        }
        url = next;
    }
    throw m_failure(tr("too many redirects"));
}

void Transfer::receive(QFileDevice& file, const std::function<void(const QByteArray&)>& check) {
    const qint64 length = m_reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
    const qint64 total = length > 0 ? file.pos() + length : 0;
    do {
        wait(file.pos(), total);
        const QByteArray bytes = m_reply->readAll();
        check(bytes);
        if (file.write(bytes) != bytes.size() || !file.flush()) {
            throwWriteError(file);
        }
    } while (!m_reply->isFinished());
    if (m_reply->error() != QNetworkReply::NoError) {
        throw m_failure(m_reply->errorString());
    }
    if (file.pos() < total) {
        throw m_failure(tr("the connection was closed early"));
    }
}

void Transfer::wait(qint64 done, qint64 total) {
    m_job.report(m_stage, done, total);
    QEventLoop loop;
    QTimer::singleShot(std::chrono::milliseconds(50), &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace pupil
