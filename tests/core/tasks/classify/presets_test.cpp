#include "core/base/files.h"
#include "core/device/drivers.h"
#include "core/runs/planning.h"
#include "core/runs/train.h"
#include "core/tasks/classify/linear_probe.h"
#include "core/tasks/classify/recipe.h"
#include "core/tasks/classify/task.h"
#include "core/vision/classifier.h"
#include "core/vision/throughput.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class PresetsTest : public QObject {
    Q_OBJECT
    Folder m_colours;
    Folder m_runs;
    int m_runCount = 0;
    QList<EpochEvent> m_epochs;
    Settings m_quick;
    Job m_job;

    TrainingResult train(const Dataset& dataset, const Settings& config) {
        m_epochs.clear();
        return trainModel(imageData(dataset), config, m_runs.filePath(toText(++m_runCount)), m_job,
                          [this](const Event& event) {
                              if (const auto* epoch = std::get_if<EpochEvent>(&event)) {
                                  m_epochs << *epoch;
                              }
                          });
    }

    static QByteArray bytesOf(const TrainingResult& result) { return readFile(result.modelPath, 1 << 30); }

    static const Classifier& classifierOf(const TrainingResult& result) {
        return dynamic_cast<const Classifier&>(*result.model);
    }

    /// On the validation images, from the outputs that the run has left.
    static ClassEvaluation answersOf(const Dataset& dataset, const TrainingResult& result) {
        return assess(outputsFrom(result.evaluation.outputs), dataset, classifierOf(result).card(),
                      Split::Valid)
            .evaluation;
    }

    static void verifyTheModelAnswersAsTheRunSaid(const Dataset& dataset, const TrainingResult& result) {
        const ClassEvaluation again = evaluate(result.modelPath, dataset, Split::Valid);
        QCOMPARE(again.total(), answersOf(dataset, result).total());
        QCOMPARE(again.correct(), answersOf(dataset, result).correct());
        QCOMPARE_LT(std::abs(again.loss() - answersOf(dataset, result).loss()), 1e-3);
    }

private Q_SLOTS:
    void initTestCase() {
        m_colours.putRedAndBlue(15);
        const Folder others; // what the weights have seen is never held out
        others.putColoured("red/", 15, {180, 0, 0}, 9);
        others.putColoured("blue/", 15, {0, 0, 180}, 9);
        m_quick = quickConfig({{"preset", "quick"},
                               {"weights", train(others.dataset(), quickConfig()).modelPath},
                               {"batch_size", QJsonValue()},
                               {"epochs", QJsonValue()}});
    }

    void aPresetDecidesOnlyWhatIsUnset_data() {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* settings, const char* expected) {
            QTest::newRow(settings) << QByteArray(settings) << expected;
        };
        add(R"({"preset": "quick"})", "probe, 0 + 0 epochs, 0 at 160");
        add(R"({})", "probe, 0 + 2 epochs, 1 at 160");
        add(R"({"preset": "best"})", "probe, 0 + 2 epochs, 1 at 160");
        add(R"({"preset": "best", "model": "resnet18"})", "probe, 0 + 5 epochs, 3 at 160");
        add(R"({"preset": "best", "model": "resnet18", "size": 64})", "probe, 0 + 5 epochs, 0 at 64");
        add(R"({"preset": "quick", "epochs": 3})", "probe, 0 + 3 epochs, 0 at 224");
        add(R"({"epochs": 3, "progressive": true})", "probe, 0 + 3 epochs, 2 at 160");
        add(R"({"preset": "quick", "schedule": "sgdr"})", "probe, 0 + 0 epochs, 0 at 160");
        add(R"({"preset": "quick", "weights": "none"})", "random, 0 + 3 epochs, 0 at 224");
        // As runs and projects from before there were presets have it.
        add(R"({"head": "concat", "freeze_epochs": 1, "epochs": null})", "random, 1 + 3 epochs, 0 at 224");
    }
    void aPresetDecidesOnlyWhatIsUnset() {
        QFETCH(const QByteArray, settings);
        const Settings config =
            withJson(withJson(Settings(), {{"search", false}}), QJsonDocument::fromJson(settings).object());
        const Recipe recipe = ClassifyTask().recipe(config, {.trainingCount = 1200});
        const int earlySize = qRound(VisionTask::framing(config, {}).size * std::sqrt(recipe.earlyCost));
        QCOMPARE(recipe.totalEpochs(), recipe.frozenEpochs + recipe.epochs);
        QTEST(fill("%1, %2 + %3 epochs, %4 at %5", recipe.fitsProbe ? "probe" : "random", recipe.frozenEpochs,
                   recipe.epochs, recipe.earlySteps / recipe.stepsPerEpoch, earlySize),
              "expected");
    }

    void quickSavesAModelThatAnswersAsItsFeaturesDid() {
        // The first image's class is not the first class, and one class is only in validation.
        const Folder folder;
        folder.putColoured("train/1_red_", 8, {180, 0, 0});
        folder.putColoured("train/2_blue_", 8, {0, 0, 180});
        folder.putColoured("valid/1_red_", 3, {180, 0, 0}, 1);
        folder.putColoured("valid/2_blue_", 3, {0, 0, 180}, 1);
        folder.putColoured("valid/3_aqua_", 2, {0, 180, 180});
        folder.put("valid/4_red_1.png", cv::Mat(20, 90, CV_8UC3, cv::Scalar(200, 30, 30)));
        const Dataset dataset = folder.dataset(
            {.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "_([a-z]+)_"}});
        for (const Resize resize : {Resize::Squish, Resize::Pad}) {
            Settings config = m_quick;
            config.editPart<ImageSettings>([resize](ImageSettings& image) { image.resize = resize; });
            const TrainingResult result = train(dataset, config);
            QCOMPARE(m_epochs.size(), 1);
            QCOMPARE(answersOf(dataset, result).total(), 7);
            QCOMPARE_GE(answersOf(dataset, result).correct(), 6);
            verifyTheModelAnswersAsTheRunSaid(dataset, result);
        }
    }

    void quickLearnsSeveralLabelsPerImage() {
        const Folder folder;
        folder.putColoured("red/", 15, {180, 0, 0});
        folder.putColoured("blue/", 15, {0, 0, 180});
        folder.putColoured("red+blue/", 15, {180, 0, 180});
        const Dataset dataset = folder.dataset({.labels = LabelRule{.delimiter = "+"}});
        const TrainingResult result = train(dataset, m_quick);
        QCOMPARE(answersOf(dataset, result).tallies(), QList<ClassEvaluation::Tally>(2, {.found = 6}));
        verifyTheModelAnswersAsTheRunSaid(dataset, result);
    }

    void newLabelsNeedNoImageAndValidationLabelsDecideNothing() {
        const Folder folder;
        folder.putRedAndBlue(10);
        Dataset dataset = folder.dataset();
        const TrainingResult first = train(dataset, m_quick);
        QCOMPARE(first.evaluation.headline.score, 1.0);
        QCOMPARE(countUncached(dataset, embeddingFor(m_quick, {.size = 32}), m_job), 0);
        QCOMPARE(countUncached(dataset, embeddingFor(m_quick, {.size = 48}), m_job), 20);

        QVERIFY(QDir(folder.path()).removeRecursively());
        for (Item& item : dataset.items) {
            item.labels = {item.split == Split::Valid ? 1 - item.labels[0] : item.labels[0]};
        }
        const TrainingResult second = train(dataset, m_quick);
        QCOMPARE(second.evaluation.headline.score, 0.0);
        QVERIFY(classifierOf(second).weightBytes({}) == classifierOf(first).weightBytes({}));
    }

    void aLinearProbeKnowsHowCommonAClassIsUnlessBalanced() {
        const Folder folder;
        folder.putColoured("common/", 45, {});
        folder.putColoured("rare/", 5, {});
        const auto oddsOfRare = [&](bool balance) {
            const Settings config = withJson(m_quick, {{"balance", balance}});
            const auto chances = classifierOf(train(folder.dataset(), config))
                                     .predict({folder.filePath("rare/1.png")}, m_job)
                                     .answers[0]
                                     .probabilities;
            return chances[1] / chances[0];
        };
        QCOMPARE_LT(std::abs(oddsOfRare(true) / oddsOfRare(false) - 9), 0.01);
    }

    void anImageThatIsNotAsItWasScannedIsNamed() {
        const Folder folder;
        folder.putRedAndBlue(4);
        folder.put("red/2.png", scene(77));
        const Dataset dataset = folder.dataset();
        folder.put("red/2.png", scene(78));
        VERIFY_REFUSED(train(dataset, m_quick), Changed, "2.png");
        QVERIFY(QFile::remove(folder.filePath("red/2.png")));
        VERIFY_REFUSED(train(dataset, m_quick), Missing, "2.png");
    }

    void trainingGoesOnFromTheLinearProbeAndItsConfigRepeatsIt() {
        Settings config = withJson(
            m_quick,
            {{"size", 128}, {"epochs", 2}, {"progressive", true}, {"lr", "1e-12"}, {"tuning_pct", 0}});
        const TrainingResult result = train(m_colours.dataset(), config);
        QCOMPARE(QList({m_epochs.at(0).epoch, m_epochs.at(2).epoch}), QList({0, 2}));
        QCOMPARE_LT(std::abs(m_epochs[2].valid.loss / m_epochs[0].valid.loss - 1), 1e-2);

        const QByteArray saved = readFile(QFileInfo(result.modelPath).path() + "/config.json", 1 << 20);
        config = withJson(Settings(), QJsonDocument::fromJson(saved).object());
        const QList<EpochEvent> early = m_epochs;
        config.machine.cacheMegabytes = 0;
        QVERIFY(bytesOf(train(m_colours.dataset(), config)) == bytesOf(result));
        config = withJson(config, {{"progressive", false}});
        train(m_colours.dataset(), config);
        QCOMPARE_GT(std::abs(m_epochs[1].trainLoss / early[1].trainLoss - 1), 1e-2);
        QCOMPARE_LT(std::abs(m_epochs[2].trainLoss / early[2].trainLoss - 1), 1e-2);
    }

    void aRunIsPlannedAgainAsItWas_data() {
        QTest::addColumn<QJsonObject>("changes");
        QTest::addColumn<QStringList>("chosen");
        const QJsonValue open;
        QTest::newRow("steps after a probe")
            << QJsonObject{{"preset", "balanced"}, {"epochs", 2}, {"size", open}}
            << QStringList{"model", "size", "progressive"};
        QTest::newRow("a long region") << QJsonObject{{"region", "0,0,1,0.25"}, {"size", open}}
                                       << QStringList{"model", "size", "height", "progressive"};
        QTest::newRow("tiles") << QJsonObject{{"tile", 32}, {"model", "resnet18"}, {"size", open}}
                               << QStringList{"size"};
        QTest::newRow("anomalies") << QJsonObject{{"task", "anomaly"}, {"size", 64}}
                                   << QStringList{"model", "normal"};
    }
    void aRunIsPlannedAgainAsItWas() {
        QFETCH(const QJsonObject, changes);
        const Folder folder;
        folder.putColoured("good/", 25, {180, 0, 0});
        folder.putColoured("bad/", 25, {0, 0, 180});
        const QString run = QFileInfo(train(folder.dataset(), withJson(m_quick, changes)).modelPath).path();
        const Plan stored = readPlan(run, m_job);
        QStringList chosen;
        for (const PlanChoice& choice : stored.choices) {
            chosen << (stored.settings.added.contains(choice.setting) ? QStringList{choice.setting}
                                                                      : QStringList());
        }
        QTEST(chosen, "chosen");

        const Plan again = stored.settings.definition().plan(stored.data, stored.settings, m_job);
        QVERIFY(again.settings == stored.settings && again.choices.isEmpty());
        QCOMPARE(toJson(again.recipe), toJson(stored.recipe));
        QCOMPARE(again.details, stored.details);
        QCOMPARE(again.data->fingerprint(), stored.data->fingerprint());
    }

    void bfloat16IsTakenOnlyWhereTheDeviceHasIt() {
        Settings config = quickConfig();
        config.machine.precision = Precision::Bf16;
        if (deviceKinds().first().precisions.contains(Precision::Bf16)) {
            QCOMPARE(train(m_colours.dataset(), config).settings.machine.precision, Precision::Bf16);
        } else {
            VERIFY_REFUSED(train(m_colours.dataset(), config), Unsupported, "bf16");
        }
    }

    void onlyARunWithStepsWaitsForThePrecisionsToBeTimed() {
        if (deviceKinds().first().precisions.size() < 2) {
            QSKIP("This processor has no bf16, so there is nothing to choose.");
        }
        QDir checks(cacheFolder() + "/devices");
        QVERIFY(checks.removeRecursively());
        Settings config = m_quick;
        config.machine.precision = Precision::Auto;
        QCOMPARE(train(m_colours.dataset(), config).settings.machine.precision, Precision::Fp32);
        QVERIFY(!checks.exists());
        config.training.epochs = 1;
        train(m_colours.dataset(), config);
        QVERIFY(checks.exists());
    }

    void anEstimateCountsEachImageAtItsSize() {
        const Throughput throughput{.training = 0.1, .inference = 0.01};
        const auto seconds = [&](Preset preset, int uncached) {
            return secondsOf(
                ClassifyTask().recipe({.training = {.preset = preset}, .added = {{"search", false}}},
                                      {.trainingCount = 1200}),
                {{1200, 300, 99}}, uncached, throughput);
        };
        QCOMPARE(seconds(Preset::Quick, 0), 1);
        QCOMPARE(seconds(Preset::Quick, 1500), 1 + 15);
        QCOMPARE(seconds(Preset::Balanced, 500), 1 + 5 + 120 * (1 + 25.0 / 49) + 2 * 3);
    }
};

PUPIL_SUITE(PresetsTest);

} // namespace

#include "presets_test.moc"
