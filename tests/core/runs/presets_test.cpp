#include "core/base/files.h"
#include "core/device/drivers.h"
#include "core/runs/estimate.h"
#include "core/runs/solved_head.h"
#include "core/runs/train.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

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
    TrainingConfig m_quick;
    Job m_job;

    TrainingResult train(const Dataset& dataset, const TrainingConfig& config) {
        m_epochs.clear();
        return trainModel(subjectOf(dataset), config, m_runs.filePath(toText(++m_runCount)), m_job,
                          [this](const Event& event) {
                              if (const auto* epoch = std::get_if<EpochEvent>(&event)) {
                                  m_epochs << *epoch;
                              }
                          });
    }

    static QByteArray bytesOf(const TrainingResult& result) { return readFile(result.modelPath, 1 << 30); }

    void verifyTheModelAnswersAsTheRunSaid(const Dataset& dataset, const TrainingResult& result) {
        const Evaluation again = evaluate(result.modelPath, dataset, Split::Valid);
        QCOMPARE(again.total(), result.findings.assessment.evaluation.total());
        QCOMPARE(again.correct(), result.findings.assessment.evaluation.correct());
        QCOMPARE_LT(std::abs(again.loss() - result.findings.assessment.evaluation.loss()), 1e-3);
    }

private Q_SLOTS:
    void initTestCase() {
        m_colours.putRedAndBlue(15);
        const Folder others; // what the weights have seen is never held out
        others.putColoured("red/", 15, {180, 0, 0}, 9);
        others.putColoured("blue/", 15, {0, 0, 180}, 9);
        m_quick = {.preset = Preset::Quick,
                   .weights = train(others.dataset(), quickConfig()).modelPath,
                   .size = 32,
                   .device = "cpu",
                   .precision = Precision::Fp32};
    }

    void aPresetDecidesOnlyWhatIsUnset_data() {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* settings, const char* expected) {
            QTest::newRow(settings) << QByteArray(settings) << expected;
        };
        add(R"({"preset": "quick"})", "solved, 0 + 0 epochs, 0 at 160");
        add(R"({})", "solved, 0 + 2 epochs, 1 at 160");
        add(R"({"preset": "best"})", "solved, 0 + 2 epochs, 1 at 160");
        add(R"({"preset": "best", "model": "resnet18"})", "solved, 0 + 5 epochs, 3 at 160");
        add(R"({"preset": "best", "model": "resnet18", "size": 64})", "solved, 0 + 5 epochs, 0 at 64");
        add(R"({"preset": "quick", "epochs": 3})", "solved, 0 + 3 epochs, 0 at 224");
        add(R"({"epochs": 3, "progressive": true})", "solved, 0 + 3 epochs, 2 at 160");
        add(R"({"preset": "quick", "schedule": "sgdr"})", "solved, 0 + 0 epochs, 0 at 160");
        add(R"({"preset": "quick", "weights": "none"})", "random, 0 + 3 epochs, 0 at 224");
        // As runs and projects from before there were presets have it.
        add(R"({"head": "concat", "freeze_epochs": 1, "epochs": null})", "random, 1 + 3 epochs, 0 at 224");
    }
    void aPresetDecidesOnlyWhatIsUnset() {
        QFETCH(const QByteArray, settings);
        const Recipe recipe =
            makeRecipe(withJson({}, QJsonDocument::fromJson(settings).object()), {.trainingCount = 1200});
        QCOMPARE(recipe.totalEpochs(), recipe.frozenEpochs + recipe.epochs);
        QTEST(fill("%1, %2 + %3 epochs, %4 at %5", recipe.solvesHead ? "solved" : "random",
                   recipe.frozenEpochs, recipe.epochs, recipe.earlySteps / recipe.stepsPerEpoch,
                   recipe.earlySize),
              "expected");
    }

    void quickSavesAModelThatAnswersAsItsFeaturesDid() {
        // The first picture's class is not the first class, and one class is only in validation.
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
            TrainingConfig config = m_quick;
            config.resize = resize;
            const TrainingResult result = train(dataset, config);
            QCOMPARE(m_epochs.size(), 1);
            QCOMPARE(result.findings.assessment.evaluation.total(), 7);
            QCOMPARE_GE(result.findings.assessment.evaluation.correct(), 6);
            verifyTheModelAnswersAsTheRunSaid(dataset, result);
        }
    }

    void quickLearnsSeveralLabelsPerPicture() {
        const Folder folder;
        folder.putColoured("red/", 15, {180, 0, 0});
        folder.putColoured("blue/", 15, {0, 0, 180});
        folder.putColoured("red+blue/", 15, {180, 0, 180});
        const Dataset dataset = folder.dataset({.labels = LabelRule{.delimiter = "+"}});
        const TrainingResult result = train(dataset, m_quick);
        QCOMPARE(result.findings.assessment.evaluation.tallies(), QList<Evaluation::Tally>(2, {.found = 6}));
        verifyTheModelAnswersAsTheRunSaid(dataset, result);
    }

    void newLabelsNeedNoPictureAndValidationLabelsDecideNothing() {
        const Folder folder;
        folder.putRedAndBlue(10);
        Dataset dataset = folder.dataset();
        const TrainingResult first = train(dataset, m_quick);
        QCOMPARE(first.findings.assessment.evaluation.accuracy(), 1.0);
        QCOMPARE(countUncached(dataset, embeddingFor(m_quick, {.size = 32}), m_job), 0);
        QCOMPARE(countUncached(dataset, embeddingFor(m_quick, {.size = 48}), m_job), 20);

        QVERIFY(QDir(folder.path()).removeRecursively());
        for (Item& item : dataset.items) {
            item.labels = {item.split == Split::Valid ? 1 - item.labels[0] : item.labels[0]};
        }
        const TrainingResult second = train(dataset, m_quick);
        QCOMPARE(second.findings.assessment.evaluation.accuracy(), 0.0);
        QVERIFY(std::get<Classifier>(second.model).weightBytes({}) ==
                std::get<Classifier>(first.model).weightBytes({}));
    }

    void aSolvedHeadKnowsHowCommonAClassIsUnlessBalanced() {
        const Folder folder;
        folder.putColoured("common/", 45, {});
        folder.putColoured("rare/", 5, {});
        const auto oddsOfRare = [&](bool balance) {
            TrainingConfig config = m_quick;
            config.balance = balance;
            const auto chances = std::get<Classifier>(train(folder.dataset(), config).model)
                                     .predict({folder.filePath("rare/1.png")}, m_job)
                                     .answers[0]
                                     .probabilities;
            return chances[1] / chances[0];
        };
        QCOMPARE_LT(std::abs(oddsOfRare(true) / oddsOfRare(false) - 9), 0.01);
    }

    void aPictureThatIsNotAsItWasScannedIsNamed() {
        const Folder folder;
        folder.putRedAndBlue(4);
        folder.put("red/2.png", scene(77));
        const Dataset dataset = folder.dataset();
        folder.put("red/2.png", scene(78));
        VERIFY_CONTAINS(errorOf([&] { train(dataset, m_quick); }), "2.png: The file has changed");
        QVERIFY(QFile::remove(folder.filePath("red/2.png")));
        VERIFY_CONTAINS(errorOf([&] { train(dataset, m_quick); }), "2.png: There is no such file");
    }

    void trainingGoesOnFromTheSolvedHeadAndItsConfigRepeatsIt() {
        TrainingConfig config = m_quick;
        config.size = 128;
        config.epochs = 2;
        config.progressive = true;
        config.rate = parseRate("1e-12");
        config.tuningShare = 0;
        const TrainingResult result = train(m_colours.dataset(), config);
        QCOMPARE(QList({m_epochs.at(0).epoch, m_epochs.at(2).epoch}), QList({0, 2}));
        QCOMPARE_LT(std::abs(m_epochs[2].valid.loss / m_epochs[0].valid.loss - 1), 1e-2);

        const QByteArray saved = readFile(QFileInfo(result.modelPath).path() + "/config.json", 1 << 20);
        config = withJson({}, QJsonDocument::fromJson(saved).object());
        const QList<EpochEvent> early = m_epochs;
        config.cacheMegabytes = 0;
        QVERIFY(bytesOf(train(m_colours.dataset(), config)) == bytesOf(result));
        config.progressive = false;
        train(m_colours.dataset(), config);
        QCOMPARE_GT(std::abs(m_epochs[1].trainLoss / early[1].trainLoss - 1), 1e-2);
        QCOMPARE_LT(std::abs(m_epochs[2].trainLoss / early[2].trainLoss - 1), 1e-2);
    }

    void bfloat16IsTakenOnlyWhereTheDeviceHasIt() {
        TrainingConfig config = quickConfig();
        config.precision = Precision::Bf16;
        if (deviceKinds().first().precisions.contains(Precision::Bf16)) {
            QCOMPARE(train(m_colours.dataset(), config).config.precision, Precision::Bf16);
        } else {
            VERIFY_CONTAINS(errorOf([&] { train(m_colours.dataset(), config); }), "has no bf16");
        }
    }

    void onlyARunWithStepsWaitsForThePrecisionsToBeTimed() {
        if (deviceKinds().first().precisions.size() < 2) {
            QSKIP("This processor has no bf16, so there is nothing to choose.");
        }
        QDir checks(cacheFolder() + "/devices");
        QVERIFY(checks.removeRecursively());
        TrainingConfig config = m_quick;
        config.precision = Precision::Auto;
        QCOMPARE(train(m_colours.dataset(), config).config.precision, Precision::Fp32);
        QVERIFY(!checks.exists());
        config.epochs = 1;
        train(m_colours.dataset(), config);
        QVERIFY(checks.exists());
    }

    void anEstimateCountsEachPictureAtItsSize() {
        const Pace pace{.training = 0.1, .inference = 0.01};
        const auto seconds = [&](Preset preset, int unstudied) {
            return secondsOf(makeRecipe({.preset = preset}, {.trainingCount = 1200}), {{1200, 300, 99}},
                             unstudied, pace);
        };
        QCOMPARE(seconds(Preset::Quick, 0), 1);
        QCOMPARE(seconds(Preset::Quick, 1500), 1 + 15);
        QCOMPARE(seconds(Preset::Balanced, 500), 1 + 5 + 120 * (1 + 25.0 / 49) + 2 * 3);
    }
};

PUPIL_SUITE(PresetsTest);

} // namespace

#include "presets_test.moc"
