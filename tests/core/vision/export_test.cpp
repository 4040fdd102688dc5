#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/output/output_kind.h"
#include "core/report/report.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_folder.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/vision/explainer.h"
#include "core/vision/export/model_export.h"
#include "core/vision/export/onnx_check.h"
#include "core/vision/predictions.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QDirIterator>

#include <opencv2/dnn.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

const QStringList hostile{"<b>x</b>", "=1+1", "../x", "CON"};

class ExportTest : public QObject {
    Q_OBJECT
    Folder m_images;
    Folder m_out;
    Dataset m_dataset;
    QString m_model;
    Job m_job;

    [[nodiscard]] Classifier model() const { return Classifier::open(m_model); }

private Q_SLOTS:
    void initTestCase() {
        m_images.putColoured("a/", 10, {180, 0, 0});
        m_images.putColoured("b/", 10, {0, 180, 0});
        m_images.putColoured("c/", 10, {0, 0, 180});
        m_images.putColoured("d/", 10, {180, 180, 0});
        m_dataset = m_images.dataset();
        for (int i = 0; i < hostile.size(); ++i) {
            m_dataset.classes[i].name = hostile[i];
        }
        const Settings settings = quickConfig({{"epochs", 8}, {"size", 64}});
        m_model = trainModel(imageData(m_dataset), settings, m_out.filePath("run"), m_job,
                             [](const Event& /*event*/) {})
                      .modelPath;
    }

    void openCvGetsPupilsProbabilitiesFromAFixedBatch() {
        const Classifier scaled = model().adjusted(3, {});
        const QString path = m_out.filePath("m.onnx");
        QCOMPARE_LE(exportOnnx(scaled, path, 2, m_job), 1e-4);
        const std::vector images{scene(1, {64, 64}), scene(2, {64, 64})};
        cv::dnn::Net net = cv::dnn::readNetFromONNX(path.toStdString());
        net.setInput(cv::dnn::blobFromImages(images, 1.0 / 255));
        const cv::Mat theirs = net.forward();
        for (int i = 0; i < 2; ++i) {
            const QList<double> ours =
                scaled.predict({m_out.put("s.png", images[i])}, m_job).answers[0].probabilities;
            for (int label = 0; label < ours.size(); ++label) {
                QCOMPARE_LE(std::abs(theirs.at<float>(i, label) - ours[label]), 1e-4);
            }
        }
        QVERIFY(readFile(path, 1 << 30).contains(R"(["<b>x</b>","=1+1","../x","CON"])"));
    }

    void anInt8FileIsSmallAndScoredOnTheValidationImages() {
        const QString path = m_out.filePath("small.onnx");
        const QJsonValue cost =
            model().exportTo({.path = path, .hasInt8Weights = true}, m_job).json.value("int8");
        QCOMPARE_LT(QFileInfo(path).size(), QFileInfo(m_model).size() * 0.3);
        QCOMPARE(cost["images"].toInt(), m_dataset.count(Split::Valid));
        QCOMPARE(cost["before"].toDouble(), evaluate(m_model, m_dataset, Split::Valid).accuracy());
        const QStringList image{m_out.put("s.png", scene(1, {64, 64}))};
        const auto chanceFrom = [&](const Classifier& own) {
            return own.adjusted(20, {}).predict(image, m_job).answers[0].probabilities[0];
        };
        const double gap = std::abs(chanceFrom(model().withInt8Weights()) - chanceFrom(model()));
        QVERIFY(gap > 0 && gap < 0.02);
        const Classifier stranger(readFile(m_model, 1 << 30));
        VERIFY_REFUSED(stranger.exportTo({.path = path, .hasInt8Weights = true}, m_job), Missing,
                       "validation images");
    }

    void aPageReplacesNothing() {
        const ExportRequest request{.format = ExportRequest::Format::Web, .path = m_out.filePath("page")};
        std::ignore = model().exportTo(request, m_job);
        QCOMPARE(QDir(request.path).entryList(QDir::Files), QStringList({"index.html", "model.js"}));
        QVERIFY(!readFile(request.path + "/index.html", 1 << 20).contains("<b>x"));
        VERIFY_REFUSED(model().exportTo(request, m_job), WouldOverwrite, request.path);
    }

    void theChecksCatchAWrongGraph() {
        const OnnxShapes shapes{.outputs = 4};
        const QByteArray other = onnxBytes(model().adjusted(1.2, {}).graph(onnxInput), shapes, {});
        VERIFY_REFUSED(checkOnnx(other, model(), m_job), Failure, "safetensors");
        QVERIFY_THROWS_EXCEPTION(std::exception,
                                 std::ignore = onnxBytes(model().graph(onnxInput), {.outputs = 5}, {}));
    }

    void aModelThatMagnifiesRoundingPassesTheCheck() {
        const Settings settings = quickConfig(
            {{"model", "efficientnet-b0"}, {"head", "plain"}, {"size", 48}, {"epochs", 3}, {"seed", 5}});
        const Classifier narrow =
            Classifier::open(trainModel(imageData(m_dataset), settings, m_out.filePath("narrow"), m_job,
                                        [](const Event& /*event*/) {})
                                 .modelPath);
        for (const double temperature : {1.0, 10.0}) {
            const Classifier scaled = narrow.adjusted(temperature, {});
            const QByteArray bytes = onnxBytes(scaled.graph(onnxInput), {.outputs = 4}, {});
            QVERIFY_THROWS_NO_EXCEPTION(std::ignore = checkOnnx(bytes, scaled, m_job));
        }
    }

    void exportsAreToldApartAndNameNoFile() {
        const QString weights = m_out.filePath("w.safetensors");
        const QString onnx = m_out.filePath("any.onnx");
        exportWeights(model(), weights);
        exportOnnx(model(), onnx, {}, m_job);
        QVERIFY(isOutput(m_model, OutputKind::ModelFile) && !isOutput(m_model, OutputKind::Weights));
        QVERIFY(isOutput(weights, OutputKind::Weights) && !isOutput(weights, OutputKind::ModelFile));
        QVERIFY(isOutput(onnx, OutputKind::Onnx) && !isOutput(onnx, OutputKind::ModelFile));
        for (const QString& file : {weights, onnx}) {
            const QByteArray bytes = readFile(file, 1 << 30);
            for (const QString& secret : {QString("1.png"), m_images.path(), m_out.path()}) {
                QVERIFY2(!bytes.contains(secret.toUtf8()), qPrintable(secret));
            }
        }
    }

    void aReportHoldsNoPathAndNamesOnlyIfAsked() {
        const Folder home;
        for (int seed = 0; const char* patient : {"Smith", "Jones", "Baker", "Clark"}) {
            for (const char* name : {"ill/%1_1", "ill/%1_2", "well/%1_1", "well/%1_2"}) {
                home.put("Ward7/" + fill(name, patient) + ".png", scene(++seed));
            }
        }
        home.put("Ward7/ill/Young.png", "damaged");
        const Settings settings = quickConfig(
            {{"weights", home.filePath("Evans.safetensors")}, {"model", model().card().backbone}});
        copyFile(m_model, settings.training.weights);
        const QString root = home.filePath("Ward7");
        const Dataset dataset =
            makeDataset(scanFolder(root, m_job), {.groupPattern = R"(([A-Z]\w+)_)"}, m_job);
        const QString run = newRunPath(root, home.path());
        std::ignore = trainModel(imageData(dataset), settings, run, m_job, [](const Event& /*event*/) {});
        const auto reportOn = [&](const QString& path, FileNames names) {
            writeRunReport(home.filePath("r.html"), path, m_job, names);
            return QString::fromUtf8(readFile(home.filePath("r.html"), 1 << 30))
                .remove(QRegularExpression("base64,[^\"]*"));
        };

        const QString hidden = reportOn(run, FileNames::Hidden);
        const QString shown = reportOn(run, FileNames::Shown);
        for (const char* name : {"Smith|Jones|Baker|Clark", "Young", "Evans", "Ward7", R"(\.png)"}) {
            QVERIFY2(!hidden.contains(QRegularExpression(name)), name);
            QVERIFY2(shown.contains(QRegularExpression(name)), name);
        }
        QVERIFY(hidden.contains("cannot be read: 1"));
        QVERIFY(hidden.contains("<td>Group 1</td>"));
        QCOMPARE(hidden.count("<img"), dataset.count(Split::Valid));
        QVERIFY(!(hidden + shown).contains(home.path()));

        RunRecord record = readRecord(run);
        record.outcome.reset();
        record.failure = Error("It is gone.", {}).about(root + "/ill/Smith_1.png").message();
        RunFolder(run, {}).keep(record);
        renameRun(run, "From " + root);
        VERIFY_CONTAINS(reportOn(run, FileNames::Hidden), ">It is gone.<");
        VERIFY_CONTAINS(reportOn(run, FileNames::Shown), ">Smith_1.png: It is gone.<");
        QVERIFY(!reportOn(run, FileNames::Shown).contains(home.path()));
    }

    void classNamesStayTextInTheReport() {
        renameRun(runOf(m_model), "</title><script>");
        writeRunReport(m_out.filePath("r.html"), runOf(m_model), m_job);
        const QString html = QString::fromUtf8(readFile(m_out.filePath("r.html"), 1 << 30));
        QVERIFY(!html.contains("<b>") && !html.contains("<script") && !html.contains("href") &&
                !html.contains("://"));
        for (const char* cell : {"<td>&lt;b&gt;x&lt;/b&gt;</td>", "<td>=1+1</td>", "<td>../x</td>",
                                 "<td>CON</td>", "Accuracy 100.0%"}) {
            QVERIFY2(html.contains(cell), cell);
        }
        QCOMPARE(html.count("src=\"data:image/jpeg;base64,/9j/"), 8);
        QCOMPARE(html.count("src="), 8);
        QCOMPARE(html.count("<svg"), 6);
    }

    void classNamesStayTextInTablesAndFolders() {
        m_images.put("broken.jpg", "text");
        const Predictions predictions = model().predict({m_images.path()}, m_job);
        QCOMPARE(exportPredictions(predictions, model().card(), m_out.filePath("p.csv"), m_job), 41);
        const QList<CsvRow> rows = parseCsv(readTableText(m_out.filePath("p.csv")), ',');
        QCOMPARE(rows[0].cells.mid(5), QStringList({"p(<b>x</b>)", "p(=1+1)", "p(../x)", "p(CON)"}));
        QCOMPARE(QStringList({rows[1].cells[1], rows[11].cells[1], rows[21].cells[1], rows[31].cells[1]}),
                 QStringList({"<b>x</b>", "'=1+1", "../x", "CON"}));
        VERIFY_CONTAINS(rows.last().cells[4], "not a JPEG");

        const Folder parent;
        const auto sort = [&](const QString& target) {
            return sortPredictions(predictions, model().card(), {m_images.path()}, target, m_job);
        };
        QCOMPARE(sort(parent.filePath("sorted")), 40);
        QCOMPARE(QDir(parent.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList{"sorted"});
        for (const auto& [folder, source] :
             {std::pair("_b_x__b_", "a"), {"=1+1", "b"}, {"_._x", "c"}, {"_CON", "d"}}) {
            QCOMPARE(readFile(parent.filePath(fill("sorted/%1/7.png", folder)), 1 << 20),
                     readFile(m_images.filePath(fill("%1/7.png", source)), 1 << 20));
        }
        VERIFY_REFUSED(sort(m_images.filePath("sorted")), WouldOverwrite, m_images.filePath("sorted"));
    }

    void aTemperatureIsSavedAndSoftensTheAnswer() {
        model().adjusted(2, {}).save(m_out.filePath("t.safetensors"));
        const auto odds = [&](const Classifier& classifier) {
            const QList<double> chances =
                classifier.predict({m_images.filePath("a/1.png")}, m_job).answers[0].probabilities;
            return std::log(chances[0] / chances[1]);
        };
        QCOMPARE_LT(std::abs(odds(Classifier::open(m_out.filePath("t.safetensors"))) * 2 / odds(model()) - 1),
                    1e-5);
        VERIFY_REFUSED(model().adjusted(0, {}), Invalid, "temperature", "0");
        VERIFY_REFUSED(model().adjusted({}, 0.5), Unsupported, "threshold");
    }

    void theProbeFollowsCropsAndCovers() {
        const Folder fresh;
        fresh.putColoured("red", 1, {180, 0, 0});
        fresh.putColoured("blue", 1, {0, 0, 180});
        cv::Mat halves;
        cv::hconcat(decodeImage(fresh.filePath("red1.png")).pixels,
                    decodeImage(fresh.filePath("blue1.png")).pixels, halves);
        const QString file = fresh.put("halves.png", halves);
        const Explainer probe(model(), file);
        QCOMPARE(probe.ask({}).prediction.probabilities,
                 model().predict({file}, m_job).answers[0].probabilities);
        const Reply left = probe.ask({.crop = {0, 0, 0.5, 1}});
        QCOMPARE(left.prediction.best(), 0);
        QVERIFY(!left.prediction.unfamiliar && probe.ask({}).prediction.unfamiliar);
        QCOMPARE(probe.ask({.crop = {0.5, 0, 0.5, 1}, .looks = Looks::Augmented}).prediction.best(), 2);
        QCOMPARE_GT(probe.ask({.covers = {{0, 0, 0.5, 1}}}).prediction.probabilities[2],
                    probe.ask({.covers = {{0.5, 0, 0.5, 1}}}).prediction.probabilities[2]);

        for (const Likeness& near :
             nearestInTraining(left.vector, model().infer(m_dataset, {}, m_job), m_dataset, 8)) {
            QVERIFY(m_dataset.items[near.item].path.startsWith("a/") &&
                    m_dataset.items[near.item].split == Split::Train);
        }
    }

    void augmentedViewsFlipOnlyAsTrainingDid() {
        const Image image{.pixels = gradient({80, 80}), .fullSize = {80, 80}};
        const auto mirrored = [&](const char* preset) {
            const ModelCard card{.framing = {.size = 32},
                                 .augmentation = valueOf(augmentationPresets, preset, {})};
            return std::ranges::count_if(
                viewsOf(image, card, Looks::Augmented).images, [](const cv::Mat& view) {
                    return view.at<cv::Vec3b>(16, 4)[0] > view.at<cv::Vec3b>(16, 28)[0];
                });
        };
        QCOMPARE(mirrored("photos"), 2);
        QCOMPARE(mirrored("digits"), 0);
    }
};

PUPIL_SUITE(ExportTest);

} // namespace

#include "export_test.moc"
