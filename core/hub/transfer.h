#pragma once

#include "core/base/error.h"
#include "core/jobs/job.h"

#include <QFileDevice>
#include <QHttpHeaders>
#include <QNetworkReply>

#include <memory>

namespace pupil {

/// All of Pupil's use of the internet: one HTTP request at a time, through the system's proxy.
class Transfer {
public:
    /// `failure` makes the Error that is thrown, from a few words on what went wrong.
    Transfer(QString stage, std::function<Error(const QString& why)> failure, Job& job);

    /// Returns once the answer begins. `heard` gets each redirect on the way, and the answer itself.
    const QNetworkReply& open(const QByteArray& verb, QUrl url, const QHttpHeaders& headers = {},
                              const std::function<void(const QNetworkReply&)>& heard = {});

    /// Writes the answer at the file's position. `check` first gets each part, and may throw.
    void receive(QFileDevice& file, const std::function<void(const QByteArray&)>& check);

private:
    void wait(qint64 done, qint64 total);

    QString m_stage;
    std::function<Error(const QString&)> m_failure;
    Job& m_job;
    QNetworkAccessManager m_network;
    std::unique_ptr<QNetworkReply> m_reply;
};

[[nodiscard]] inline int statusOf(const QNetworkReply& reply) {
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

} // namespace pupil
