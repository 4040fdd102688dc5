#include "core/annotations/masks.h"
#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/imaging/mask_file.h"
#include "core/metrics/segmentation.h"
#include "core/runs/run_log.h"
#include "tests/support/command_line.h"
#include "tests/support/instrument_files.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

QList<Box> objectsNumberedIn(const cv::Mat& numbers) {
    cv::Mat1i whole;
    numbers.convertTo(whole, CV_32S);
    QList<Box> boxes;
    for (const auto& [number, mask] : masksIn(whole)) {
        boxes += number > 0 ? QList{boxAround(mask, 0)} : QList<Box>();
    }
    return boxes;
}

double iouOfInsides(const cv::Mat& a, const cv::Mat& b) {
    return 1.0 * cv::countNonZero(a & b) / cv::countNonZero(a | b);
}

class SegmentTest : public QObject {
    Q_OBJECT
    Folder m_data;
    Folder m_out;
    QJsonValue m_trained;
    QString m_model = "none";

    /// From the first model's backbone, so that the decoder begins on its frozen maps.
    [[nodiscard]] QStringList training(const QString& data, const QString& name, const QString& flags) const {
        return QStringList{"train", data, "--out", m_out.filePath(name), "--weights", m_model} +
               ("--device cpu --precision fp32 --threads 1 " + flags).split(u' ');
    }

    [[nodiscard]] static cv::Mat maskFor(const QString& model, const cv::Mat& pixels,
                                         const QStringList& flags = {}) {
        const Folder asked;
        const Folder out;
        const Outcome done = runInProcess(
            QStringList{"predict", model, asked.put("a.b.png", pixels), "--masks", out.path()} + flags);
        return done.status == 0 ? readMaskFile(out.filePath("a.b.png")).values
                                : throw std::runtime_error(done.output.toStdString());
    }

private Q_SLOTS:
    void initTestCase() {
        putCells(m_data, 50, 50);
        const Outcome first = runInProcess(
            training(m_data.path(), "first", "--task instances --tile 96 --size 96 --height 64 --epochs 12"));
        VERIFY_SUCCEEDED(first);
        m_trained = first.json;
        m_model = m_trained["model"].toString();
    }

    void touchingObjectsArePartedAndCounted() {
        const QJsonValue metrics = m_trained["metrics"];
        QVERIFY2(metrics["match50"].toDouble() > 0.9 && metrics["ap50"].toDouble() > 0.9 &&
                     metrics["count_mae"].toDouble(9) < 0.5,
                 QJsonDocument(metrics.toObject()).toJson());
        const Outcome again =
            runInProcess({"evaluate", m_model, m_data.path(), "--report", m_out.filePath("report.html")});
        VERIFY_SUCCEEDED(again);
        QCOMPARE(again.json["headline"]["count"], m_trained["headline"]["count"]);
        QCOMPARE(again.json["metrics"]["match50"], metrics["match50"]);
    }

    void tilesLeaveNoSeams() {
        const DrawnCells mosaic = drawCells({1632, 160}, 103);
        const cv::Mat whole = maskFor(m_model, mosaic.pixels);
        QCOMPARE_GT(
            matchTallyOf({.truth = objectsNumberedIn(mosaic.numbers), .found = objectsNumberedIn(whole)}, 0)
                .meanIou(),
            0.9);
        // The windows meet at 544, which this part has in one piece.
        const cv::Mat part = maskFor(m_model, mosaic.pixels.colRange(256, 832).clone()).colRange(160, 416);
        QCOMPARE_GT(iouOfInsides(whole.colRange(416, 672) > 0, part > 0), 0.995);
        QCOMPARE(objectsNumberedIn(whole.colRange(416, 672)).size(), objectsNumberedIn(part).size());
        QVERIFY(
            !cv::hasNonZero(maskFor(m_model, mosaic.pixels.colRange(0, 96).clone(), {"--min-score", "1"})));
    }

    void smallObjectsInImagesOfManySizesAreSeenAtOneScale() {
        const Folder folder;
        for (int i = 0; i < 12;
             ++i) { // their sizes go with their images' by chance, and they would not bear shrinking
            const DrawnCells drawn = i < 8 ? drawCells({240, 240}, i, 12) : drawCells({600, 600}, i, 30);
            folder.put(fill("images/%1.png", i), drawn.pixels);
            folder.put(fill("masks/%1.png", i), encode(drawn.numbers, ".png"));
        }
        QVERIFY(runInProcess({"plan", folder.path(), "--weights", "none", "--device", "cpu"})
                    .output.contains(R"("setting":"tile")"));
    }

    void strokesTeachClassesWhoseValuesComeBack() {
        const Folder images;
        const Folder strokes;
        for (int i = 0; i < 5; ++i) {
            const DrawnCells drawn = drawCells({192, 128}, i + 200);
            cv::Mat1b painted(drawn.numbers.size(), uchar{0});
            for (int y = 12 + i; y < painted.rows; y += 32) {
                painted.rowRange(y, y + 2) = 3;
                painted.colRange(y, y + 2) = 3;
            }
            painted.setTo(7, (painted > 0) & (drawn.numbers > 0));
            cv::Mat near; // people keep away from edges
            cv::dilate(drawn.numbers > 0, near, cv::Mat::ones(11, 11, CV_8U));
            painted.setTo(0, near & (drawn.numbers == 0));
            images.put(fill("%1.png", i), drawn.pixels);
            strokes.put(fill("%1.png", i), encode(painted, ".png"));
        }
        const Outcome trained =
            runInProcess(training(images.path(), "strokes", "--preset quick --ignore-value 0")
                         << "--masks" << strokes.path());
        VERIFY_SUCCEEDED(trained);
        QCOMPARE(trained.json["task"], "segment");
        QCOMPARE_GT(
            std::min(trained.json["metrics"]["miou"].toDouble(), trained.json["metrics"]["dice"].toDouble()),
            0.85);
        QCOMPARE_LT(trained.json["known_share"].toDouble(1), 0.15);
        const DrawnCells fresh = drawCells({150, 100}, 300);
        const cv::Mat mask = maskFor(trained.json["model"].toString(), fresh.pixels);
        QCOMPARE(cv::countNonZero((mask == 3) | (mask == 7)), 150 * 100);
        QCOMPARE_GT(iouOfInsides(mask == 7, fresh.numbers > 0), 0.8);
    }

    void aFewDarkImagesTeachForAnyExposure() {
        const auto exposed = [](const cv::Mat& inside, double level, int seed) {
            cv::Mat pixels = noise({inside.cols, inside.rows}, seed) / 128 + cv::Scalar::all(8);
            cv::add(pixels, cv::Scalar::all(level), pixels, inside);
            return pixels;
        };
        const Folder dark;
        for (int i = 0; i < 6; ++i) {
            const cv::Mat inside = drawCells({96, 64}, i + 400).numbers > 0;
            dark.put(fill("images/%1.png", i), exposed(inside, 200, i));
            dark.put(fill("masks/%1.png", i), encode(inside, ".png"));
        }
        const Outcome trained = runInProcess(training(dark.path(), "dark", "--task segment --preset quick"));
        VERIFY_SUCCEEDED(trained);
        const QString model = trained.json["model"].toString();
        const cv::Mat inside = drawCells({96, 64}, 500).numbers > 0;
        QCOMPARE_GT(iouOfInsides(maskFor(model, exposed(inside, 28, 9)) > 0, inside), 0.8);
        QCOMPARE(cv::countNonZero(maskFor(model, exposed(inside, 0, 9))), 0);
    }

    void deepChannelsAreLearntFromAndMeasuredInMicrometres() {
        const Folder folder;
        const Folder masks;
        const auto put = [](const Folder& place, int seed) {
            const DrawnCells drawn = drawCells({96, 64}, seed);
            QList<TiffContent> pages(5);
            for (int channel = 0; TiffContent& page : pages) { // only the last shows the cells
                cv::extractChannel(noise({96, 64}, 10 * seed + channel++), page.pixels, 0);
                page.pixels.convertTo(page.pixels, CV_16U, 4, 500);
            }
            pages.last().pixels.setTo(3000, drawn.numbers > 0);
            pages.first().description = omeOf(
                {{R"(DimensionOrder="XYCZT" SizeX="96" SizeY="64" SizeC="5" SizeZ="1" SizeT="1" Type="uint16" PhysicalSizeX="0.5")",
                  ""}});
            putTiff(place, fill("%1.ome.tif", seed), pages);
            return cv::Mat(drawn.numbers > 0);
        };
        for (int i = 0; i < 10; ++i) {
            masks.put(fill("%1.ome.png", i), encode(put(folder, i), ".png"));
        }
        const Outcome trained =
            runInProcess({"train", folder.path(), "--masks", masks.path(), "--weights", "none", "--epochs",
                          "25", "--device", "cpu", "--out", m_out.filePath("deep")});
        VERIFY_SUCCEEDED(trained);
        QCOMPARE_GT(trained.json["metrics"]["miou"].toDouble(), 0.85);
        const Folder asked;
        const int area = cv::countNonZero(put(asked, 77));
        const QStringList command{
            "predict",  trained.json["model"].toString(), asked.path(), "--csv", m_out.filePath("areas.csv"),
            "--counts", m_out.filePath("images.csv")};
        VERIFY_SUCCEEDED(runInProcess(command));
        const Outcome again = runInProcess(
            command + QStringList{"--annotated", m_out.filePath("drawn")}); // it may replace its own tables
        VERIFY_SUCCEEDED(again);
        const double found = again.json["predictions"][0]["areas"]["foreground"].toDouble();
        QCOMPARE_LT(std::abs(found / area - 1), 0.1);
        const QList<CsvRow> rows = parseCsv(readTableText(m_out.filePath("areas.csv")), ',');
        const auto cell = [&](const char* header) {
            return rows.last().cells.value(rows.first().cells.indexOf(header));
        };
        QCOMPARE(cell("class") + cell("unit"), "foregroundµm");
        QCOMPARE(cell("area").toDouble(), found / 4);
        QCOMPARE(cell("intensity_max_5").toDouble(), 3000);
        VERIFY_SUCCEEDED(runInProcess(
            {"export", trained.json["model"].toString(), "--onnx", m_out.filePath("deep.onnx")}));
        const QString whole = m_out.filePath("whole.onnx");
        VERIFY_COMMAND_REFUSED(
            runInProcess({"export", trained.json["model"].toString(), "--onnx", whole, "--whole"}),
            Unsupported, "8-bit RGB");
        QVERIFY(!QFile::exists(whole));
    }

    void runsResumeAndWorkersDevicesFoldsAndTheRateFinderWork() {
        const Folder few;
        putCells(few, 12, 12);
        const QString flags = "--task instances --size 96 --height 64 --epochs 2";
        const Outcome whole = run(training(few.path(), "whole", flags));
        VERIFY_SUCCEEDED(whole);
        QProcess process;
        start(process, training(few.path(), "killed", flags + " --checkpoint-seconds 0"));
        while (readLog(m_out.filePath("killed")).steps.size() < 4 && !process.waitForFinished(5)) {
        }
        process.kill();
        process.waitForFinished();
        QVERIFY(!QFile::exists(m_out.filePath("killed/model.safetensors")));
        const Outcome resumed = run({"train", "--resume", m_out.filePath("killed")});
        VERIFY_SUCCEEDED(resumed);
        QCOMPARE(readFile(resumed.json["model"].toString(), 1 << 28),
                 readFile(whole.json["model"].toString(), 1 << 28));

        const Outcome shared = run(training(few.path(), "workers", flags + " --workers 2"));
        VERIFY_SUCCEEDED(shared);
        QCOMPARE_LT(std::abs(shared.json["metrics"]["valid_loss"].toDouble() /
                                 whole.json["metrics"]["valid_loss"].toDouble() -
                             1),
                    0.3);
        const QStringList usual = QStringList{few.path(), "--weights", m_model} + flags.split(u' ');
        useDouble("");
        const Outcome elsewhere = run(QStringList{"train"} + usual +
                                      QStringList{"--device", "plugin", "--out", m_out.filePath("double")});
        VERIFY_SUCCEEDED(elsewhere);
        QCOMPARE(elsewhere.json["device"].toString(), "plugin");
        const Outcome folds =
            runInProcess(QStringList{"cross-validate"} + usual +
                         QStringList{"--preset", "quick", "--folds", "2", "--device", "cpu"});
        QCOMPARE(folds.json["measure"], "match50");
        VERIFY_SUCCEEDED(
            runInProcess(QStringList{"lr-find"} + usual + QStringList{"--device", "cpu", "--steps", "20"}));
    }

    void anomaliesGetMasksAndAreScoredAgainstTheirs() {
        const Folder parts;
        putPlates(parts);
        const Outcome trained = runInProcess({"train", parts.path(), "--weights", "none", "--size", "256",
                                              "--auto-groups", "off", "--out", m_out.filePath("parts")});
        VERIFY_SUCCEEDED(trained);
        QCOMPARE_GT(trained.json["metrics"]["pixel_roc_auc"].toDouble(), 0.95);
        const cv::Mat mask = maskFor(trained.json["model"].toString(), plateWith(60, {80, 70, 32, 32}));
        QVERIFY(cv::hasNonZero(mask({80, 70, 32, 32}) == 255));
        QCOMPARE_LT(cv::countNonZero(mask), 4 * 32 * 32);
    }

    void masksAreExportedAndNeverWrittenOverOthers() {
        const QStringList command{"export-labels", m_data.path(), "--masks", m_out.filePath("exported")};
        VERIFY_SUCCEEDED(runInProcess(command));
        QCOMPARE(iouOfInsides(readMaskFile(m_out.filePath("exported/images/4.png")).values > 0,
                              drawCells({96, 64}, 5).numbers > 0),
                 1);
        VERIFY_COMMAND_REFUSED(runInProcess(command), WouldOverwrite, "exported");
        VERIFY_COMMAND_REFUSED(runInProcess({"predict", m_model, m_data.filePath("images"), "--masks",
                                             m_data.filePath("masks")}),
                               WouldOverwrite, "masks");
    }

    void anOutlineNeedsAPlaceOnItsImage() {
        const QStringList command{"outline", m_data.filePath("images/0.png"), "--out",
                                  m_out.filePath("outline.png")};
        VERIFY_COMMAND_REFUSED(runInProcess(command), Missing, "--point");
        VERIFY_COMMAND_REFUSED(runInProcess(command + QStringList{"--point", "200,5"}), Mismatch, "0.png",
                               "96 x 64");
        QVERIFY(
            runInProcess(command + QStringList{"--box", "1,2,3"}).output.contains("LEFT,TOP,WIDTH,HEIGHT"));
    }
};

PUPIL_SUITE(SegmentTest);

} // namespace

#include "segment_test.moc"
