#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/live/folder_watch.h"
#include "core/live/video.h"
#include "core/vision/classifier.h"
#include "tests/support/processes.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

const cv::Scalar red(180, 0, 0);
const cv::Scalar blue(0, 0, 180);

/// A video file stands in for the camera.
class LiveTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_data;
    QString m_model;
    Job m_job;

    Outcome capture(const QString& name, const cv::Scalar& colour, int seed) {
        return run({"capture", m_data.path(), "--source",
                    putClip(m_files, fill("clip %1 é.avi", seed), {colour}, 20, seed), "--class", name,
                    "--per-second", "5"});
    }

    /// Each row's file and label after a look at that time.
    QString verdictsAt(FolderWatch& watch, const QString& table, double now) {
        watch.look(now, m_job, [](const FolderWatch::Row& /*row*/) {});
        QStringList rows;
        for (const CsvRow& row : parseCsv(readTableText(table), ',').mid(1)) {
            rows << fill("%1 %2%3", QFileInfo(row.cells[0]).fileName(), row.cells.value(1),
                         row.cells.value(4).left(19));
        }
        return rows.join("; ");
    }

    static QByteArray bluePart(const char* extension) {
        cv::Mat image = scene(1, {64, 48}) / 4;
        // The option keeps a TIFF uncompressed.
        return encode(image += cv::Scalar(180, 0, 0), extension,
                      extension == QByteArray(".tif") ? std::vector{259, 1} : std::vector<int>());
    }

private Q_SLOTS:
    void clipsAreCapturedAndEachStaysOnOneSide() {
        QCOMPARE(capture("red/hot", red, 1).json["added"], 10);
        const QString project = capture("blue", blue, 2).json["project"].toString();
        VERIFY_CONTAINS(run({"scan", project}).errors, "at least two clips of each class");
        QCOMPARE(capture("blue", blue, 2).json["known"], 10);
        for (int seed = 3; seed < 9; ++seed) {
            capture(seed % 2 == 0 ? "blue" : "red/hot", seed % 2 == 0 ? blue : red, seed);
        }
        QMap<QString, QSet<QString>> sides;
        for (const QJsonValue item : run({"scan", project}).json["items"].toArray()) {
            sides[item["path"].toString().section(u'_', 0, -2)] << item["split"].toString();
        }
        QCOMPARE(sides.size(), 8);
        QCOMPARE(sides.values().count({"valid"}), 2);
        QCOMPARE(sides.values().count({"train"}), 6);
        const Outcome trained = run({"train", project, "--out", m_files.filePath("run"), "--weights", "none",
                                     "--size", "32", "--epochs", "6"});
        QCOMPARE(trained.json["metrics"]["accuracy"], 1);
        m_model = trained.json["model"].toString();
        QCOMPARE(run({"evaluate", m_model, project, "--only", "valid"}).json["groups"].toArray().size(), 2);
    }

    void aResolutionIsReadAsPeopleWriteIt() {
        for (const QString text : {"1280x720", " 1280 X 720", "1280 × 720"}) {
            QCOMPARE(parseResolution(text), cv::Size(1280, 720));
        }
        QVERIFY(parseResolution({}).empty());
        for (const QString text : {"720p", "0x720", "99999x720", "1280"}) {
            VERIFY_CONTAINS(errorOf([&] { std::ignore = parseResolution(text); }), "1280x720");
        }
    }

    void eachFrameGetsAnAnswerAndATime() {
        const QString clip = putClip(m_files, "both.avi", {red, blue}, 5, 9);
        const QJsonValue result = run({"live", m_model, "--source", clip}).json;
        QCOMPARE(result["frames"].toArray().size(), 10);
        for (int i = 0; const QJsonValue frame : result["frames"].toArray()) {
            QCOMPARE(frame["label"], i++ < 5 ? "red/hot" : "blue");
            QCOMPARE_GT(frame["milliseconds"].toDouble(), 0);
        }
        QCOMPARE(
            run({"live", m_model, "--source", clip, "--seconds", "0.35"}).json["frames"].toArray().size(), 4);
        VERIFY_COMMAND_REFUSED(run({"live", m_model, "--source", m_files.put("text.avi", "no video")}),
                               Damaged, "text.avi");
        VERIFY_COMMAND_REFUSED(run({"live", m_model, "--source", m_files.filePath("absent.avi")}), Missing,
                               "absent.avi");
    }

    void aFileIsJudgedOnceWhenItIsWhole() {
        const Folder inbox;
        const QString table = inbox.filePath("verdicts.csv");
        const Classifier model = Classifier::open(m_model);
        auto watch = std::make_unique<FolderWatch>(model, inbox.path(), table);
        const auto rowsAt = [&](double now) { return verdictsAt(*watch, table, now); };
        cv::Mat image = scene(1, {64, 48}) / 4;
        const QByteArray whole = encodeImage(image += blue, ".jpg");
        inbox.put("a,\"b\".jpg", whole.left(whole.size() / 2));
        inbox.put("c.jpg.part", whole);
        QCOMPARE(rowsAt(0), "");
        QCOMPARE(rowsAt(5), "");
        inbox.put("a,\"b\".jpg", whole);
        inbox.put("sub/stuck.jpg", whole.left(400));
        QCOMPARE(rowsAt(6), "");
        QCOMPARE(rowsAt(6.5), "");
        QCOMPARE(rowsAt(7.5), "a,\"b\".jpg blue");
        QCOMPARE(rowsAt(20), "a,\"b\".jpg blue");
        const QString both = "a,\"b\".jpg blue; stuck.jpg The file is damaged";
        QCOMPARE(rowsAt(40), both);

        // A new start goes on from the table, even if its last line was cut.
        watch.reset();
        writeFile(table, readFile(table, 1 << 20) + "\"/cut");
        watch = std::make_unique<FolderWatch>(model, inbox.path(), table);
        inbox.put("sub/stuck.jpg", whole);
        QCOMPARE(rowsAt(0), both);
        QCOMPARE(rowsAt(2), both + "; stuck.jpg blue");
    }

    void aPreallocatedFileWaitsUntilItIsFilled_data() {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".bmp", ".tif", ".jpg", ".png", ".webp"}) {
            QTest::newRow(extension) << extension;
        }
    }

    void aPreallocatedFileWaitsUntilItIsFilled() {
        QFETCH(QString, extension);
        const Folder inbox;
        const QString table = inbox.filePath("verdicts.csv");
        const Classifier model = Classifier::open(m_model);
        FolderWatch watch(model, inbox.path(), table);
        const QByteArray whole = bluePart(qPrintable(extension));
        const QDateTime began = QDateTime::currentDateTime();
        const auto fillTo = [&](qsizetype filled) {
            const qsizetype blank = whole.size() - (extension == u".tif" ? 300 : 0) - filled; // its directory
            QFile file(
                inbox.put("a" + extension, QByteArray(whole).replace(filled, blank, QByteArray(blank, 0))));
            QVERIFY(file.open(QIODevice::Append) && file.setFileTime(began, QFile::FileModificationTime));
        };
        fillTo(whole.size() / 2);
        for (const double now : {0, 2, 20}) {
            QCOMPARE(verdictsAt(watch, table, now), "");
        }
        if (extension == u".bmp") { // its time stays, as with a memory map
            fillTo(whole.size() * 3 / 4);
            QCOMPARE(verdictsAt(watch, table, 22), "");
            QCOMPARE(verdictsAt(watch, table, 45), "");
        }
        inbox.put("a" + extension, whole);
        std::ignore = verdictsAt(watch, table, 46);
        QCOMPARE(verdictsAt(watch, table, 48), "a" + extension + " blue");
    }

    void anImageThatIsPartlyBlackGetsItsRow() {
        const Folder inbox;
        const QString table = inbox.filePath("verdicts.csv");
        const QByteArray banded = bluePart(".bmp").replace(54, 384, QByteArray(384, 0));
        QFile old(inbox.put("old.bmp", banded));
        QVERIFY(old.open(QIODevice::Append) &&
                old.setFileTime(QDateTime::currentDateTime().addDays(-1), QFile::FileModificationTime));
        inbox.put("new.bmp", banded);
        const Classifier model = Classifier::open(m_model);
        FolderWatch watch(model, inbox.path(), table);
        QCOMPARE(verdictsAt(watch, table, 0), "");
        QCOMPARE(verdictsAt(watch, table, 2), "old.bmp blue");
        QCOMPARE(verdictsAt(watch, table, 31), "old.bmp blue; new.bmp blue");
    }

    void itOutlastsItsFolderAndASlowSave() {
        const Folder home;
        const QString table = home.filePath("verdicts.csv");
        home.put("inbox/a.png", bluePart(".png"));
        const Classifier model = Classifier::open(m_model);
        FolderWatch watch(model, home.filePath("inbox"), table);
        QCOMPARE(verdictsAt(watch, table, 0), "");
        QCOMPARE(verdictsAt(watch, table, 2), "a.png blue");
        QVERIFY(QDir(home.path()).rename("inbox", "away"));
        QCOMPARE(verdictsAt(watch, table, 100), "a.png blue");
        VERIFY_CONTAINS(m_job.progress().stage, "inbox to come back");
        home.put("away/b.png", bluePart(".png"));
        QVERIFY(QDir(home.path()).rename("away", "inbox"));
        QCOMPARE(verdictsAt(watch, table, 101), "a.png blue");
        QCOMPARE(m_job.progress().stage, "Watching a folder");

        const QByteArray saved = readFile(table, 1 << 20);
        writeFile(table, saved.chopped(20));
        watch.look(103, m_job, [](const FolderWatch::Row& /*row*/) {});
        QCOMPARE(readFile(table, 1 << 20), saved.chopped(20));
        writeFile(table, saved);
        QVERIFY(QFile::remove(home.filePath("inbox/b.png")));
        std::ignore = verdictsAt(watch, table, 104);
        QCOMPARE(verdictsAt(watch, table, 106), "a.png blue; b.png blue");
    }

    void theCommandAppendsAndLeavesOtherTablesAlone() {
        const Folder inbox;
        inbox.putRedAndBlue(2);
        const QStringList command{"watch", m_model, inbox.path(), "--seconds", "3", "--csv"};
        QCOMPARE(run(command + QStringList{m_files.filePath("log.csv")}).json["rows"], 4);
        const QString foreign = m_files.put("mine.csv", "a,b\n1,2\n");
        VERIFY_COMMAND_REFUSED(run(command + QStringList{foreign}), Mismatch, "mine.csv");
        QCOMPARE(readFile(foreign, 100), "a,b\n1,2\n");
    }
};

PUPIL_SUITE(LiveTest);

} // namespace

#include "live_test.moc"
