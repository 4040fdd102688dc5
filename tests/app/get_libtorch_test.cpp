#include "core/base/files.h"
#include "core/jobs/child.h"
#include "core/platform/system.h"
#include "tests/support/fixtures.h"
#include "tests/support/local_server.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class GetLibTorchTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void itTakesTheLibrariesOfTheRightZipAndReplacesNone() {
        const auto zipWith = [](const char* content) {
            return zipOf({{"libtorch/lib/libtorch_cuda.so", content},
                          {"libtorch/lib/libgomp.so.1", "theirs"},
                          {"libtorch/lib/libc10.a", "static"},
                          {"libtorch/include/torch.h", "header"}},
                         "compression=store");
        };
        const QByteArray zip = zipWith("right");
        DatasetServer server;
        const Folder package;
        package.put("lib/libgomp.so.1", "ours");
        package.put(
            "bin/libtorch.json",
            QJsonDocument(
                QJsonObject{
                    {"url", server.dataset.archive.url.toString()},
                    {"bytes", zip.size()},
                    {"folder", "../lib"},
                    {"sha256", QString(QCryptographicHash::hash(zip, QCryptographicHash::Sha256).toHex())}})
                .toJson());
        const QString name = programFileName("pupil-get-libtorch");
        copyFile(programFolder() + u'/' + name, package.filePath("bin/" + name));
        const auto fetch = [&](const QByteArray& served) {
            server.archive = served;
            QProcess process;
            process.start(package.filePath("bin/" + name));
            std::ignore = QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, 120'000);
            return outcomeOf(process);
        };
        const auto libraries = [&] {
            return QDir(package.filePath("lib"))
                .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
        };

        VERIFY_CONTAINS(fetch(zipWith("wrong")).errors, "not the LibTorch that Pupil was built with");
        QCOMPARE(libraries(), QStringList{"libgomp.so.1"});
        QCOMPARE(fetch(zip).status, 0);
        QCOMPARE(libraries(), QStringList({"libgomp.so.1", "libtorch_cuda.so"}));
        QCOMPARE(readFile(package.filePath("lib/libgomp.so.1"), 100), "ours");
        QCOMPARE(readFile(package.filePath("lib/libtorch_cuda.so"), 100), "right");
    }
};

PUPIL_SUITE(GetLibTorchTest);

} // namespace

#include "get_libtorch_test.moc"
