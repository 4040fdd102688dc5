#include "core/base/files.h"
#include "core/base/random.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/snapshot.h"
#include "core/task/table_task.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

const QStringList tiny{"--weights",    "none", "--size",   "32",  "--epochs",    "2",
                       "--batch-size", "8",    "--device", "cpu", "--precision", "fp32"};

/// Images whose classes, 0 and 1, have nothing to do with them.
void putNoise(const Folder& folder, const QString& place, int count, const QString& prefix = {},
              int first = 0) {
    for (int i = first; i < first + count; ++i) {
        folder.put(fill("%1%2/%3%4.png", place, i % 2, prefix, i), scene(i, {64, 64}));
    }
}

QByteArray noiseTable(int rows, quint32 seed) {
    Random random{seed};
    QString text = "a,b,c,d,y\n";
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < 4; ++column) {
            text += toText(random.below(1000)) + u',';
        }
        text += row % 2 == 0 ? "no\n" : "yes\n";
    }
    return text.toUtf8();
}

QSet<ContentHash> contentsOf(const Dataset& dataset, Split split) {
    QSet<ContentHash> contents;
    for (const Item& item : dataset.items) {
        if (item.split == split) {
            contents << item.hash;
        }
    }
    return contents;
}

class FairScoresTest : public QObject {
    Q_OBJECT

    Job m_job;

private Q_SLOTS:
    void twentyTablesOfNoiseScoreChance() {
        const Folder folder;
        constexpr int tables = 20;
        double mean = 0;
        double bestOnValidation = 0;
        for (quint32 seed = 0; seed < tables; ++seed) {
            const TablePointer data =
                makeTableData(readSheet(folder.put("noise.csv", noiseTable(100, seed)), m_job), {}, m_job);
            double best = 0;
            mean += trainModel(tableData(data), {.task = "table", .machine = {.device = "cpu", .threads = 1}},
                               folder.filePath(toText(seed)), m_job,
                               [&](const Event& event) {
                                   const auto* epoch = std::get_if<EpochEvent>(&event);
                                   best = std::max(best, epoch != nullptr ? epoch->valid.score : 0);
                               })
                        .outcome.metrics.score /
                    tables;
            bestOnValidation += best / tables;
        }
        qInfo() << "Reported:" << mean << "With the epoch chosen on the validation rows:" << bestOnValidation;
        QCOMPARE_LT(std::abs(mean - 0.5), 0.05); // twice the standard error of 400 answers
        QCOMPARE_GT(bestOnValidation, 0.57);
    }

    void theValidationLabelsHaveNoSayInTheModel() {
        const Folder folder;
        putNoise(folder, "", 40);
        Dataset dataset = folder.dataset();
        const Settings settings = quickConfig({{"epochs", 4}});
        const auto weightsAfter = [&](const QString& name) {
            const TrainingResult result =
                trainModel(imageData(dataset), settings, folder.filePath(name), m_job, [](const Event&) {});
            return dynamic_cast<const Classifier&>(*result.model).weightBytes({});
        };
        const QByteArray before = weightsAfter("before");
        for (Item& item : dataset.items) {
            item.labels = item.split == Split::Valid ? QList{1 - item.labels.first()} : item.labels;
        }
        QVERIFY(weightsAfter("after") == before);
    }

    void whatAModelHasLearntIsKnownByContent() {
        const Folder folder;
        putNoise(folder, "data/", 40);
        const Outcome trained =
            run(QStringList{"train", folder.filePath("data"), "--out", folder.filePath("run")} + tiny);
        const QString model = folder.filePath("run/model.safetensors");
        const QString copy = folder.filePath("copy.safetensors");
        QCOMPARE(run({"export", model, "--pupil", copy}).status, 0);
        putNoise(folder, "moved/", 40, "renamed");
        const auto verifyUnseen = [&](const QString& file, const QString& data) {
            const QJsonValue json = run({"evaluate", file, folder.filePath(data)}).json;
            QCOMPARE(json["headline"]["count"], 8);
            QCOMPARE(json["metrics"]["accuracy"], trained.json["metrics"]["accuracy"]);
            QCOMPARE(json["learnt"]["count"], 32);
        };
        verifyUnseen(model, "data");
        verifyUnseen(copy, "moved");

        const Dataset first = readSnapshot(folder.filePath("run"));
        for (const Item& item : first.items) {
            if (item.split == Split::Train) {
                cv::Mat larger;
                cv::resize(scene(QFileInfo(item.path).baseName().toInt(), {64, 64}), larger, {96, 96});
                folder.put("resaved/" + item.path + ".jpg", larger);
            }
        }
        VERIFY_COMMAND_REFUSED(run({"evaluate", model, folder.filePath("resaved")}), TooLittleData,
                               "--only train");

        QCOMPARE(run({"train", folder.filePath("moved"), "--continue", copy, "--epochs", "1", "--out",
                      folder.filePath("more")})
                     .status,
                 0);
        QCOMPARE(contentsOf(readSnapshot(folder.filePath("more")), Split::Valid),
                 contentsOf(first, Split::Valid));

        // A model that is trained on with other images still knows the first.
        putNoise(folder, "other/", 20, "", 100);
        QCOMPARE(run({"train", folder.filePath("other"), "--continue", model, "--epochs", "1", "--out",
                      folder.filePath("third")})
                     .status,
                 0);
        QCOMPARE(run({"evaluate", folder.filePath("third/model.safetensors"), folder.filePath("data")})
                     .json["learnt"]["count"],
                 32);

        QVERIFY(QDir(folder.filePath("run")).removeRecursively());
        QVERIFY(QDir(folder.filePath("more")).removeRecursively());
        verifyUnseen(copy, "data");
        VERIFY_CONTAINS(run({"evaluate", copy, folder.filePath("other")}).errors, "cannot tell whether");
    }

    void rowsThatAModelHasLearntDoNotCount() {
        const Folder folder;
        const QByteArray rows = noiseTable(100, 1);
        const Outcome trained =
            run({"train", folder.put("rows.csv", rows), "--target", "y", "--out", folder.filePath("run")});
        const auto evaluated = [&](const QString& table) {
            return run({"evaluate", folder.filePath("run/model.safetensors"), table}).json;
        };
        QCOMPARE(evaluated(folder.filePath("rows.csv"))["metrics"]["accuracy"],
                 trained.json["metrics"]["accuracy"]);
        const QByteArray more = noiseTable(30, 2);
        const QJsonValue grown = evaluated(folder.put("grown.csv", more + rows.mid(rows.indexOf('\n') + 1)));
        QCOMPARE(grown["headline"]["count"], 50);
        QCOMPARE(grown["learnt"]["count"], 80);
    }

    void theHeadlineFitsTheTask() {
        const Folder folder;
        putNoise(folder, "data/", 40);
        const auto verifyMeasure = [&](const QString& measure, const QStringList& flags) {
            const QString out = folder.filePath(measure);
            const Outcome trained =
                run(QStringList{"train", folder.filePath("data"), "--out", out} + flags + tiny);
            const QJsonValue headline = trained.json["headline"];
            QCOMPARE(headline["measure"], measure);
            QCOMPARE(run({"runs", out}).json["runs"][0]["outcome"][measure], headline["score"]);
            QCOMPARE(run(QStringList{"evaluate", out + "/model.safetensors", folder.filePath("data")} +
                         flags.filter("multi"))
                         .json["headline"],
                     headline);
        };
        verifyMeasure("f1", {"--multi-label"});
        verifyMeasure("balanced_accuracy", {"--balance"});
    }

    void anAnomalyModelIsScoredOnDefectsOrGetsNoAccuracy() {
        const Folder folder;
        for (int i = 0; i < 24; ++i) {
            folder.put(fill("parts/%1/good/%2.png", i < 20 ? "train" : "test", i), plate({48, 48}, i));
        }
        const auto trained = [&](const QString& out) {
            return run({"train", folder.filePath("parts"), "--task", "anomaly", "--weights", "none", "--size",
                        "64", "--out", folder.filePath(out)});
        };
        const Outcome goodOnly = trained("first");
        QCOMPARE(goodOnly.json["headline"]["measure"], "false_alarm_rate");
        QVERIFY(goodOnly.json["metrics"]["accuracy"].isNull());
        QVERIFY2(!goodOnly.errors.contains("accuracy"), qPrintable(goodOnly.errors));

        for (int i = 0; i < 5; ++i) {
            folder.put(fill("parts/test/crack/%1.png", i), plate({48, 48}, 50 + i, cv::Point(20, 20)));
            folder.put(fill("parts/ground_truth/crack/%1_mask.png", i), scene(i));
        }
        const QJsonValue json = trained("second").json;
        QCOMPARE(json["headline"]["measure"], "balanced_accuracy");
        QCOMPARE(json["metrics"]["caught"].toInt() + json["metrics"]["missed"].toInt(), 5);
        QCOMPARE(run({"evaluate", json["model"].toString(), folder.filePath("parts")}).json["confusion"],
                 json["confusion"]);
    }

    void tilesOfAnotherRandomBackboneAreNotTakenFromTheCache() {
        const Folder folder;
        folder.putRedAndBlue(10);
        const Folder runs;
        for (const char* seed : {"1", "2"}) {
            const Outcome trained = run({"train", folder.path(), "--tile", "32", "--weights", "none",
                                         "--seed", seed, "--out", runs.filePath(seed)});
            const Outcome evaluated = run({"evaluate", trained.json["model"].toString(), folder.path()});
            QCOMPARE(evaluated.status, 0);
            QCOMPARE_LT(std::abs(evaluated.json["metrics"]["valid_loss"].toDouble() -
                                 trained.json["metrics"]["valid_loss"].toDouble()),
                        1e-3);
        }
    }

    void aTrainingSeedOfItsOwnLeavesTheSplit() {
        const Folder folder;
        const QString table = folder.put("rows.csv", noiseTable(40, 1));
        const auto fingerprint = [&](const QStringList& flags) {
            return run(QStringList{"train", table, "--target", "y", "--epochs", "1", "--out",
                                   folder.filePath(flags.join(u'_'))} +
                       flags)
                .json["fingerprint"];
        };
        const QJsonValue first = fingerprint({"--seed", "1"});
        QCOMPARE(fingerprint({"--seed", "2", "--split-seed", "1"}), first);
        QCOMPARE_NE(fingerprint({"--seed", "2"}), first);
    }
};

PUPIL_SUITE(FairScoresTest);

} // namespace

#include "fair_scores_test.moc"
