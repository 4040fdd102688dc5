#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/nn/architecture.h"
#include "core/vision/classifier.h"
#include "tests/support/processes.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

/// Deep pixels, tiles, anomalies, decisions and folds, from the command line.
class EvidenceTest : public QObject {
    Q_OBJECT
    Folder m_out;
    int m_runs = 0;
    QString m_model;
    QString m_withoutWeights;

    /// With the default settings, unless the flags say otherwise.
    Outcome train(const Folder& data, const QStringList& flags = {}) {
        const Outcome outcome =
            run(QStringList{"train", data.path(), "--out", m_out.filePath(toText(++m_runs))} + flags);
        m_model = outcome.json["model"].toString();
        return outcome;
    }
    static double accuracyOf(const Outcome& outcome) {
        return outcome.json["metrics"]["accuracy"].toDouble(-1);
    }
    [[nodiscard]] QJsonValue answerFor(const QString& file) const {
        return run({"predict", m_model, file}).json["predictions"][0];
    }
    [[nodiscard]] double exportDifference() const {
        return run({"export", m_model, "--onnx", m_out.filePath("m.onnx")})
            .json["max_difference"]
            .toDouble(1);
    }

private Q_SLOTS:
    void initTestCase() {
        m_withoutWeights = errorOf([] {
            Job job;
            std::ignore = fetchWeights(backboneNamed("resnet18").weights, job);
        });
    }
    void init() {
        if (!m_withoutWeights.isEmpty()) {
            QSKIP(qPrintable("The pretrained weights cannot be had. " + m_withoutWeights));
        }
    }

    void sixteenBitMeansAreLearntWithDefaultSettings() {
        const Folder data;
        putDimAndBright(data, 20);
        const Outcome trained = train(data);
        QCOMPARE(accuracyOf(trained), 1);
        VERIFY_CONTAINS(trained.errors, "Brightness alone");
        // On its own, an image would get a range of its own, and both would look alike.
        for (const auto& [mean, label] : {std::pair(300, "dim"), std::pair(600, "bright")}) {
            QCOMPARE(
                answerFor(putStack(m_out, "new.tif", {readings({32, 32}, CV_16U, mean, 20, 99)}))["label"],
                label);
        }
        QCOMPARE(run({"report", QFileInfo(m_model).path(), "--out", m_out.filePath("r.html")}).status, 0);
        const QByteArray report = readFile(m_out.filePath("r.html"), 1 << 24);
        VERIFY_CONTAINS(report, "The data were 40 images in 2 classes (bright, n = 20; dim, n = 20).");
        VERIFY_CONTAINS(
            report, "one range for all images (" +
                        run({"scan", data.path()}).json["pixels"]["range"].toString().replace(":", " to "));
        VERIFY_CONTAINS(report, "Brightness alone");
    }

    void theFifthPageIsLearntUnlessOthersArePicked() {
        const Folder data;
        for (int i = 0; i < 60; ++i) {
            std::vector<cv::Mat> pages(5);
            std::ranges::generate(
                pages, [seed = 5 * i]() mutable { return readings({32, 32}, CV_16U, 900, 50, seed++); });
            pages[4]({i % 20, i / 3, 10, 10}) += 800 * (i % 2);
            putStack(data, fill("%1/%2.tif", i % 2 == 0 ? "empty" : "cell", i), pages);
        }
        const Outcome blind = train(data, {"--preset", "quick", "--channels", "1"});
        VERIFY_CONTAINS(blind.errors, "Of 5 pages, these are not used: 2 to 5.");
        QCOMPARE_LT(accuracyOf(blind), 0.85);
        VERIFY_CONTAINS(answerFor(data.filePath("cell/1.tif"))["note"].toString(), "not used: 2 to 5");
        QCOMPARE(accuracyOf(train(data, {"--epochs", "1", "--size", "32"})), 1);
        QCOMPARE(answerFor(data.filePath("cell/1.tif"))["label"], "cell");
        QCOMPARE_LT(exportDifference(), 1e-3);
        QCOMPARE(run({"explain", m_model, data.filePath("cell/1.tif"), "--out", m_out.filePath("pages.png")})
                     .status,
                 0);
    }

    void aDifferenceOfTwoChannelsIsFoundInTheTrainingImagesAlone() {
        const auto trainOn = [&](int markedInTraining) {
            const Folder data;
            for (int i = 0; i < 48; ++i) {
                const bool trains = i < 24;
                std::vector<cv::Mat> pages(4);
                std::ranges::generate(pages, [seed = 4 * i]() mutable {
                    return readings({32, 32}, CV_16U, 5000, 800, seed++);
                });
                pages[3] = pages[0] + readings({32, 32}, CV_16U, 100, 15, 999 + i);
                pages[3]({i % 20, i / 3, 10, 10}) += 150 * (i % 2) * (trains ? markedInTraining : 1);
                putStack(data, fill("%1/%2/%3.tif", QString(trains ? "train" : "valid"), i % 2, i), pages);
            }
            return accuracyOf(train(data, {"--preset", "quick", "--size", "32"}));
        };
        QCOMPARE_GT(trainOn(1), 0.9);
        QCOMPARE_LT(exportDifference(), 1e-3);
        std::ignore = trainOn(0);
        QVERIFY(Classifier::open(m_model).card().framing.exposure.contrasts.isEmpty());
    }

    void tilesFindASmallMarkAndSayWhere() {
        const cv::Size size(400, 300);
        const Folder data;
        putPlates(data, size, 20, 20);
        QCOMPARE(accuracyOf(train(data, {"--tile", "96"})), 1);
        const Folder fresh;
        putPlates(fresh, size, 4, 4, 100);
        QCOMPARE(accuracyOf(run({"evaluate", m_model, fresh.path()})), 1);
        for (int seed = 104; seed < 108; ++seed) {
            const QJsonValue tile = answerFor(fresh.filePath(fill("marked/%1.png", seed)))["tile"];
            QVERIFY(!(cv::Rect(tile[0].toInt(), tile[1].toInt(), tile[2].toInt(), tile[3].toInt()) &
                      cv::Rect(markOf(size, seed), cv::Size(8, 8)))
                         .empty());
        }
        for (const cv::Point edge : {cv::Point(0, 150), cv::Point(200, 0), cv::Point(392, 150),
                                     cv::Point(200, 292), cv::Point(392, 292)}) {
            QCOMPARE(answerFor(fresh.put("edge.png", plate(size, 200, edge)))["label"], "marked");
        }
        QCOMPARE_LT(exportDifference(), 1e-4);
        VERIFY_COMMAND_REFUSED(run({"lr-find", data.path(), "--tile", "96"}), Unsupported, "learning rate");
        VERIFY_COMMAND_REFUSED(run({"predict", m_model, fresh.path(), "--tta"}), Unsupported, "augmentation");
        const QString tiled = m_model;
        VERIFY_COMMAND_REFUSED(train(data, {"--continue", tiled}), Unsupported, tiled);
    }

    void aRegionHidesTheRestAndMakesTheInputOblong() {
        const Folder data;
        const auto image = [](int seed, bool isInside, bool isOutside) {
            cv::Mat pixels = plate({240, 160}, seed);
            pixels({30 + seed, 70, 24, 24}) += cv::Scalar(isInside ? 110 : 0);
            pixels({0, 0, 240, 50}) += cv::Scalar(isOutside ? 110 : 0);
            return pixels;
        };
        for (int i = 0; i < 30; ++i) {
            data.put(fill("%1/%2.png", i % 2 == 0 ? "good" : "bad", i), image(i, i % 2 == 1, i % 2 == 1));
        }
        QCOMPARE(accuracyOf(train(data, {"--region", "20,60,200,50", "--epochs", "1"})), 1);
        const QJsonObject config = readJson(QFileInfo(m_model).path() + "/config.json", 1 << 20);
        QCOMPARE(config["size"].toInt(), 448);
        QCOMPARE(config["height"].toInt(), 128);
        QCOMPARE(answerFor(m_out.put("a.png", image(7, false, true)))["probabilities"],
                 answerFor(m_out.put("b.png", image(7, false, false)))["probabilities"]);
        QCOMPARE_LT(exportDifference(), 1e-4);
        VERIFY_COMMAND_REFUSED(train(data, {"--region", "100,60,200,50"}), Mismatch, ".png", "100,60,200,50",
                               "240 x 160");
    }

    void anomaliesAreFoundFromUnlabelledGoodPartsAlone() {
        const cv::Size size(96, 96);
        const Folder data;
        for (int i = 0; i < 40; ++i) {
            data.put(toText(i) + ".png", plate(size, i));
        }
        QCOMPARE(train(data, {"--task", "anomaly"}).json["diagnosis"], QJsonArray());
        QCOMPARE(
            run({"evaluate", m_model, data.path(), "--only", "valid"}).json["per_class"]["normal"]["support"],
            8);
        const Folder fresh;
        putPlates(fresh, size, 40, 10, 100);
        const QJsonValue result = run({"evaluate", m_model, fresh.path()}).json;
        QCOMPARE(result["per_class"]["anomaly"]["roc_auc"], 1);
        QCOMPARE(result["per_class"]["anomaly"]["recall"], 1);
        QCOMPARE_GE(result["per_class"]["normal"]["recall"].toDouble(), 0.8);
        QCOMPARE_LT(exportDifference(), 1e-3);

        const QString file = m_out.put("flaw.png", plate(size, 7, cv::Point(70, 20)));
        QCOMPARE(run({"explain", m_model, file, "--out", m_out.filePath("heat.png")}).json["label"],
                 "anomaly");
        const cv::Mat heat = decodeImage(m_out.filePath("heat.png")).pixels;
        const auto redness = [&](cv::Point corner) {
            const cv::Scalar colour = cv::mean(heat({corner, cv::Size(16, 16)}));
            return colour[0] - colour[2];
        };
        QCOMPARE_GT(redness({66, 16}), 60);
        QCOMPARE_LT(redness({10, 66}), 5);
    }

    void aDecisionIsSavedAndFollowed() {
        const Folder data;
        for (int i = 0; i < 300; ++i) { // the classes overlap
            data.put(fill("%1/%2.png", i % 2 == 0 ? "good" : "=bad", i),
                     encode(readings({16, 16}, CV_8U, 128, 10 + i % 13 + 7 * (i % 2), i), ".png"));
        }
        train(data, {"--preset", "quick", "--valid-pct", "0.5"});
        const QString decided = m_out.filePath("decided.safetensors");
        const QJsonValue decision = run({"decide", m_model, data.path(), "--watch", "=bad", "--miss-at-most",
                                         "0.1", "--unsure-below", "0.7", "--out", decided})
                                        .json;
        QCOMPARE(decision["watched_pictures"], 75);
        QCOMPARE(decision["missed"], 2);
        QCOMPARE(decision["meets_goal"], true);
        QCOMPARE(run({"evaluate", decided, data.path(), "--only", "valid"}).json["decision"]["false_alarms"],
                 decision["false_alarms"]);
        int unsure = 0;
        for (const QJsonValue answer :
             run({"predict", decided, data.path(), "--folders", m_out.filePath("sorted")})
                 .json["predictions"]
                 .toArray()) {
            const double bad = answer["probabilities"]["=bad"].toDouble();
            const bool alarm = bad >= decision["threshold"].toDouble();
            const char* sure = alarm ? "=bad" : "good";
            QCOMPARE(answer["alarm"], alarm);
            QCOMPARE(answer["label"], (alarm ? bad : 1 - bad) < 0.7 ? "unsure" : sure);
            unsure += answer["unsure"].toBool() ? 1 : 0;
        }
        QCOMPARE_GT(unsure, 10);
        QCOMPARE(QDir(m_out.filePath("sorted/unsure")).entryList(QDir::Files).size(), unsure);
        VERIFY_COMMAND_REFUSED(run({"predict", decided, data.path(), "--temperature", "2"}), Mismatch,
                               "temperature");
        VERIFY_COMMAND_REFUSED(run({"decide", m_model, data.path(), "--miss-at-most", "0.1"}), Ambiguous,
                               "--watch", "=bad");
    }

    /// The copies are shifted, so that only their names can keep them together.
    void groupedFoldsReportChanceWhereUngroupedOnesAreFooled() {
        const Folder data;
        for (int group = 0; group < 60; ++group) {
            for (int i = 0; i < 9; ++i) {
                data.put(fill("%1/plate%2_%3.png", group % 2, group, i),
                         scene(group, {56, 56})({i % 3 * 3, i / 3 * 3, 48, 48}).clone());
            }
        }
        const QStringList command{"cross-validate", data.path(), "--preset", "quick", "--folds", "4"};

        const QJsonValue grouped = run(command + QStringList{"--report", m_out.filePath("folds.html")}).json;
        QCOMPARE_LT(std::abs(grouped["mean"].toDouble() - 0.5), 0.13); // twice the deviation of 60 coins
        const QJsonValue torn = run(command + QStringList{"--auto-groups", "off"}).json;
        QCOMPARE_GT(torn["mean"].toDouble(), 0.63);
        QCOMPARE_GT(torn["deviation"].toDouble(), 0);
        QCOMPARE(grouped["baseline"], 0.5);
        QCOMPARE(grouped["groups"].toArray().size(), 60);
        QCOMPARE(grouped["groups"][0]["pictures"], 9);
        VERIFY_CONTAINS(readFile(m_out.filePath("folds.html"), 1 << 20),
                        "stratified 4-fold cross-validation");
        VERIFY_CONTAINS(grouped["methods"].toString(), "each of 60 groups were kept together");
    }
};

PUPIL_SUITE(EvidenceTest);

} // namespace

#include "evidence_test.moc"
