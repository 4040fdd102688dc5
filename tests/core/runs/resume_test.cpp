#include "core/base/files.h"
#include "core/base/random.h"
#include "core/runs/catalogue.h"
#include "core/runs/planning.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QProcess>

using namespace pupil;
using namespace pupil::test;

namespace {

QByteArray modelIn(const QString& run) {
    return readFile(run + "/model.safetensors", 1 << 30);
}

/// The log without its timings.
QList<double> lossesIn(const QString& run) {
    const RunLog log = readLog(run);
    QList<double> losses;
    for (const StepEvent& step : log.steps) {
        losses << static_cast<double>(step.step) << step.loss << step.smoothLoss;
    }
    for (const EpochEvent& epoch : log.epochs) {
        losses << epoch.epoch << (epoch.epoch > 0 ? epoch.trainLoss : 0) << epoch.valid.loss;
    }
    return losses;
}

void ignore(const Event& /*event*/) {}

class ResumeTest : public QObject {
    Q_OBJECT
    Folder m_images;
    Folder m_runs;
    Job m_job;
    QString m_weights;

    /// Trains, or with no config resumes, until the step after `steps` is about to begin.
    void interrupt(const QString& run, const std::optional<Settings>& config, qint64 steps,
                   const Folder& images) {
        Job job;
        const EventSink sink = [&](const Event& event) {
            if (const auto* step = std::get_if<StepEvent>(&event); step != nullptr && step->step == steps) {
                job.cancel();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, std::ignore = config ? trainModel(imageData(images.dataset()), *config, run, job, sink)
                                            : resumeRun(run, job, sink));
    }

private Q_SLOTS:
    void initTestCase() {
        // Too alike to be learnt at once, so that the best epoch need not be the last.
        m_images.putColoured("red/", 15, {4, 0, 0});
        m_images.putColoured("blue/", 15, {0, 0, 4});
        m_weights =
            trainModel(imageData(m_images.dataset()), quickConfig(), m_runs.filePath("first"), m_job, ignore)
                .modelPath;
    }

    void killedAtTwentyRandomMomentsARunEndsWithTheSameModel() {
        const QString program = QCoreApplication::applicationDirPath() + "/pupil-cli";
        const auto command = [&](const QString& run) {
            return QStringList{"train", m_images.path(), "--out", run} +
                   QString("--size 32 --batch-size 8 --head concat --freeze-epochs 3 --epochs 9 --mixup 0.4 "
                           "--device cpu --weights")
                       .split(u' ') +
                   QStringList{m_weights};
        };
        const QString alone = m_runs.filePath("alone");
        QProcess reference;
        reference.start(program, command(alone));
        QVERIFY(reference.waitForFinished(-1) && reference.exitCode() == 0);

        const QString run = m_runs.filePath("killed");
        Random random{1};
        QSet<qsizetype> places;
        for (int kill = 0; kill < 20; ++kill) {
            QProcess victim;
            victim.start(program, kill == 0 ? command(run) << "--checkpoint-seconds" << "0"
                                            : QStringList{"train", "--resume", run});
            // Wherever the machine's speed puts it: in starting up, in a step, in validation or in a
            // checkpoint.
            const qsizetype target = kill % 4 == 3 ? 0 : kill * 3 / 2 + 1;
            while (readLog(run).steps.size() < target) {
                QVERIFY2(!victim.waitForFinished(5), victim.readAllStandardError());
            }
            QElapsedTimer clock;
            clock.start();
            const int wait = random.below(target == 0 ? 1500 : 500);
            while (clock.elapsed() < wait && readLog(run).steps.size() < kill * 3 / 2 + 4) {
                QThread::msleep(2);
            }
            victim.kill();
            QVERIFY(victim.waitForFinished(-1) && victim.exitStatus() == QProcess::CrashExit);
            QCOMPARE(readRun(run).state, RunState::Interrupted);
            places << readLog(run).steps.size();
        }
        QCOMPARE_GE(places.size(), 10);
        for (int time = 0; time < 2; ++time) { // a finished run is only reported again
            QProcess last;
            last.start(program, {"train", "--resume", run, "--json"});
            QVERIFY(last.waitForFinished(-1));
            QCOMPARE(QJsonDocument::fromJson(last.readAllStandardOutput())["model"],
                     run + "/model.safetensors");
            QVERIFY(modelIn(run) == modelIn(alone));
        }
        QCOMPARE(lossesIn(run), lossesIn(alone));
        QVERIFY(readFile(run + "/checkpoint.safetensors", 1 << 30) ==
                readFile(alone + "/checkpoint.safetensors", 1 << 30));
    }

    void everyKindOfRunResumesExactly_data() {
        QTest::addColumn<QByteArray>("settings");
        for (const char* settings :
             {R"({"epochs": 3, "lr": "0.1", "balance": true})",
              R"({"epochs": 3, "size": 128, "progressive": true, "keep": "last"})",
              R"({"epochs": 3, "head": "concat", "continues": true, "label_smoothing": 0.1})"}) {
            QTest::newRow(settings) << QByteArray(settings);
        }
    }
    void everyKindOfRunResumesExactly() {
        QFETCH(const QByteArray, settings);
        const Folder runs;
        Settings config =
            withJson(withJson(Settings(),
                              {{"weights", m_weights}, {"size", 32}, {"batch_size", 12}, {"device", "cpu"}}),
                     QJsonDocument::fromJson(settings).object());
        std::ignore =
            trainModel(imageData(m_images.dataset()), config, runs.filePath("alone"), m_job, ignore);
        const QString run = runs.filePath("cut");
        config.training.checkpointSeconds = 0;
        interrupt(run, config, 2, m_images); // before the epoch's validation
        interrupt(run, {}, 5, m_images);
        QFile log(run + "/events.jsonl");
        QVERIFY(log.open(QIODevice::Append) && log.write("{\"event\": \"st") > 0 && log.flush());
        QCOMPARE(Classifier::open(run + "/checkpoint.safetensors").card().classes.size(), 2);
        int steps = 0;
        std::ignore = resumeRun(run, m_job, [&](const Event& event) {
            steps += std::holds_alternative<StepEvent>(event) ? 1 : 0;
        });
        QCOMPARE(steps, 6); // five of them replayed
        QVERIFY(modelIn(run) == modelIn(runs.filePath("alone")));
        QCOMPARE(lossesIn(run), lossesIn(runs.filePath("alone")));
    }

    void aRunResumesFromItsStoredPlanAndDerivesNothingAgain() {
        const QString run = m_runs.filePath("planned");
        interrupt(run, quickConfig({{"checkpoint_seconds", 0}}), 1, m_images);
        // Its settings would give 6 steps, on a curve.
        Plan plan = readPlan(run, m_job);
        plan.recipe.phases = {{.steps = 9, .rates = {.low = 0.004, .high = 0.004}, .curve = Constant()}};
        const QByteArray stored = QJsonDocument(toJson(plan)).toJson();

        m_runs.put("planned/plan.json",
                   QByteArray(stored).replace("\"steps_per_epoch\": 3", "\"steps_per_epoch\": 0"));
        VERIFY_REFUSED(resumeRun(run, m_job, ignore), Damaged, "plan.json");
        m_runs.put("planned/plan.json", stored);
        QCOMPARE(resumeRun(run, m_job, ignore).choices, plan.choices);
        QCOMPARE(readLog(run).steps.size(), 9);
        QCOMPARE(readLog(run).steps.last().rate, 0.004);
    }

    void whatStandsInTheWayIsNamed() {
        const Folder images;
        images.putRedAndBlue(10);
        const QString run = m_runs.filePath("troubled");
        const auto resume = [&] { return resumeRun(run, m_job, ignore); };
        VERIFY_REFUSED(resume(), Missing, "troubled");

        Settings config = quickConfig();
        config.training.checkpointSeconds = 0;
        interrupt(run, config, 1, images);

        const QByteArray image = readFile(images.filePath("red/3.png"), 1 << 20);
        images.put("red/3.png", noise({20, 20}, 1));
        VERIFY_REFUSED(resume(), Changed, "3.png");
        images.put("red/3.png", image);
        QVERIFY(QFile::resize(run + "/checkpoint.safetensors", 1 << 20));
        VERIFY_REFUSED(resume(), Damaged, "checkpoint.safetensors");
        QCOMPARE(readRun(run).state, RunState::Failed);

        QVERIFY(QFile::remove(run + "/checkpoint.safetensors"));
        images.putColoured("green/", 5, {0, 180, 0}); // what has come since is not part of the run
        std::optional<RunState> whileRunning;
        const TrainingResult result = resumeRun(run, m_job, [&](const Event& event) {
            if (std::holds_alternative<StartEvent>(event)) {
                VERIFY_REFUSED(resume(), InUse, "troubled");
                VERIFY_REFUSED(deleteRun(run), InUse, "troubled");
                whileRunning = readRun(run).state;
            }
        });
        QCOMPARE(whileRunning, RunState::Running);
        QCOMPARE(dynamic_cast<const Classifier&>(*result.model).card().classes, QStringList({"blue", "red"}));
    }
};

PUPIL_SUITE(ResumeTest);

} // namespace

#include "resume_test.moc"
