#include "core/base/files.h"
#include "core/records/catalogue.h"
#include "core/records/snapshot.h"
#include "core/runs/train.h"
#include "core/tasks/images/picture_set.h"
#include "core/training/callbacks.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class RunsTest : public QObject {
    Q_OBJECT
    Folder m_colours;
    Folder m_runs;
    Job m_job;
    QString m_first;

    TrainingResult train(const QString& name, const Dataset& dataset, const TrainingConfig& config) {
        return trainModel(subjectOf(dataset), config, m_runs.filePath(name), m_job,
                          [](const Event& /*event*/) {});
    }

private Q_SLOTS:
    void initTestCase() {
        m_colours.putRedAndBlue(15);
        TrainingConfig config = quickConfig();
        config.epochs = 5;
        m_first = train("first", m_colours.dataset(), config).modelPath;
    }

    void aRunThatIsRuinedKeepsItsBestModelStopsEarlyAndSaysWhy() {
        TrainingConfig config = continuing(quickConfig(), m_first);
        config.rate = parseRate("3");
        config.epochs = 20;
        config.schedule = Schedule::Constant;
        config.patience = 2;
        const TrainingResult result = train("ruined", m_colours.dataset(), config);
        const RunLog log = readLog(m_runs.filePath("ruined"));
        QCOMPARE(result.outcome.epoch, bestOf(log.epochs).epoch);
        QCOMPARE(log.epochs.last().epoch, result.outcome.epoch + 2);
        QCOMPARE(evaluate(result.modelPath, m_colours.dataset(), Split::Valid).loss(),
                 bestOf(log.epochs).valid.loss);
        QCOMPARE(evaluate(m_runs.filePath("ruined/checkpoint.safetensors"), m_colours.dataset(), Split::Valid)
                     .loss(),
                 log.epochs.last().valid.loss);
        const RunInfo run = readRun(m_runs.filePath("ruined"));
        VERIFY_CONTAINS(describe(run), "Stopped after");
        VERIFY_CONTAINS(warningsOf(run).value(0), "The run diverges");

        config.keep = Keep::Last;
        QCOMPARE(train("last", m_colours.dataset(), config).findings.assessment.evaluation.loss(),
                 log.epochs.last().valid.loss);
    }

    void aContinuedModelKeepsItsClassesByNameAndItsTrainingPictures() {
        m_colours.putColoured("amber/", 15, {0, 180, 0});
        const auto restore = qScopeGuard([&] { QDir(m_colours.filePath("amber")).removeRecursively(); });
        TrainingConfig config = continuing({.batchSize = 8, .device = "cpu"}, m_first);
        config.epochs = 4;
        const TrainingResult result = train("more", m_colours.dataset({.seed = 5}), config);
        QCOMPARE(std::get<Classifier>(result.model).card().classes, QStringList({"amber", "blue", "red"}));
        QCOMPARE(result.findings.assessment.evaluation.accuracy(), 1.0);
        const auto before = splitsOf(readSnapshot(QFileInfo(m_first).path()));
        for (const QString& path : splitsOf(readSnapshot(m_runs.filePath("more"))).keys(Split::Valid)) {
            QVERIFY(before.value(path, Split::Valid) == Split::Valid);
        }
        // Before any step it is right on the two old classes, which have moved up a place.
        QCOMPARE(readLog(m_runs.filePath("more")).epochs.first().valid.score,
                 1 - 3.0 / result.findings.assessment.evaluation.total());
        config.head = Head::Plain;
        VERIFY_CONTAINS(errorOf([&] { train("other head", m_colours.dataset(), config); }),
                        "and the head concat");
    }

    void labelSmoothingSetsAFloorUnderTheLoss() {
        TrainingConfig config = continuing(quickConfig(), m_first);
        const auto lowestLoss = [&](double smoothing) {
            config.labelSmoothing = smoothing;
            config.epochs = 2;
            const QString run = runOf(train(toText(smoothing), m_colours.dataset(), config).modelPath);
            return std::ranges::min(readLog(run).steps, {}, &StepEvent::loss).loss;
        };
        const double entropy = -0.8 * std::log(0.8) - 0.2 * std::log(0.2);
        QCOMPARE_LT(lowestLoss(0), entropy / 2);
        QCOMPARE_GE(lowestLoss(0.4), entropy);
    }

    void mixUpBlendsWithTheNextPictureByBetaShares() {
        Batch batch;
        for (int i = 0; i < 4000; ++i) {
            batch.pictures.emplace_back(1, 1, CV_8UC3, cv::Scalar::all(i % 2 * 200));
        }
        mixUp(batch, 0.4, {1});
        double spread = 0;
        for (int i = 0; i < 4000; ++i) {
            const double own = batch.ownShares[i];
            QVERIFY(own >= 0.5 && std::abs(batch.pictures[i].at<cv::Vec3b>(0)[0] -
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

    void aRunWithOnlyItsSettingsLogAndModelIsListed() {
        const Folder old;
        old.put("a/config.json", R"({"preset": "best", "epochs": 1, "threads": 2})");
        old.put("a/events.jsonl", R"({"device":"cpu","epochs":1,"event":"start","steps_per_epoch":1}
{"event":"step","images_per_second":9,"loss":1,"lr":0.1,"seconds_left":0,"smooth_loss":1,"step":1}
{"accuracy":0.75,"epoch":1,"event":"epoch","frozen":false,"seconds":61,"step":1,"train_loss":1,"valid_loss":0.5}
)");
        QVERIFY(QFile::copy(m_first, old.filePath("a/model.safetensors")));
        old.put("b/config.json", "{");
        old.put("b/events.jsonl", R"({"event":"start","steps_per_epoch":1})");
        old.put("no run/config.json", "{}");
        QCOMPARE(findRuns({old.path()}, m_job).size(), 2);
        QCOMPARE(describe(readRun(old.filePath("a"))),
                 "Finished in 1 min 1 s. The model, from epoch 1, has accuracy 75.0%.");
        QCOMPARE(RunRecord::Outcome{.epoch = 0}.modelText(), "The model");
        VERIFY_CONTAINS(warningsOf(readRun(old.filePath("b"))).value(0), "config.json: This is not JSON");
    }

    void runsAreComparedRenamedAndDeleted() {
        TrainingConfig config = quickConfig();
        config.augmentation.hue = 5;
        const QString path = runOf(train("second", m_colours.dataset(), config).modelPath);
        renameRun(path, " ../<b>x</b> ");
        const QList<RunInfo> runs = findRuns({m_first, path, path + "/."}, m_job);
        QCOMPARE(runs.value(0).name, "../<b>x</b>");
        QCOMPARE(compareSettings(runs, true),
                 QList<QStringList>({{"epochs", "2", "5"}, {"augment.hue", "5", "0"}}));

        m_runs.put("second/notes.txt", "mine");
        deleteRun(path);
        QCOMPARE(QDir(path).entryList(QDir::Files | QDir::Hidden), QStringList{"notes.txt"});
        VERIFY_CONTAINS(errorOf([&] { deleteRun(m_colours.path()); }), "There is no run in this folder");
    }
};

PUPIL_SUITE(RunsTest);

} // namespace

#include "runs_test.moc"
