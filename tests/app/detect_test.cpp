#include "core/annotations/boxes.h"
#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/metrics/detection.h"
#include "core/runs/run_log.h"
#include "tests/support/command_line.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

/// The hits, as a share of the true or the found objects, whichever are more.
double agreementOf(const QJsonValue& prediction, const QList<NamedBox>& truth, double scale = 1) {
    BoxComparison image;
    for (const NamedBox& box : truth) {
        image.truth.append({.label = box.name == u"disc" ? 0 : 1,
                            .area = {box.area.topLeft() * scale, box.area.size() * scale}});
    }
    for (const QJsonValue object : prediction["objects"].toArray()) {
        image.found.append({.label = object["class"] == "disc" ? 0 : 1, .area = areaFromJson(object["box"])});
    }
    return static_cast<double>(
               std::ranges::count(outcomesOf(image, 0), ObjectOutcome::Kind::Hit, &ObjectOutcome::kind)) /
           static_cast<double>(std::max(image.truth.size(), image.found.size()));
}

class DetectTest : public QObject {
    Q_OBJECT
    Folder m_data;
    Folder m_out;
    QJsonValue m_trained;
    QString m_model;

    /// From the first model's backbone, so that the head begins on its frozen maps.
    [[nodiscard]] QStringList training(const QString& name, const QString& flags) const {
        return QStringList{"train", m_data.path(), "--out", m_out.filePath(name), "--weights", m_model} +
               ("--size 96 --height 64 --device cpu --precision fp32 --threads 1 " + flags).split(u' ');
    }

    [[nodiscard]] QJsonValue predictionFor(const QString& model, const cv::Mat& pixels) const {
        return runInProcess({"predict", model, m_out.put("asked.png", pixels)}).json["predictions"][0];
    }

private Q_SLOTS:
    void initTestCase() {
        putObjects(m_data, 50, 50);
        m_model = "none";
        const Outcome first = runInProcess(training("first", "--epochs 14"));
        VERIFY_SUCCEEDED(first);
        m_trained = first.json;
        m_model = m_trained["model"].toString();
    }

    void itFindsAndCountsWhatWasDrawn() {
        QCOMPARE(m_trained["task"].toString() + m_trained["measured_on"].toString(), "detectvalid");
        const QJsonValue metrics = m_trained["metrics"];
        QVERIFY2(metrics["ap50"].toDouble() > 0.95 && metrics["ap"].toDouble() > 0.5 &&
                     metrics["count_mae"].toDouble(9) < 0.5,
                 QJsonDocument(metrics.toObject()).toJson());
        const DrawnObjects fresh = drawObjects({96, 64}, 102);
        const QJsonValue answer = predictionFor(m_model, fresh.pixels);
        QCOMPARE(agreementOf(answer, fresh.boxes), 1);
        QCOMPARE(answer["counts"]["disc"].toInt(), std::ranges::count(fresh.boxes, "disc", &NamedBox::name));
    }

    void aLargerImageMayShowMoreOrTheSameMoreFinely() {
        const DrawnObjects mosaic = drawObjects({1500, 700}, 103);
        QVERIFY(mosaic.boxes.size() > 600);
        QVERIFY(agreementOf(predictionFor(m_model, mosaic.pixels), mosaic.boxes) > 0.9);
        DrawnObjects fine = drawObjects({96, 64}, 102);
        cv::resize(fine.pixels, fine.pixels, {}, 4, 4);
        QCOMPARE(agreementOf(predictionFor(m_model, fine.pixels), fine.boxes, 4), 1);
    }

    void aHeadLearnsOnTilesOfFrozenMaps() {
        const Folder large;
        putObjects(large, 8, 8, {256, 192});
        const Outcome trained =
            runInProcess({"train", large.path(), "--out", m_out.filePath("tiles"), "--weights", m_model,
                          "--preset", "quick", "--tile", "96", "--epochs", "8"});
        VERIFY_SUCCEEDED(trained);
        QVERIFY2(trained.json["metrics"]["ap50"].toDouble() > 0.95, qPrintable(trained.output));
        const DrawnObjects small = drawObjects({64, 64}, 102);
        QCOMPARE(agreementOf(predictionFor(trained.json["model"].toString(), small.pixels), small.boxes), 1);
    }

    void evaluationLeavesOutWhatWasLearnt() {
        const Outcome again =
            runInProcess({"evaluate", m_model, m_data.path(), "--report", m_out.filePath("report.html")});
        VERIFY_SUCCEEDED(again);
        QCOMPARE(again.json["headline"]["count"].toInt(), m_trained["headline"]["count"].toInt());
        QVERIFY(again.json["headline"]["count"].toInt() < 15);
        QVERIFY(std::abs(again.json["metrics"]["ap"].toDouble() - m_trained["metrics"]["ap"].toDouble()) <
                1e-4);
        VERIFY_CONTAINS(QString::fromUtf8(readFile(m_out.filePath("report.html"), 1 << 24)),
                        "Precision-recall");

        const Folder other;
        for (int i = 0; i < 6; ++i) {
            const DrawnObjects drawn = drawObjects({96, 64}, 200 + i);
            other.put(fill("%1.png", i), drawn.pixels);
            other.put(fill("%1.txt", i), QByteArray("0 0.5 0.5 0.02 0.02"));
        }
        const Outcome foreign = runInProcess({"evaluate", m_model, other.path()});
        VERIFY_CONTAINS(foreign.errors, "count as missed");
        QCOMPARE(foreign.json["metrics"]["ap50"].toDouble(1), 0);
    }

    void aFolderGivesTablesAndImages() {
        const Folder asked;
        const DrawnObjects drawn = drawObjects({96, 64}, 102);
        asked.put("in/=a.png", drawn.pixels);
        asked.put("broken.png", encode(drawn.pixels, ".png").first(100));
        const QStringList command{"predict",
                                  m_model,
                                  asked.path(),
                                  "--csv",
                                  m_out.filePath("objects.csv"),
                                  "--counts",
                                  m_out.filePath("counts.csv"),
                                  "--coco",
                                  m_out.filePath("objects.json")};
        VERIFY_SUCCEEDED(runInProcess(command + QStringList{"--min-score", "1"}));
        const auto rowsOf = [&](const char* name) {
            return parseCsv(readTableText(m_out.filePath(name)), ',');
        };
        QCOMPARE(rowsOf("objects.csv").size(), 2); // the header, and the broken file
        VERIFY_SUCCEEDED(runInProcess(command + QStringList{"--annotated", m_out.filePath("drawn")}));
        QCOMPARE(rowsOf("objects.csv").size(), 2 + drawn.boxes.size());
        QCOMPARE(rowsOf("counts.csv")[1].cells[1], toText(drawn.boxes.size()));
        const QJsonValue coco = readJson(m_out.filePath("objects.json"), 1 << 20);
        QCOMPARE(coco["images"][0]["file_name"].toString(), "in/=a.png");
        QCOMPARE(coco["annotations"].toArray().size(), drawn.boxes.size());
        QVERIFY(meanDifference(decodeImage(m_out.filePath("drawn/in/=a.png")).pixels, drawn.pixels) > 1);

        copyFile(m_out.filePath("objects.json"), asked.filePath("objects.json"));
        copyFile(m_out.filePath("objects.csv"), asked.filePath("objects.csv"));
        QVERIFY(runInProcess({"scan", asked.path(), "--boxes", "on"}).json["classes"].toObject().isEmpty());

        VERIFY_COMMAND_REFUSED(
            runInProcess({"predict", m_model, asked.path(), "--annotated", asked.filePath("new")}),
            WouldOverwrite, "new");
        VERIFY_COMMAND_REFUSED(runInProcess({"predict", m_model, asked.path(), "--coco",
                                             m_out.put("mine.json", QByteArray("{}"))}),
                               WouldOverwrite, "mine.json");
        VERIFY_SUCCEEDED(runInProcess({"watch", m_model, asked.filePath("in"), "--csv",
                                       m_out.filePath("watch.csv"), "--seconds", "2"}));
        QCOMPARE(rowsOf("watch.csv")[1].cells.first(5), rowsOf("counts.csv")[1].cells);
    }

    void anExportAnswersAsPupilDoes_data() {
        QTest::addColumn<QString>("backbone");
        for (const char* name : {"resnet18", "mobilenetv3-large", "dinov2-small"}) {
            QTest::newRow(name) << name;
        }
    }

    void anExportAnswersAsPupilDoes() {
        QFETCH(QString, backbone);
        const Folder few;
        putObjects(few, 6, 6);
        const Outcome trained =
            runInProcess({"train", few.path(), "--out", m_out.filePath(backbone), "--model", backbone,
                          "--weights", "none", "--size", "96", "--epochs", "1"});
        VERIFY_SUCCEEDED(trained);
        const Outcome exported = runInProcess(
            {"export", trained.json["model"].toString(), "--onnx", m_out.filePath(backbone + ".onnx")});
        VERIFY_SUCCEEDED(exported);
        QVERIFY(exported.json["max_difference"].toDouble(1) < 1e-3);
    }

    void aWholeExportInInt8IsSmallAndScored() {
        const QString exact = m_out.filePath("exact.onnx");
        const QString small = m_out.filePath("small.onnx");
        VERIFY_SUCCEEDED(runInProcess({"export", m_model, "--onnx", exact, "--whole"}));
        const Outcome exported = runInProcess({"export", m_model, "--onnx", small, "--whole", "--int8"});
        VERIFY_SUCCEEDED(exported);
        QCOMPARE_LT(2 * QFileInfo(small).size(), QFileInfo(exact).size());
        const QJsonValue cost = exported.json["int8"];
        QCOMPARE_GT(cost["before"].toDouble(), 0.5);
        QCOMPARE_LT(std::abs(cost["after"].toDouble() - cost["before"].toDouble()), 0.05);
        VERIFY_CONTAINS(exported.json["python"].toString(), R"(["labels", "scores", "boxes"])");
    }

    void aKilledRunResumesToTheSameModel() {
        const QString flags = "--epochs 2 --checkpoint-seconds 0";
        const Outcome whole = run(training("whole", flags));
        VERIFY_SUCCEEDED(whole);
        QProcess process;
        start(process, training("killed", flags));
        while (readLog(m_out.filePath("killed")).steps.size() < 5 && !process.waitForFinished(5)) {
        }
        process.kill();
        process.waitForFinished();
        QVERIFY(!QFile::exists(m_out.filePath("killed/model.safetensors")));
        const Outcome resumed = run({"train", "--resume", m_out.filePath("killed")});
        VERIFY_SUCCEEDED(resumed);
        QCOMPARE(readFile(resumed.json["model"].toString(), 1 << 28),
                 readFile(whole.json["model"].toString(), 1 << 28));
    }

    void workersDevicesFoldsAndTheRateFinderWork() {
        const Outcome shared = run(training("workers", "--epochs 2 --workers 2"));
        VERIFY_SUCCEEDED(shared);
        QVERIFY2(shared.json["metrics"]["ap50"].toDouble() > 0.7, qPrintable(shared.output));
        const QStringList usual{m_data.path(), "--weights", m_model, "--size", "96", "--height", "64"};
        useDouble("");
        const Outcome elsewhere =
            run(QStringList{"train"} + usual +
                QStringList{"--epochs", "1", "--device", "plugin", "--out", m_out.filePath("double")});
        VERIFY_SUCCEEDED(elsewhere);
        QCOMPARE(elsewhere.json["device"].toString(), "plugin");
        const Outcome folds = runInProcess(
            QStringList{"cross-validate"} + usual +
            QStringList{"--preset", "quick", "--epochs", "2", "--folds", "2", "--device", "cpu"});
        VERIFY_SUCCEEDED(folds);
        VERIFY_CONTAINS(folds.output, "ap50");
        VERIFY_SUCCEEDED(runInProcess(QStringList{"lr-find"} + usual + QStringList{"--device", "cpu"}));
    }

    void otherTasksSayWhatTheDataIsFor() {
        VERIFY_COMMAND_REFUSED(
            runInProcess({"train", m_data.path(), "--task", "images", "--out", m_out.filePath("no")}),
            Unsupported, "--task detect");
        const Folder classes;
        classes.putRedAndBlue(4);
        VERIFY_COMMAND_REFUSED(
            runInProcess({"train", classes.path(), "--task", "detect", "--out", m_out.filePath("no")}),
            Missing, "No image has boxes");
    }
};

PUPIL_SUITE(DetectTest);

} // namespace

#include "detect_test.moc"
