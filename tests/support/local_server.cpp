#include "tests/support/local_server.h"

#include "core/base/text.h"
#include "tests/support/fixtures.h"

#include <QCryptographicHash>
#include <QTcpSocket>

namespace pupil::test {

LocalServer::LocalServer(const std::function<QByteArray(const QByteArray&)>& answer) {
    listen(QHostAddress::LocalHost);
    connect(this, &QTcpServer::newConnection, this, [this, answer] {
        QTcpSocket* socket = nextPendingConnection();
        connect(socket, &QTcpSocket::readyRead, this, [this, answer, socket] {
            if (socket->peek(1 << 16).endsWith("\r\n\r\n")) {
                socket->write(answer(requests.emplace_back(socket->readAll())));
                socket->disconnectFromHost();
            }
        });
    });
}

QByteArray LocalServer::address() const {
    return "http://127.0.0.1:" + QByteArray::number(serverPort());
}

DatasetServer::DatasetServer(const QList<ArchivedFile>& entries)
    : LocalServer([this](const QByteArray& request) { return answer(request); }), archive(tarOf(entries)),
      dataset{.key = "pets",
              .title = "Colours",
              .credit = "Drawn for this test.",
              .archive = {QUrl(address() + "/colours.tgz"), archive.size(),
                          QCryptographicHash::hash(archive.left(1 << 20), QCryptographicHash::Md5).toHex(),
                          std::chrono::milliseconds(1)},
              .inside = "set/pictures",
              .classNames = {{"c1", "red"}, {"c2", "blue"}}} {}

QList<ArchivedFile> DatasetServer::colours() {
    QList<ArchivedFile> entries{{.path = "set/masks/1.png", .content = encode(noise({8, 8}, 0), ".png")},
                                {.path = "set/pictures/notes.mat", .content = "notes"},
                                {.path = "set/pictures/c1/._1.png", .content = "litter"}};
    for (int i = 0; i < 12; ++i) {
        entries.append({.path = fill("./set/pictures/c%1/%2.png", 1 + i % 2, i),
                        .content = encode(noise({40, 40}, i), ".png")});
    }
    return entries;
}

QByteArray DatasetServer::answer(const QByteArray& request) const {
    const qsizetype asked =
        QRegularExpression(R"((?i)range: bytes=(\d+)-)").match(request).captured(1).toInt();
    const QByteArray lower = request.toLower();
    const qsizetype from = !lower.contains("if-range: ") || lower.contains("if-range: " + tag) ? asked : 0;
    if (from >= archive.size()) {
        return "HTTP/1.1 416 Range Not Satisfiable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    }
    const QString status = from == 0 ? "200 OK"
                                     : fill("206 Partial Content\r\nContent-Range: bytes %1-%2/%3", from,
                                            archive.size() - 1, archive.size());
    return fill("HTTP/1.1 %1\r\nConnection: close\r\nETag: %2\r\nContent-Length: %3\r\n\r\n", status, tag,
                archive.size() - from)
               .toLatin1() +
           (breaksAt < 0 ? archive : archive.left(breaksAt)).mid(from);
}

} // namespace pupil::test
