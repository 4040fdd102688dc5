#include "core/base/files.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/snapshot.h"
#include "core/training/callbacks.h"
#include "core/vision/classifier.h"
#include "core/vision/image_set.h"
#include "core/vision/image_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class RunsTest : public QObject {
    Q_OBJECT
    Folder m_colours;
    Folder m_runs;
    Job m_job;
    QString m_first;

    TrainingResult train(const QString& name, const Dataset& dataset, const Settings& config) {
        return trainModel(imageData(dataset), config, m_runs.filePath(name), m_job,
                          [](const Event& /*event*/) {});
    }

private Q_SLOTS:
    void initTestCase() {
        m_colours.putRedAndBlue(15);
        Settings config = quickConfig();
        config.training.epochs = 5;
        m_first = train("first", m_colours.dataset(), config).modelPath;
    }

    void aRunThatIsRuinedKeepsItsBestModelStopsEarlyAndSaysWhy() {
        Settings config = continuing(quickConfig(), m_first);
        config.training.rate = parseRate("3");
        config.training.epochs = 20;
        config.training.schedule = Schedule::Constant;
        config.training.patience = 1;
        const TrainingResult result = train("ruined", m_colours.dataset(), config);
        const RunLog log = readLog(m_runs.filePath("ruined"));
        QCOMPARE(result.outcome.epoch, bestOf(log.epochs).epoch);
        QCOMPARE(log.epochs.last().epoch, result.outcome.epoch + 1);
        QCOMPARE(evaluate(result.modelPath, m_colours.dataset(), Split::Valid).loss(),
                 bestOf(log.epochs).valid.loss);
        QCOMPARE(evaluate(m_runs.filePath("ruined/checkpoint.safetensors"), m_colours.dataset(), Split::Valid)
                     .loss(),
                 log.epochs.last().valid.loss);
        const RunInfo run = readRun(m_runs.filePath("ruined"));
        QVERIFY(run.record.outcome.value_or(RunRecord::Outcome()).stoppedEarly);

        config.training.keep = Keep::Last;
        QCOMPARE(train("last", m_colours.dataset(), config).evaluation.headline.loss,
                 log.epochs.last().valid.loss);

        config.training.epochs = 2; // given more, it may stumble on the answer
        const QList<Diagnosis> found = train("short", m_colours.dataset(), config).outcome.diagnoses;
        QCOMPARE(found.value(0).kind, Diagnosis::Kind::Diverges);
        QCOMPARE(warningsOf(readRun(m_runs.filePath("short"))), textsOf(found));
    }

    void aContinuedModelKeepsItsClassesByNameAndItsTrainingImages() {
        m_colours.putColoured("amber/", 15, {0, 180, 0});
        const auto restore = qScopeGuard([&] { QDir(m_colours.filePath("amber")).removeRecursively(); });
        Settings config = continuing({.machine = {.device = "cpu"}}, m_first);
        config.training.epochs = 4;
        const TrainingResult result = train("more", m_colours.dataset({.seed = 5}), config);
        QCOMPARE(dynamic_cast<const Classifier&>(*result.model).card().classes,
                 QStringList({"amber", "blue", "red"}));
        QCOMPARE(result.evaluation.headline.score, 1.0);
        const auto before = splitsOf(readSnapshot(QFileInfo(m_first).path()));
        for (const QString& path : splitsOf(readSnapshot(m_runs.filePath("more"))).keys(Split::Valid)) {
            QVERIFY(before.value(path, Split::Valid) == Split::Valid);
        }
        // Before any step it is right on the two old classes, which have moved up a place.
        QCOMPARE(readLog(m_runs.filePath("more")).epochs.first().valid.score,
                 1 - 3.0 / result.evaluation.headline.count);
        config = withJson(config, {{"head", "plain"}});
        VERIFY_REFUSED(train("other head", m_colours.dataset(), config), Mismatch, "concat");
    }

    void labelSmoothingSetsAFloorUnderTheLoss() {
        Settings config = continuing(quickConfig(), m_first);
        const auto lowestLoss = [&](double smoothing) {
            config = withJson(config, {{"label_smoothing", smoothing}});
            config.training.epochs = 2;
            const QString run = runOf(train(toText(smoothing), m_colours.dataset(), config).modelPath);
            return std::ranges::min(readLog(run).steps, {}, &StepEvent::loss).loss;
        };
        const double entropy = -0.8 * std::log(0.8) - 0.2 * std::log(0.2);
        QCOMPARE_LT(lowestLoss(0), entropy / 2);
        QCOMPARE_GE(lowestLoss(0.4), entropy);
    }

    void mixUpBlendsWithTheNextImageByBetaShares() {
        Batch batch;
        for (int i = 0; i < 4000; ++i) {
            batch.images.emplace_back(1, 1, CV_8UC3, cv::Scalar::all(i % 2 * 200));
        }
        mixUp(batch, 0.4, {1});
        double spread = 0;
        for (int i = 0; i < 4000; ++i) {
            const double own = batch.ownShares[i];
            QVERIFY(own >= 0.5 && std::abs(batch.images[i].at<cv::Vec3b>(0)[0] -
                                           200 * (i % 2 == 1 ? own : 1 - own)) < 0.51);
            spread += (own - 0.5) * (own - 0.5) / 4000;
        }
        QCOMPARE_LT(std::abs(spread - 1 / (4 * (2 * 0.4 + 1))), 0.005); // Beta's variance
    }

    void theFingerprintFollowsContentLabelsAndSplitButNotNames() {
        const Dataset dataset = m_colours.dataset();
        const auto keepsIt = [&](const std::function<void(Item&)>& change) {
            Dataset changed = dataset;
            std::ranges::reverse(changed.items);
            change(changed.items.first());
            return fingerprintOf(changed) == readRun(runOf(m_first)).record.fingerprint;
        };
        QVERIFY(keepsIt([](Item& item) { item.path = "renamed.png"; }));
        QVERIFY(!keepsIt([](Item& item) { ++item.hash; }));
        QVERIFY(!keepsIt([](Item& item) { item.labels = {1 - item.labels[0]}; }));
        QVERIFY(!keepsIt([](Item& item) { item.split = Split::Test; }));
        QVERIFY(!keepsIt([](Item& item) { item.excluded = true; }));
    }

    void aDamagedRunIsListedAsFailedWithItsFile() {
        const Folder runs;
        runs.put("b/config.json", "{");
        runs.put("b/events.jsonl", R"({"event":"start","steps_per_epoch":1})");
        runs.put("no run/config.json", "{}");
        const QList<RunInfo> found = findRuns({runs.path()}, m_job);
        QCOMPARE(found.size(), 1);
        QCOMPARE(found.first().state, RunState::Failed);
        VERIFY_CONTAINS(warningsOf(found.first()).value(0), "config.json");
    }

    void runsAreComparedRenamedAndDeleted() {
        Settings config = quickConfig();
        config.editPart<AugmentSettings>(
            [](AugmentSettings& part) { part.augmentation.emplace(part.orUsual()).hue = 5; });
        const QString path = runOf(train("second", m_colours.dataset(), config).modelPath);
        renameRun(path, " ../<b>x</b> ");
        const QList<RunInfo> runs = findRuns({m_first, path, path + "/."}, m_job);
        QCOMPARE(runs.value(0).name, "../<b>x</b>");
        QCOMPARE(compareSettings(runs, true),
                 QList<QStringList>({{"epochs", "2", "5"}, {"augment.hue", "5", "0"}}));

        m_runs.put("second/notes.txt", "mine");
        deleteRun(path);
        QCOMPARE(QDir(path).entryList(QDir::Files | QDir::Hidden), QStringList{"notes.txt"});
        VERIFY_REFUSED(deleteRun(m_colours.path()), Missing, m_colours.path());
    }
};

PUPIL_SUITE(RunsTest);

} // namespace

#include "runs_test.moc"
