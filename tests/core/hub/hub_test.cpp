#include "core/base/files.h"
#include "core/hub/hub.h"
#include "tests/support/fixtures.h"
#include "tests/support/local_server.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QDirIterator>

using namespace pupil;
using namespace pupil::test;

namespace {

/// Answers as the hub does: the checksum and revision come with HEAD's redirect to the file store.
class LocalHub : public LocalServer {
public:
    LocalHub()
        : LocalServer([this](const QByteArray& request) {
              return answer(request.startsWith("HEAD"), request.split(' ').value(1));
          }) {
        qputenv("HF_ENDPOINT", QByteArray(address() + '/'));
        qputenv("HF_HOME", home.path().toUtf8());
        qunsetenv("HF_HUB_CACHE");
        qunsetenv("HF_HUB_OFFLINE");
    }

    [[nodiscard]] bool hasFiles() const {
        return QDirIterator(home.path(), QDir::Files, QDirIterator::Subdirectories).hasNext();
    }

    Folder home;
    const QByteArray content = QByteArray(300'000, 'w');
    const QByteArray sha256 = QCryptographicHash::hash(content, QCryptographicHash::Sha256).toHex();
    QByteArray served = content;

private:
    QByteArray answer(bool head, const QByteArray& path) {

        const QByteArray facts =
            "X-Repo-Commit: " + QByteArray(40, 'c') + "\r\nX-Linked-ETag: \"" + sha256 + "\"\r\n";
        if (path == "/maker/net/resolve/main/model.safetensors") {
            return "HTTP/1.1 302 Found\r\nConnection: close\r\nContent-Length: 0\r\nLocation: /store\r\n" +
                   (head ? facts : QByteArray()) + "\r\n";
        }
        return path == "/store" ? "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 300000\r\n\r\n" +
                                      (head ? QByteArray() : served)
                                : QByteArray("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    }
};

class HubTest : public QObject {
    Q_OBJECT
    Job m_job;

    QString problem(const HubWeights& weights) {
        return errorOf([&] { std::ignore = fetchWeights(weights, m_job); });
    }

private Q_SLOTS:
    void downloadsOnceAndThenWorksOffline() {
        LocalHub hub;
        const QString file = fetchWeights({.repository = "maker/net"}, m_job);
        QCOMPARE(file, hub.home.filePath("hub/models--maker--net/snapshots/" + QString(40, u'c') +
                                         "/model.safetensors"));
        QCOMPARE(readFile(file, 1 << 20), hub.content);
        QCOMPARE(m_job.progress().total, hub.content.size());
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(fetchWeights({.repository = "maker/net", .sha256 = hub.sha256}, m_job), file);
        VERIFY_CONTAINS(problem({.repository = "maker/other"}), "HF_HUB_OFFLINE");
        QCOMPARE(hub.requests.size(), 4);
    }

    void replacesADamagedCopy() {
        LocalHub hub;
        const HubWeights weights{.repository = "maker/net", .sha256 = hub.sha256};
        writeFile(fetchWeights(weights, m_job), "cut short");
        QCOMPARE(readFile(fetchWeights(weights, m_job), 1 << 20), hub.content);
    }

    void aFailedDownloadLeavesNothing() {
        LocalHub hub;
        VERIFY_CONTAINS(problem({.repository = "maker/net", .sha256 = QByteArray(64, '0')}),
                        "checksum is wrong");
        VERIFY_CONTAINS(problem({.repository = "maker/absent"}),
                        "maker/absent could not be downloaded (the server answered 404)");
        {
            const FullDisk disk(1000);
            VERIFY_CONTAINS(problem({.repository = "maker/net"}), "cannot be written");
        }
        hub.served[5] = 'x';
        VERIFY_CONTAINS(problem({.repository = "maker/net"}), "checksum is wrong");
        hub.served.chop(1000);
        VERIFY_CONTAINS(problem({.repository = "maker/net"}), "could not be downloaded");
        QVERIFY(!hub.hasFiles());
    }

    void canBeCancelled() {
        LocalHub hub;
        Job job([&job](const Progress& progress) {
            if (progress.total > 0) {
                job.cancel();
            }
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = fetchWeights({.repository = "maker/net"}, job));
        QVERIFY(!hub.hasFiles());
    }
};

PUPIL_SUITE(HubTest);

} // namespace

#include "hub_test.moc"
