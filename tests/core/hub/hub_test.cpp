#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/hub/hub.h"
#include "core/nn/architecture.h"
#include "tests/support/fixtures.h"
#include "tests/support/local_server.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QDirIterator>

using namespace pupil;
using namespace pupil::test;

namespace {

QByteArray emptyReply(const QByteArray& statusAndHeaders) {
    return "HTTP/1.1 " + statusAndHeaders + "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
}

/// Answers as the hub does, with a redirect to a file store at another address. It knows no branch.
class LocalHub : public LocalServer {
public:
    LocalHub()
        : LocalServer([this](const QByteArray& request) { return answer(request.split(' ').value(1)); }) {
        qputenv("HF_ENDPOINT", QByteArray(address() + '/'));
        qputenv("HF_HOME", home.path().toUtf8());
        for (const char* name :
             {"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}) {
            qunsetenv(name);
        }
        store.archive = content;
    }

    [[nodiscard]] bool hasFiles() const {
        return QDirIterator(home.path(), QDir::Files, QDirIterator::Subdirectories).hasNext();
    }
    QString put(const QString& path, const QByteArray& bytes) const {
        return home.put("hub/models--maker--net/" + path, bytes);
    }

    Folder home;
    DatasetServer store;
    const QByteArray content = encode(noise({300, 300}, 1), ".bmp");
    const HubWeights weights{.repository = "maker/net",
                             .revision = QString(40, u'c'),
                             .sha256 = QCryptographicHash::hash(content, QCryptographicHash::Sha256).toHex()};
    const QString blob = "blobs/" + weights.sha256;
    QByteArrayList refusals; ///< The next answers.

private:
    QByteArray answer(const QByteArray& path) {
        if (!refusals.isEmpty()) {
            return emptyReply(refusals.takeFirst());
        }
        if (path == "/maker/net/resolve/" + weights.revision.toLatin1() + "/model.safetensors") {
            return emptyReply("307 Temporary Redirect\r\nLocation: /renamed");
        }
        return emptyReply(path == "/renamed"
                              ? QByteArray("302 Found\r\nLocation: " + store.address() + "/file")
                              : QByteArray("404 Not Found"));
    }
};

class HubTest : public QObject {
    Q_OBJECT
    Job m_job;

    QByteArray fetched(const LocalHub& hub) { return readFile(fetchWeights(hub.weights, m_job), 1 << 20); }

    /// Cancels the download at the first stage that has those words, and gives that stage.
    static QString cancelledAt(const LocalHub& hub, const QString& words) {
        Job job([&](const Progress& progress) {
            if (progress.stage.contains(words)) {
                job.cancel();
            }
        });
        try {
            return fetchWeights(hub.weights, job);
        } catch (const Cancelled&) {
            return job.progress().stage;
        }
    }

private Q_SLOTS:
    void everyBackboneIsPinned() {
        for (const Backbone& backbone : backbones()) {
            QVERIFY2(backbone.weights.revision.contains(QRegularExpression("^[0-9a-f]{40}$")), backbone.key);
            QCOMPARE(QByteArray::fromHex(backbone.weights.sha256).size(), 32);
        }
    }

    void downloadsOnceAndThenWorksOffline() {
        LocalHub hub;
        const QString file = fetchWeights(hub.weights, m_job);
        const QString folder = hub.home.filePath("hub/models--maker--net/");
        QCOMPARE(file, folder + "snapshots/" + hub.weights.revision + "/model.safetensors");
        QCOMPARE(readFile(file, 1 << 20), hub.content);
        QCOMPARE(m_job.progress().total, hub.content.size());
        if (QSysInfo::kernelType() != u"winnt") {
            QCOMPARE(QFileInfo(file).readSymLink(), "../../" + hub.blob);
            QCOMPARE(QDir(folder + "blobs").entryList(QDir::Files).size(), 1);
        }
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(fetchWeights(hub.weights, m_job), file);
        VERIFY_REFUSED(fetchWeights({.repository = "maker/other"}, m_job), Network, "HF_HUB_OFFLINE");
        QCOMPARE(hub.store.requests.size(), 1);
    }

    void usesWhatAnotherRevisionLeftInTheCache() {
        for (const bool isBlob : {true, false}) {
            const LocalHub hub;
            hub.put("snapshots/aaaa/model.safetensors", "other weights");
            const QString file = hub.put(isBlob ? hub.blob : "snapshots/bbbb/model.safetensors", hub.content);
            QCOMPARE(fetchWeights(hub.weights, m_job), file);
            QVERIFY(hub.requests.isEmpty());
        }
    }

    void replacesADamagedCopy() {
        const LocalHub hub;
        writeFile(fetchWeights(hub.weights, m_job), "cut short");
        QCOMPARE(fetched(hub), hub.content);
    }

    void goesOnWhereItWasCancelled() {
        LocalHub hub;
        hub.store.breaksAt = 5000;
        VERIFY_CONTAINS(cancelledAt(hub, "again"), "trying again in 1 s");
        hub.store.breaksAt = -1;
        QCOMPARE(fetched(hub), hub.content);
        VERIFY_CONTAINS(hub.store.requests.last(), "bytes=5000-");
    }

    void anyPartThatWasLeftLeadsToTheRightFile() {
        for (const bool isDamaged : {true, false}) {
            for (const qsizetype length : {100, 1 << 20}) {
                const LocalHub hub;
                hub.put(hub.blob + ".pupil.incomplete",
                        isDamaged ? QByteArray(length, 'x') : hub.content.left(length));
                QCOMPARE(fetched(hub), hub.content);
                QCOMPARE(hub.store.requests.size(), isDamaged ? 2 : 1);
            }
        }
    }

    void aBusyHubIsTriedFiveMoreTimes() {
        LocalHub hub;
        hub.refusals = QByteArrayList(6, "429 Too Many Requests\r\nRetry-After: 0");
        VERIFY_REFUSED(fetchWeights(hub.weights, m_job), Network, "429");
        QCOMPARE(hub.requests.size(), 6);
        for (const char* status : {"429", "500", "502", "503", "504"}) {
            hub.refusals << status + QByteArray(" Busy\r\nRetry-After: 0");
        }
        QCOMPARE(fetched(hub), hub.content);
    }

    void waitsAsLongAsItIsAskedAndCanBeCancelled() {
        LocalHub hub;
        const auto stageAfter = [&](const QByteArray& headers) {
            hub.refusals = {"429 Too Many Requests\r\n" + headers};
            return cancelledAt(hub, "again");
        };
        VERIFY_CONTAINS(stageAfter("Retry-After: 90"), "in 1 min 30 s (the server answered 429)");
        VERIFY_CONTAINS(stageAfter("RateLimit: \"resolvers\";r=0;t=41"), "in 42 s");
        const QDateTime later = QDateTime::currentDateTimeUtc().addSecs(355);
        VERIFY_CONTAINS(
            stageAfter("Retry-After: " + later.toString("ddd, dd MMM yyyy HH:mm:ss 'GMT'").toLatin1()),
            "in 5 min");
        hub.refusals = QByteArrayList(2, "503 Busy\r\nRetry-After: 0") << "503 Busy";
        VERIFY_CONTAINS(cancelledAt(hub, "again"), "in 4 s");
        hub.refusals = {"429 Too Many Requests\r\nRetry-After: 86400"};
        VERIFY_REFUSED(fetchWeights(hub.weights, m_job), Network, "429");
    }

    void whatCannotPassIsNotTriedAgain() {
        LocalHub hub;
        VERIFY_REFUSED(fetchWeights({.repository = "maker/absent"}, m_job), Network, "maker/absent", "404");
        QCOMPARE(hub.requests.size(), 1);
        hub.store.archive[5] = 'x';
        VERIFY_REFUSED(fetchWeights(hub.weights, m_job), Network, "checksum");
        QCOMPARE(hub.store.requests.size(), 1);
        QVERIFY(!hub.hasFiles());
        {
            const FullDisk disk(1000);
            VERIFY_REFUSED(fetchWeights(hub.weights, m_job), Disk, hub.weights.sha256);
        }
        hub.close();
        VERIFY_REFUSED(cancelledAt(hub, "again"), Network, "maker/net");
    }

    void theTokenGoesToTheHubAlone() {
        LocalHub hub;
        qputenv("HF_TOKEN", "hf_made_up\n");
        QCOMPARE(fetched(hub), hub.content);
        QCOMPARE(hub.requests.join().count("Bearer hf_made_up\r\n"), 2);
        QVERIFY(!hub.store.requests.join().contains("hf_made_up"));
    }

    void aRefusedOrUnwantedTokenIsLeftOut() {
        for (const bool isRefused : {true, false}) {
            LocalHub hub;
            qputenv("HF_TOKEN", "hf_made_up");
            qputenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", isRefused ? "0" : "1");
            hub.refusals = QByteArrayList(isRefused ? 1 : 0, "401 Unauthorized\r\nWWW-Authenticate: Bearer");
            QCOMPARE(fetched(hub), hub.content);
            QCOMPARE(hub.requests.join().count("hf_made_up"), isRefused ? 1 : 0);
        }
    }

    void waitsForAnotherDownloadOfTheSameFile() {
        const LocalHub hub;
        auto other = std::make_unique<FileLock>(hub.put(hub.blob + ".pupil.incomplete", "") + "-lock",
                                                std::chrono::milliseconds(0));
        QString blob;
        Job job([&](const Progress& /*progress*/) {
            blob = hub.put(hub.blob, hub.content);
            other.reset();
        });
        const QString file = fetchWeights(hub.weights, job);
        QCOMPARE(file, blob);
        QVERIFY(hub.requests.isEmpty());
    }

    void foldersAreExpandedAsAShellWould() {
        const LocalHub hub;
        const auto folderWith = [](const char* name, const char* value) {
            const auto restore = qScopeGuard([name, before = qgetenv(name)] { qputenv(name, before); });
            qputenv(name, value);
            return repositoryFolder("a/b");
        };
        const QString home = QDir::homePath();
        qunsetenv("HF_HOME");
        qputenv("PUPIL_TEST_DISK", "/disk");
        QCOMPARE(folderWith("HF_HOME", "~/hf"), home + "/hf/hub/models--a--b");
        QCOMPARE(folderWith("HF_HUB_CACHE", "~"), home + "/models--a--b");
        QCOMPARE(folderWith("XDG_CACHE_HOME", "~/c"), home + "/c/huggingface/hub/models--a--b");
        QCOMPARE(folderWith("HF_HUB_CACHE", "$PUPIL_TEST_DISK/~${PUPIL_TEST_DISK}2/$PUPIL_UNSET"),
                 "/disk/~/disk2/$PUPIL_UNSET/models--a--b");
    }
};

PUPIL_SUITE(HubTest);

} // namespace

#include "hub_test.moc"
