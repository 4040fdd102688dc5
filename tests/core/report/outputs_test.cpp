#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/labels/label_export.h"
#include "core/output/overwrite.h"
#include "core/project/project.h"
#include "core/report/redaction.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <filesystem>

using namespace pupil;
using namespace pupil::test;

namespace {

class OutputsTest : public QObject {
    Q_OBJECT
    Job m_job;

    void replace(const QString& output, const QStringList& inputs = {}) {
        requireSafeOutputs({output}, OutputKind::Preview, {.inputs = inputs, .overwrites = true}, m_job);
    }

    QString refusal(const QString& output, const QStringList& inputs = {}) {
        return errorOf([&] { replace(output, inputs); });
    }

    static QString hardLink(const QString& file, const QString& name) {
        std::filesystem::create_hard_link(file.toStdU16String(), name.toStdU16String());
        return name;
    }

    static QString softLink(const QString& file, const QString& name) {
        makeLink(file, name);
        return name;
    }

private Q_SLOTS:
    void anInputIsKnownUnderEveryName() {
        const Folder home;
        const QString input = home.put("in/labels.csv", "mine");
        softLink(home.filePath("in"), home.filePath("alias"));
        for (const QString& name :
             {input, QDir().relativeFilePath(input), home.filePath("alias/labels.csv"),
              home.filePath("in/../in/./labels.csv"), home.filePath("absent/../in/labels.csv"),
              softLink(input, home.filePath("soft.csv")), hardLink(input, home.filePath("hard.csv"))}) {
            VERIFY_REFUSED(replace(name, {input}), WouldOverwrite, name, "input");
        }
        QCOMPARE(refusal(home.put("copy.csv", "mine"), {input}), "");
        VERIFY_REFUSED(replace(home.filePath("in")), WouldOverwrite, "folder");
    }

    void aFoldersImagesAreInputsButItsOtherFilesAreNot() {
        const Folder home;
        const QStringList inputs{home.filePath("data")};
        const QString image = home.put("data/cat/a.png", scene(1));
        const QString linked = home.put("elsewhere/b.png", scene(2));
        softLink(home.filePath("elsewhere"), home.filePath("data/dog"));
        for (const QString& name : {image, linked, hardLink(image, home.filePath("hard")),
                                    home.put("data/cat/broken.jpg", "text")}) {
            VERIFY_REFUSED(replace(name, inputs), WouldOverwrite, name, "dataset");
        }
        QCOMPARE(refusal(home.put("data/answers.csv", "old"), inputs), "");
        QCOMPARE(refusal(home.put("data 2/a.png", scene(1)), inputs), "");
    }

    void imagesInHiddenFoldersOfAnInputStayUnlessPupilWroteThem() {
        const Folder home;
        const QStringList inputs{home.filePath("data")};
        const QString hidden = home.put("data/.originals/deep/a.png", scene(1));
        home.put("elsewhere/b.png", scene(2));
        softLink(home.filePath("elsewhere"), home.filePath("data/dog"));
        const QString heatMap = home.put("data/.maps/heat.png", scene(3));
        markImage(heatMap, OutputKind::HeatMap);
        for (const QString& name :
             {hidden, softLink(hidden, home.filePath("soft.png")), heatMap,
              home.put("elsewhere/.old/c.png", scene(4)), home.put("data/__MACOSX/d.png", scene(5))}) {
            VERIFY_REFUSED(replace(name, inputs), WouldOverwrite, name, "dataset");
        }
        markImage(hidden, OutputKind::Preview);
        QCOMPARE(refusal(hidden, inputs), "");
        QCOMPARE(refusal(home.put("data 2/.originals/a.png", scene(1)), inputs), "");
    }

    void aProjectAndItsImagesStay() {
        const Folder home;
        home.putColoured("data/cat/", 2, {});
        const QString project = home.filePath("cats.pupil");
        {
            Project made(home.filePath("data"), Project::Access::Look, m_job);
            made.adopt(scanFolder(home.filePath("data"), m_job), m_job);
            made.saveAs(project);
        }
        VERIFY_REFUSED(replace(project), WouldOverwrite, "a project");
        VERIFY_REFUSED(replace(home.put("t.csv.pupil-runs/project.json", "{}")), WouldOverwrite, "a project");
        VERIFY_REFUSED(replace(home.filePath("data/cat/1.png")), WouldOverwrite, "dataset");
        const QString unscanned = home.put("data/cat/new.png", scene(1));
        VERIFY_REFUSED(replace(unscanned, {project}), WouldOverwrite, "dataset");
        QCOMPARE(refusal(unscanned), "");
        writeFile(project, readFile(project, 1 << 24).first(200));
        QCOMPARE(refusal(unscanned), "");
    }

    void aRunsFilesStayEvenBeforeTheyAreWritten() {
        const Folder home;
        home.put("run/events.jsonl", R"({"event":"start","steps_per_epoch":1})");
        const QString model = home.filePath("run/model.safetensors");
        for (const QString& name :
             {home.put("run/config.json", "{}"), model, softLink(model, home.filePath("m"))}) {
            VERIFY_REFUSED(replace(name), WouldOverwrite, name, "run's");
        }
        QCOMPARE(refusal(home.filePath("run/report.html")), "");
        QCOMPARE(refusal(home.put("config.json", "{}")), "");
    }

    void aUsersTableIsNeverTakenForAnOutput_data() {
        QTest::addColumn<QByteArray>("table");
        const QByteArray exported = spreadsheetMark + csvLine({"path", "label", "split", "origin"}) +
                                    csvLine({"a.png", "cat", "train", "rule"});
        QTest::newRow("labels") << QByteArray("path,label\r\na.png,cat\r\n");
        QTest::newRow("quoted") << spreadsheetMark + csvLine({"path", "label"}) + csvLine({"a.png", "cat"});
        QTest::newRow("saved by a spreadsheet") << QByteArray(exported).replace('"', "");
        QTest::newRow("added to by hand") << exported + "b.png,dog,,\n";
        QTest::newRow("predictions' columns")
            << QByteArray("path,label,confidence,unfamiliar,problem\na.png,cat,1,0,\n");
        QTest::newRow("the log of watch")
            << spreadsheetMark + csvLine({"path", "label", "confidence", "unfamiliar", "problem", "p(a)",
                                          "p(b)", "time", "file_stamp"});
        QTest::newRow("a number for each") << QByteArray("\"a.png\",0.5\r\n");
        QTest::newRow("a column for each class") << "\"a.png\"" + QByteArray(",0,1").repeated(100) + "\r\n";
        QTest::newRow("another program's embeddings")
            << "\"a.png\"" + QByteArray(",0.12345678901234").repeated(200) + "\r\n";
    }
    void aUsersTableIsNeverTakenForAnOutput() {
        QFETCH(const QByteArray, table);
        const Folder home;
        const QString file = home.put("labels.csv", table);
        for (const OutputKind kind : {OutputKind::Predictions, OutputKind::Labels, OutputKind::Embeddings}) {
            VERIFY_REFUSED(requireSafeOutputs({file}, kind, {}, m_job), WouldOverwrite, file, "--overwrite");
        }
    }

    void anExportIsKnownWhateverItsClassesAreCalled() {
        const Folder home;
        Dataset dataset = datasetOf({"a/1.png", "b/1.png"});
        dataset.classes[0].name = "two\r\nlines, \"quoted\" 猫";
        const QString file = home.put("labels.csv", "");
        QCOMPARE(errorOf([&] { requireSafeOutputs({file}, OutputKind::Labels, {}, m_job); }), "");
        for (const bool multiLabel : {false, true}) {
            dataset.multiLabel = multiLabel;
            exportLabelFile(dataset, file, m_job);
            QVERIFY(isOutput(file, OutputKind::Labels) && !isOutput(file, OutputKind::Predictions));
        }
    }

    void theWidestTablesAreKnown() {
        const Folder home;
        const QByteArray row =
            "\"a.png\"" + QByteArray(",0,-0.000123457,1.23457e-05,7e-09").repeated(1024) + "\r\n";
        QVERIFY(isOutput(home.put("vectors.csv", row + row), OutputKind::Embeddings));
        const QStringList columns =
            QStringList{"path", "label", "confidence", "unfamiliar", "problem"} + numbered("p(%1)", 2000);
        QVERIFY(isOutput(home.put("answers.csv", spreadsheetMark + csvLine(columns) + csvLine(columns)),
                         OutputKind::Predictions));
        const QStringList sheet = numbered("%1", 2000) + QStringList{"prediction", "confidence", "unknown"};
        QVERIFY(isOutput(home.put("rows.csv", spreadsheetMark + csvLine(sheet)), OutputKind::Predictions));
    }

    void aMarkLeavesThePixelsAlone() {
        const Folder home;
        for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.tif", "a.webp"}) {
            const QString file = home.filePath(name);
            saveImage(scene(1), file);
            const cv::Mat before = decodeImage(file).pixels;
            QVERIFY(!isOutput(file, OutputKind::HeatMap));
            markImage(file, OutputKind::HeatMap);
            QVERIFY(isOutput(file, OutputKind::HeatMap) && !isOutput(file, OutputKind::Preview));
            QCOMPARE(meanDifference(decodeImage(file).pixels, before), 0);
        }
        // The checksum is that of Python's zlib.crc32.
        QVERIFY(readFile(home.filePath("a.png"), 1 << 20)
                    .contains("puPLPupil heat map" + QByteArray::fromHex("66b3b632")));
    }

    void messagesLoseTheirNames_data() {
        QTest::addColumn<QString>("message");
        QTest::addColumn<QString>("hidden");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char* name, const char* message, const char* hidden,
                            const char* shown = nullptr) {
            QTest::newRow(name) << message << hidden << (shown == nullptr ? message : shown);
        };
        row("an error", "/data/Dr. Jo Smith/a 1.png: It has changed. Put it back.",
            "It has changed. Put it back.", "a 1.png: It has changed. Put it back.");
        row("on Windows", R"(C:\Jo Smith\a.png: It is gone.)", "It is gone.", "a.png: It is gone.");
        row("a relative file", "Jo Smith.png: It is gone.", "It is gone.");
        row("a path inside", "It cannot be copied to /home/jo/my files (full).",
            "It cannot be copied to … (full).", "It cannot be copied to my files (full).");
        row("a quoted path", R"(It lacks "/home/jo/a.png".)", R"(It lacks "…".)", R"(It lacks "a.png".)");
        row("an example", R"(Left out: 3, such as "cat/Jo.png".)", R"(Left out: 3, such as "…".)");
        row("groups and classes", R"(Torn apart: "Jo", "cat" and 2 more.)",
            R"(Torn apart: "…", "cat" and 2 more.)");
        row("a name with quotes", R"(See "Smith "Jo" 1.png" first.)", R"(See "…" first.)");
        row("no name", "Stopped early: 3 images/s, or 1 / 2.", "Stopped early: 3 images/s, or 1 / 2.");
    }
    void messagesLoseTheirNames() {
        QFETCH(const QString, message);
        QTEST(redacted(message, FileNames::Hidden, {"cat"}), "hidden");
        QTEST(redacted(message, FileNames::Shown, {"cat"}), "shown");
    }
};

PUPIL_SUITE(OutputsTest);

} // namespace

#include "outputs_test.moc"
