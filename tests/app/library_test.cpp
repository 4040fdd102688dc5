#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonDocument>
#include <QStandardPaths>

using namespace pupil;
using namespace pupil::test;

namespace {

Outcome execute(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    return outcomeOf(process);
}

class LibraryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theExampleBuildsOutsideTheTreeAndTrains() {
        const Folder work;
        const QString prefix = work.filePath("some prefix");
        const QString build = work.filePath("build");
        for (const char* name : {"/CMakeLists.txt", "/main.cpp"}) {
            copyFile(QString(PUPIL_EXAMPLE) + name, work.filePath("example") + name);
        }
        for (const QStringList& step :
             {QStringList{"--install", PUPIL_BUILD_DIR, "--prefix", prefix},
              QStringList{"-S", work.filePath("example"), "-B", build, "-GNinja",
                          "-DCMAKE_PREFIX_PATH=" + prefix, "-DCMAKE_BUILD_TYPE=Release",
                          fill("-DCMAKE_CXX_COMPILER=%1", PUPIL_COMPILER)},
              QStringList{"--build", build}}) {
            const Outcome outcome = execute(PUPIL_CMAKE, step);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors + outcome.output.right(2000)));
        }

        const Folder images;
        images.putRedAndBlue(15);
        const QString broken = work.put("new/broken.png", "not an image");
        work.putColoured("new/red", 1, {200, 30, 30});
        const QString example = QStandardPaths::findExecutable("example", {build});
        const QString settings = QJsonDocument(toJson(quickConfig())).toJson();
        const Outcome trained =
            execute(example, {images.path(), work.filePath("run"), work.filePath("new"), settings});
        QVERIFY2(trained.status == 0, qPrintable(trained.errors));
        VERIFY_CONTAINS(trained.output,
                        QRegularExpression(R"(^accuracy 1\s+".*red\d.png" red\s+".*broken.png" \w)"));
        QCOMPARE(run({"predict", work.filePath("run/model.safetensors"), images.filePath("blue")})
                     .json["predictions"][0]["label"],
                 "blue");

        const Outcome refused =
            execute(example, {images.path(), work.filePath("next"), broken, R"({"epochs": 0})"});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.errors, QRegularExpression("epochs.* 0\\b"));

        const QString weights = work.put("own/checkpoint.safetensors", "mine");
        const QString start = QJsonDocument(QJsonObject{{"weights", weights}}).toJson();
        VERIFY_CONTAINS(execute(example, {images.path(), work.filePath("own"), broken, start}).errors,
                        weights);
        QCOMPARE(readFile(weights, 100), "mine");
    }
};

PUPIL_SUITE(LibraryTest);

} // namespace

#include "library_test.moc"
