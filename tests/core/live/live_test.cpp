#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/live/folder_watch.h"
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
        VERIFY_CONTAINS(run({"live", m_model, "--source", m_files.put("text.avi", "no video")}).errors,
                        "text.avi: The file is not a video");
        VERIFY_CONTAINS(run({"live", m_model, "--source", m_files.filePath("absent.avi")}).errors,
                        "no such video file");
    }

    void aFileIsJudgedOnceWhenItIsWhole() {
        const Folder inbox;
        const QString table = inbox.filePath("verdicts.csv");
        const Classifier model = Classifier::open(m_model);
        auto watch = std::make_unique<FolderWatch>(model, inbox.path(), table);
        const auto rowsAt = [&](double now) {
            watch->look(now, m_job, [](const FolderWatch::Row& /*row*/) {});
            QStringList rows;
            for (const CsvRow& row : parseCsv(readTableText(table), ',').mid(1)) {
                rows << fill("%1 %2%3", QFileInfo(row.cells[0]).fileName(), row.cells.value(1),
                             row.cells.value(4).left(19));
            }
            return rows.join("; ");
        };
        cv::Mat picture = scene(1, {64, 48}) / 4;
        const QByteArray whole = encodePicture(picture += blue, ".jpg");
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
        writeFile(table, readFile(table, 1 << 20) + "cut");
        watch = std::make_unique<FolderWatch>(model, inbox.path(), table);
        inbox.put("sub/stuck.jpg", whole);
        QCOMPARE(rowsAt(0), both + "; cut ");
        QCOMPARE(rowsAt(2), both + "; cut ; stuck.jpg blue");
    }

    void theCommandAppendsAndLeavesOtherTablesAlone() {
        const Folder inbox;
        inbox.putRedAndBlue(2);
        const QStringList command{"watch", m_model, inbox.path(), "--seconds", "3", "--csv"};
        QCOMPARE(run(command + QStringList{m_files.filePath("log.csv")}).json["rows"], 4);
        const QString foreign = m_files.put("mine.csv", "a,b\n1,2\n");
        VERIFY_CONTAINS(run(command + QStringList{foreign}).errors, "mine.csv: The table has other columns");
        QCOMPARE(readFile(foreign, 100), "a,b\n1,2\n");
    }
};

PUPIL_SUITE(LiveTest);

} // namespace

#include "live_test.moc"
