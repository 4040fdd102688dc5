#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class OverwriteTest : public QObject {
    Q_OBJECT
    Folder m_home;
    const QString m_data = m_home.filePath("data");
    const QString m_run = m_home.filePath("run");
    const QString m_model = m_run + "/model.safetensors";
    const QString m_image = m_data + "/red/1.png";
    const QString m_tableModel = m_home.filePath("table run/model.safetensors");
    const QString m_generator = m_home.filePath("generator/model.safetensors");
    const QString m_doses = m_home.put("doses.csv", doseTable(60));
    const QString m_config = m_home.put("quick.json", QJsonDocument(toJson(quickConfig())).toJson());

    static QByteArray bytesOf(const QString& path) { return readFile(path, 1 << 30); }

    /// Empty if the command refuses with those facts, and leaves the file as it was.
    static QString unlessSpared(const QStringList& command, const QString& file, const QStringList& facts) {
        const QByteArray before = bytesOf(file);
        const QString fault = run(command).unlessRefused(Error::Kind::WouldOverwrite, facts);
        return bytesOf(file) == before ? fault : "The file has changed.";
    }

private Q_SLOTS:
    void initTestCase() {
        m_home.putColoured("data/red/", 6, {180, 0, 0});
        m_home.putColoured("data/blue/", 6, {0, 0, 180});
        QCOMPARE(run({"train", m_data, "--config", m_config, "--out", m_run, "--overwrite"}).status, 0);
        QCOMPARE(run({"train", m_doses, "--target", "verdict", "--epochs", "1", "--out",
                      m_home.filePath("table run")})
                     .status,
                 0);
        QCOMPARE(run({"train", m_data, "--task", "generate", "--size", "8", "--epochs", "1", "--out",
                      m_home.filePath("generator")})
                     .status,
                 0);
    }

    void aCommandReplacesOnlyItsOwnOutputUnlessTold_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QString>("name");
        const auto row = [](const char* name, const QStringList& command) {
            QTest::newRow(name) << command << name;
        };
        row("answers.csv", {"predict", m_model, m_data, "--csv"});
        row("rows.csv", {"predict", m_tableModel, m_doses, "--csv"});
        row("vectors.csv", {"embed", m_data, "--weights", "none", "--size", "32", "--out"});
        row("labels.txt", {"export-labels", m_data, "--csv"});
        row("heat.png", {"explain", m_model, m_image, "--out"});
        row("preview.jpg", {"preview", m_image, "--out"});
        row("grid.png", {"generate", m_generator, "--count", "4", "--grid"});
        row("model.onnx", {"export", m_model, "--onnx"});
        row("timm.safetensors", {"export", m_model, "--safetensors"});
        row("model.pupil", {"export", m_model, "--pupil"});
        row("decided.safetensors", {"decide", m_model, m_data, "--out"});
        row("run.html", {"report", m_run, "--out"});
        row("evaluation.html", {"evaluate", m_model, m_data, "--report"});
        row("folds.html", {"cross-validate", m_data, "--config", m_config, "--folds", "2", "--report"});
    }
    void aCommandReplacesOnlyItsOwnOutputUnlessTold() {
        QFETCH(QStringList, command);
        QFETCH(const QString, name);
        const Folder out;
        const QString file = out.put(name, "path,label\nred/1.png,mine\n");
        command << file;
        QCOMPARE(unlessSpared(command, file, {name, "--overwrite"}), "");
        QCOMPARE(run(command + QStringList{"--overwrite"}).status, 0);
        QVERIFY(!bytesOf(file).contains("red/1.png,mine"));
        const Outcome again = run(command);
        QVERIFY2(again.status == 0, qPrintable(again.errors));
    }

    void overwriteSparesWhatIsRead_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QStringList& command, const char* cause) {
            QTest::newRow(name) << command << command.last() << cause;
        };
        const QString labels = m_home.put("labels.csv", "path,label\nred/1.png,a\nblue/1.png,b\n");
        const QString copy = m_home.put("copy.safetensors", bytesOf(m_model));
        const QString config =
            m_home.put("start.json", QJsonDocument(QJsonObject{{"weights", copy}}).toJson());
        row("label table", {"export-labels", m_data, "--label-table", labels, "--csv", labels}, "input");
        row("table", {"predict", m_tableModel, m_doses, "--csv", m_doses}, "input");
        row("model", {"export", copy, "--pupil", copy}, "input");
        row("weights", {"embed", m_data, "--weights", copy, "--out", copy}, "input");
        row("config", {"cross-validate", m_data, "--config", config, "--report", config}, "input");
        row("its weights", {"cross-validate", m_data, "--config", config, "--report", copy}, "input");
        row("image", {"preview", m_image, "--out", m_image}, "input");
        row("in a folder", {"embed", m_data, "--out", m_image}, "dataset");
        row("in a hidden folder", {"embed", m_data, "--out", m_home.put("data/.originals/1.png", scene(1))},
            "dataset");
        row("of the model's run", {"explain", m_model, m_image, "--out", m_data + "/blue/1.png"}, "dataset");
        row("another run", {"export", copy, "--pupil", m_model}, "run's");
        row("log", {"watch", m_model, m_data, "--seconds", "1", "--csv", m_run + "/events.jsonl"}, "run's");
    }
    void overwriteSparesWhatIsRead() {
        QFETCH(const QStringList, command);
        QFETCH(const QString, file);
        QFETCH(const QString, cause);
        QCOMPARE(unlessSpared(command + QStringList{"--overwrite"}, file, {file, cause}), "");
    }

    void aRunDoesNotReplaceItsOwnConfigFile() {
        const Folder out;
        const QString config = out.put("config.json", bytesOf(m_config));
        QCOMPARE(unlessSpared({"train", m_data, "--config", config, "--out", out.path(), "--overwrite"},
                              config, {config, "input"}),
                 "");
    }

    void aFullFolderIsRefusedBeforeAnythingIsWritten() {
        const Folder out;
        const QString mine = out.put("sorted/red/1.png", "mine");
        QCOMPARE(unlessSpared({"predict", m_model, m_data, "--csv", out.filePath("p.csv"), "--folders",
                               out.filePath("sorted"), "--overwrite"},
                              mine, {out.filePath("sorted")}),
                 "");
        QVERIFY(!QFile::exists(out.filePath("p.csv")));
    }

    void samplesReplaceOnlySamples() {
        const Folder out;
        const QStringList command{"generate", m_generator, "--count", "2", "--out", out.path()};
        const QString mine = out.put("sample-0001.png", scene(1));
        QCOMPARE(unlessSpared(command, mine, {mine, "--overwrite"}), "");
        QVERIFY(!QFile::exists(out.filePath("sample-0000.png")));
        QCOMPARE(run(command + QStringList{"--overwrite"}).status, 0);
        QCOMPARE(run(command).status, 0);
    }

    void everyCommandThatWritesTakesTheFlag() {
        for (const char* command : {"project", "capture", "live", "watch", "sample", "download"}) {
            VERIFY_CONTAINS(run({command, "--help"}).output, "--overwrite");
        }
        QCOMPARE(run({"train", "--resume", m_run, "--overwrite"}).status, 0);
    }

    void reportsNameFilesOnlyIfAsked() {
        const Folder out;
        const QString file = out.filePath("r.html");
        const QStringList folds{"cross-validate", m_data,       "--config", m_config, "--folds", "2",
                                "--group-regex",  R"(\d\.png)", "--report", file};
        for (const QStringList& command : {QStringList{"report", m_run, "--out", file}, folds}) {
            const QRegularExpression name(R"(\d\.png)");
            QCOMPARE(run(command).status, 0);
            QVERIFY(!QString(bytesOf(file)).contains(name));
            QCOMPARE(run(command + QStringList{"--file-names"}).status, 0);
            QVERIFY(QString(bytesOf(file)).contains(name));
        }
    }
};

PUPIL_SUITE(OverwriteTest);

} // namespace

#include "overwrite_test.moc"
