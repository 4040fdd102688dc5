#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/local_server.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QScopeGuard>

using namespace pupil;
using namespace pupil::test;

namespace {

class DownloadTest : public QObject {
    Q_OBJECT

    Job m_job;
    std::unique_ptr<Folder> m_home;

    [[nodiscard]] QString target() const { return m_home->filePath("Datasets/Größe 1"); }
    void download(const PublicDataset& dataset) { downloadDataset(dataset, target(), m_job); }
    [[nodiscard]] QStringList everything() const {
        QStringList paths;
        using enum QDirListing::IteratorFlag;
        for (const auto& entry : QDirListing(m_home->path(), Recursive | ExcludeDirs | IncludeHidden)) {
            paths << QDir(target()).relativeFilePath(entry.filePath());
        }
        paths.sort();
        return paths;
    }
    [[nodiscard]] static qint64 kept() { return QFileInfo(downloadsFolder() + "/pets.part").size(); }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<Folder>();
        QDir(downloadsFolder()).removeRecursively();
    }

    void unpacksTheImagesAndTheCreditOnce() {
        DatasetServer server;
        QStringList stages;
        Job job([&](const Progress& progress) {
            stages << QStringList(progress.total > 0 ? 1 : 0, progress.stage);
        });
        downloadDataset(server.dataset, target(), job);
        stages.removeDuplicates();
        QCOMPARE(stages, QStringList({"Downloading colours.tgz", "Unpacking"}));
        QCOMPARE(everything().size(), 13);
        QCOMPARE(readFile(target() + "/red/0.png", 1 << 20), DatasetServer::colours()[3].content);
        QCOMPARE(makeDataset(scanFolder(target(), m_job), {}, m_job).classNames(),
                 QStringList({"blue", "red"}));
        VERIFY_CONTAINS(readFile(target() + "/CREDITS.txt", 1000), "Drawn for this test.");
        QVERIFY(QDir(downloadsFolder()).isEmpty());
        downloadDataset(server.dataset, target(), m_job);
        QCOMPARE(server.requests.size(), 1);
    }

    void goesOnWhereverItBrokeOff() {
        DatasetServer server;
        for (const qsizetype share : {1, 4, 9}) {
            server.breaksAt = server.archive.size() * share / 10;
            VERIFY_REFUSED(download(server.dataset), Network, "colours.tgz");
            QCOMPARE(kept(), server.breaksAt);
            QVERIFY(everything().isEmpty());
        }
        const qsizetype had = std::exchange(server.breaksAt, -1);
        download(server.dataset);
        VERIFY_CONTAINS(server.requests.last(), fill("bytes=%1-", had));
        QCOMPARE(readFile(target() + "/blue/11.png", 1 << 20), DatasetServer::colours().last().content);
    }

    void triesAgainForAsLongAsItGetsFurther() {
        DatasetServer server;
        const qsizetype step = server.archive.size() / 10 + 1;
        Job job([&](const Progress& /*progress*/) { server.breaksAt = kept() + step; });
        qputenv("HF_TOKEN", "hf_made_up");
        downloadDataset(server.dataset, target(), job);
        qunsetenv("HF_TOKEN");
        QCOMPARE(everything().size(), 13);
        QCOMPARE_GE(server.requests.size(), 10); // Qt sends some twice
        QVERIFY(!server.requests.join().contains("hf_made_up"));
    }

    void beginsAgainIfTheServersFileHasChanged() {
        DatasetServer server;
        const QByteArray right = std::exchange(server.archive, QByteArray(server.archive.size(), 'x'));
        server.breaksAt = 1000;
        VERIFY_REFUSED(download(server.dataset), Network, "colours.tgz");
        server.archive = right;
        server.tag = "\"second\"";
        server.breaksAt = -1;
        download(server.dataset);
        QCOMPARE(everything().size(), 13);
    }

    void refusesAnotherFile() {
        DatasetServer server;
        const QByteArray right = server.archive;
        for (const QByteArray& wrong :
             QByteArrayList{"<html>Sign in</html>", right + "more", 'x' + right.mid(1)}) {
            server.archive = wrong;
            VERIFY_REFUSED(download(server.dataset), Network, "colours.tgz", "another file");
            QCOMPARE(kept(), 0);
        }
        QVERIFY(everything().isEmpty());
    }

    void cancellingKeepsTheDownloadAndNoImage() {
        DatasetServer server;
        int entries = 0;
        Job job([&](const Progress& progress) {
            if (progress.stage == u"Unpacking" && ++entries == 8) {
                job.cancel();
            }
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, downloadDataset(server.dataset, target(), job));
        QVERIFY(everything().isEmpty());
        download(server.dataset);
        QCOMPARE(server.requests.size(), 1);
    }

    void leavesAFolderOfTheUsersAlone() {
        const DatasetServer server;
        m_home->put("Datasets/Größe 1/mine.txt", "mine");
        VERIFY_REFUSED(download(server.dataset), WouldOverwrite, "Größe 1");
        QCOMPARE(everything(), QStringList{"mine.txt"});
        QVERIFY(server.requests.isEmpty());
    }

    void nothingIsWrittenOutsideTheFolder() {
        const QString outside = m_home->filePath("outside.png");
        for (const QString& path :
             {outside, QString("set/pictures/../../../../outside.png"),
              QString(R"(set\pictures\..\..\outside.png)"), QString("C:/outside.png")}) {
            const DatasetServer server(DatasetServer::colours()
                                       << ArchivedFile{.path = path, .content = "x"});
            VERIFY_REFUSED(download(server.dataset), Unsupported, "outside.png");
            QCOMPARE(kept(), 0);
            QVERIFY(everything().isEmpty());
        }
        const DatasetServer server({{.path = "set/pictures/way.png", .linksTo = m_home->path()},
                                    {.path = "set/pictures/way.png/a.png", .content = "x"},
                                    {.path = "set/pictures/way.png/A.png", .content = "y"}});
        download(server.dataset);
        QCOMPARE(everything(), QStringList({"CREDITS.txt", "way.png/A (2).png", "way.png/a.png"}));
    }

    void refusesBombsAndDamage() {
        const DatasetServer bomb(
            {{.path = "set/pictures/zeros.png", .content = QByteArray(257 << 20, '\0')}});
        VERIFY_REFUSED(download(bomb.dataset), OverLimit, "256 MB", "zeros.png");
        DatasetServer cut;
        cut.archive.truncate(20'000);
        cut.dataset.archive.bytes = cut.archive.size();
        cut.dataset.archive.startMd5 = QCryptographicHash::hash(cut.archive, QCryptographicHash::Md5).toHex();
        VERIFY_REFUSED(download(cut.dataset), Damaged, "pets.part");
        QVERIFY(everything().isEmpty());
        QCOMPARE(kept(), 0);
    }

    void aFullDiskIsNamed() {
        const DatasetServer server;
        const FullDisk disk(1000);
        VERIFY_REFUSED(download(server.dataset), Disk, "pets.part");
    }

    void goesThroughTheSystemsProxy() {
        if (QSysInfo::kernelType() != u"linux") {
            QSKIP("Elsewhere the proxy is a setting of the system, which a test must not change.");
        }
        DatasetServer proxy;
        const auto restore = qScopeGuard([before = qgetenv("http_proxy")] { qputenv("http_proxy", before); });
        qputenv("http_proxy", proxy.address());
        proxy.dataset.archive.url = QUrl("http://store.invalid/colours.tgz");
        download(proxy.dataset);
        VERIFY_CONTAINS(proxy.requests.value(0), "GET http://store.invalid/colours.tgz ");
    }

    void theCommandListsAndUsesTheMirror() {
        const DatasetServer server;
        qputenv("PUPIL_DATASET_MIRROR", QByteArray(server.address() + "/mirror/"));
        QCOMPARE(run({"download"}).json["datasets"].toArray().size(), 4);
        VERIFY_COMMAND_REFUSED(run({"download", "cats"}), Invalid, "cats",
                               "mnist-tiny, imagenette, cifar-10, pets");
        QVERIFY(server.requests.isEmpty());
        QProcess process;
        start(process, {"download", "MNIST-tiny", "--out", target()});
        QTRY_COMPARE_WITH_TIMEOUT(process.state(), QProcess::NotRunning, 120'000);
        const Outcome outcome = outcomeOf(process);
        QCOMPARE(outcome.status, 1);
        VERIFY_COMMAND_REFUSED(outcome, Network, "mnist_tiny.tgz", "another file");
        VERIFY_CONTAINS(server.requests.value(0), "GET /mirror/fast-ai-sample/mnist_tiny.tgz ");
    }
};

PUPIL_SUITE(DownloadTest);

} // namespace

#include "download_test.moc"
