#include "core/base/files.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/table_task.h"
#include "core/vectors/matrix.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

class ModelFileTest : public QObject {
    Q_OBJECT

    Job m_job;

private Q_SLOTS:
    void aModelTellsNothingOfAnyOneImage() {
        const Folder folder;
        for (int i = 0; i < 40; ++i) {
            folder.put(fill("%1/patient%2_Secret%3.png", i % 2, i / 2, i), scene(i, {32, 32}));
        }
        const Folder runs;
        const Dataset dataset = folder.dataset();
        const TrainingResult result =
            trainModel(imageData(dataset), quickConfig(), runs.path(), m_job, [](const Event&) {});
        const QByteArray bytes = readFile(result.modelPath, 1 << 30);
        for (const QString& secret :
             {QString("Secret"), QString("patient"), QDir(folder.path()).dirName(),
              QDir(runs.path()).dirName(), QString::number(dataset.items.first().hash, 16)}) {
            QVERIFY2(!bytes.contains(secret.toUtf8()), qPrintable(secret));
        }
        const Classifier model = Classifier::open(result.modelPath);
        const cv::Mat centres = model.card().familiarity.vectors();
        QVERIFY(centres.rows > 0 && centres.rows <= 40 / 5);
    }

    void onlyTheRunKnowsWhatEachUserHasRated() {
        const Folder folder;
        const QString model =
            run({"train", folder.put("ratings.csv", tasteTable()), "--out", folder.filePath("run")})
                .json["model"]
                .toString();
        QVERIFY(!readFile(model, 1 << 30).contains("rated"));
        const QString copy = folder.filePath("copy.safetensors");
        QVERIFY(QFile::copy(model, copy));
        QCOMPARE(run({"recommend", copy, "--user", "u0", "--count", "99"}).json["items"].toArray().size(), 4);
        QVERIFY(QDir(folder.filePath("run")).removeRecursively());
        const Outcome alone = run({"recommend", copy, "--user", "u0", "--count", "99"});
        QCOMPARE(alone.json["items"].toArray().size(), 20);
        VERIFY_CONTAINS(alone.errors, "Only the model's run knows");
    }

    void aDamagedModelIsRefused() {
        const Folder folder;
        const QString table = folder.put("doses.csv", doseTable(60));
        const QByteArray whole = readFile(
            run({"train", table, "--target", "verdict", "--epochs", "1", "--out", folder.filePath("run")})
                .json["model"]
                .toString(),
            1 << 30);
        const auto opened = [&](const QByteArray& bytes) {
            return openModel(folder.put("model.safetensors", bytes));
        };
        QCOMPARE(opened(whole)->task().key(), "table");
        VERIFY_REFUSED(opened(QByteArray(whole).replace(whole.size() / 2, 4096, QByteArray(4096, 0))),
                       Damaged, "model.safetensors");
        VERIFY_REFUSED(opened(QByteArray(whole).replace("high", "hagh")), Damaged, "model.safetensors",
                       "checksum");
    }

    void aRunReplacesNoFileOfTheUsers() {
        const Folder folder;
        const QString own = folder.put("out/config.json", R"({"epochs": 1})");
        folder.put("out/table.json", "[]");
        const QStringList command{"train",    folder.put("doses.csv", doseTable(60)),
                                  "--target", "verdict",
                                  "--out",    folder.filePath("out")};
        for (const QStringList& flags : {QStringList(), QStringList{"--config", own, "--overwrite"}}) {
            VERIFY_COMMAND_REFUSED(run(command + flags), WouldOverwrite, folder.filePath("out/"));
            QCOMPARE(readFile(own, 100), R"({"epochs": 1})");
        }
        VERIFY_COMMAND_REFUSED(run({"runs", folder.filePath("out"), "--delete"}), Missing,
                               folder.filePath("out"));
        QCOMPARE(run(command + QStringList{"--overwrite"}).status, 0);
        VERIFY_COMMAND_REFUSED(run(command + QStringList{"--overwrite"}), WouldOverwrite,
                               folder.filePath("out") + u':');
    }

    void startingAnInterruptedRunAgainGoesOnFromItsCheckpoint() {
        const Folder folder;
        const DataPointer data =
            tableData(makeTableData(readSheet(folder.put("doses.csv", doseTable(200)), m_job), {}, m_job));
        Settings settings{
            .task = "table", .training = {.epochs = 4, .checkpointSeconds = 0}, .machine = {.device = "cpu"}};
        Job interrupted;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, std::ignore = trainModel(data, settings, folder.filePath("run"), interrupted,
                                                [&](const Event& event) {
                                                    if (const auto* step = std::get_if<StepEvent>(&event);
                                                        step != nullptr && step->step == 15) {
                                                        interrupted.cancel();
                                                    }
                                                }));
        const QByteArray checkpoint = readFile(folder.filePath("run/checkpoint.safetensors"), 1 << 30);
        const auto quiet = [](const Event&) {};
        settings.training.epochs = 5;
        VERIFY_REFUSED(trainModel(data, settings, folder.filePath("run"), m_job, quiet), WouldOverwrite,
                       folder.filePath("run"), "--resume");
        QVERIFY(readFile(folder.filePath("run/checkpoint.safetensors"), 1 << 30) == checkpoint);

        settings.training.epochs = 4;
        qint64 firstStep = -1;
        Job job([&](const Progress& progress) {
            firstStep = firstStep < 0 && progress.stage == u"Training" ? progress.done : firstStep;
        });
        const QString resumed = trainModel(data, settings, folder.filePath("run"), job, quiet).modelPath;
        QCOMPARE(firstStep, 15);
        QVERIFY(
            readFile(resumed, 1 << 30) ==
            readFile(trainModel(data, settings, folder.filePath("whole"), m_job, quiet).modelPath, 1 << 30));
    }
};

PUPIL_SUITE(ModelFileTest);

} // namespace

#include "model_file_test.moc"
