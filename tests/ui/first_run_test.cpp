#include "core/base/files.h"
#include "core/project/location.h"
#include "tests/support/fixtures.h"
#include "tests/support/local_server.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

using namespace pupil;
using namespace pupil::test;
using ui::Step;

namespace {

class FirstRunTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDatasetIsResumedOpenedAndThenRecent() {
        DatasetServer server;
        qputenv("PUPIL_DATASET_MIRROR", server.address());
        qputenv("HF_ENDPOINT", server.address());
        WindowDriver app;
        app.settle();
        QVERIFY(!app.find<QWidget>("recentTable").isVisible());
        QCOMPARE(app.find<QPushButton>("imagenette").text(), "Download 99 MB");
        QVERIFY(server.requests.isEmpty());

        app.click("imagenette");
        QCOMPARE(app.find<QPushButton>("imagenette").text(), "Stop");
        QVERIFY(!app.find<QPushButton>("pets").isEnabled());
        app.settle();
        VERIFY_CONTAINS(app.shownText("windowProblem"), "imagenette2-160.tgz: The server sent another file");

        server.breaksAt = 5000;
        app.bench.storage.download(server.dataset);
        app.settle();
        VERIFY_CONTAINS(app.shownText("windowProblem"), "goes on from where it stopped");
        server.breaksAt = -1;
        app.bench.storage.download(server.dataset);
        app.settle();
        VERIFY_CONTAINS(server.requests.last(), "bytes=5000-");
        VERIFY_CONTAINS(app.shownText("windowOutcome"), "Drawn for this test.");
        QCOMPARE(app.bench.data.dataset().classNames(), QStringList({"blue", "red"}));

        app.press(Qt::CTRL | Qt::Key_W);
        QVERIFY(app.find<QWidget>("recentTable").isVisible());
        QCOMPARE(app.cells("recent", 0), QStringList{"Colours"});
        QCOMPARE(server.requests.size(), 3 + 5); // the broken one is retried
    }

    void theStoragePageClearsACache() {
        makeFolder(downloadsFolder());
        writeFile(downloadsFolder() + "/pets.part", QByteArray(2'500'000, 'x'));
        WindowDriver app;
        app.goTo(Step::Settings);
        app.settle();
        app.showTab("Storage");
        QCOMPARE(app.shownText("downloadsSize"), "2.5 MB");
        app.click("downloadsClear");
        app.settle();
        QCOMPARE(app.shownText("downloadsSize"), "Empty");
        QVERIFY(!QFile::exists(downloadsFolder() + "/pets.part"));
    }

    void theCopiedCommandTrainsTheSameModelWhileTheProjectIsOpen() {
        if (QSysInfo::kernelType() == u"winnt") {
            QSKIP("It needs sh.");
        }
        const Folder files;
        files.putColoured("it's $HOME/red/", 8, {200, 30, 30});
        files.putColoured("it's $HOME/blue/", 8, {30, 30, 200});
        WindowDriver app;
        app.openAndWait(files.filePath("it's $HOME"));
        app.bench.data.apply(edits::label({0}, "red"));
        app.bench.project.setSettings(quickConfig());
        app.goTo(Step::Train);
        app.settle();
        app.click("copyCommand");
        app.settle();
        QProcess shell;
        startInShell(shell, QGuiApplication::clipboard()->text() + " --json");
        const Outcome outcome = outcomeOf(shell);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));

        app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(!app.shownText("trainSuccess").isEmpty(), patience);
        QCOMPARE_NE(outcome.json["model"].toString(), app.bench.model.path());
        QVERIFY(readFile(outcome.json["model"].toString(), 1 << 30) ==
                readFile(app.bench.model.path(), 1 << 30));
        app.goTo(Step::Runs);
        app.settle();
        QCOMPARE(app.cells("runs", 0).size(), 2);
    }
};

PUPIL_SUITE(FirstRunTest);

} // namespace

#include "first_run_test.moc"
