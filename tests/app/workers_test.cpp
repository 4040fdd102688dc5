#include "core/base/files.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_log.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

#include <csignal>

using namespace pupil;
using namespace pupil::test;

namespace {

#define VERIFY_DONE(outcome) QVERIFY2((outcome).status == 0, qPrintable((outcome).output + (outcome).errors))

class WorkersTest : public QObject {
    Q_OBJECT
    Folder m_images;
    Folder m_many;
    Folder m_runs;
    QString m_weights;

    [[nodiscard]] QStringList training(const QString& name, const QString& flags) const {
        return QStringList{"train", m_images.path(), "--out", m_runs.filePath(name), "--weights", m_weights} +
               ("--size 32 --batch-size 9 --device cpu --precision fp32 --threads 1 " + flags).split(u' ');
    }

    /// Signals the second worker once the run has taken some steps.
    Outcome harm(const QString& name, int signal, const QString& flags, const QStringList& launcher) {
        QProcess process;
        start(process, training(name, "--epochs 4 " + flags), launcher);
        while (readLog(m_runs.filePath(name)).steps.size() < 2 && !process.waitForFinished(20)) {
        }
        if (const qint64 worker = workerProcess(process.processId(), 1); worker > 0) {
            ::kill(static_cast<pid_t>(worker), signal);
        }
        return outcomeOf(process);
    }

private Q_SLOTS:
    void initTestCase() {
        m_images.putColoured("red/", 23, {6, 0, 0});
        m_images.putColoured("blue/", 11, {0, 0, 6});
        m_many.putColoured("red/", 75, {6, 0, 0});
        m_many.putColoured("blue/", 76, {0, 0, 6});
        m_weights = "none";
        const Outcome first = run(training("first", "--epochs 2"));
        VERIFY_DONE(first);
        m_weights = first.json["model"].toString();
    }

    void idleThreadsSleepUnlessToldOtherwise() {
        const auto settings = [](const QStringList& variables) {
            const Outcome outcome =
                run({"caches"}, QStringList{"env", "-u", "KMP_BLOCKTIME", "KMP_SETTINGS=1"} + variables);
            return outcome.errors.section("Effective settings", -1);
        };
        const QString usual = settings({});
        if (usual.isEmpty()) {
            QSKIP("This LibTorch has GCC's OpenMP.");
        }
        QVERIFY2(usual.contains("KMP_BLOCKTIME=200us"), qPrintable(usual));
        VERIFY_CONTAINS(settings({"KMP_BLOCKTIME=7ms"}), "KMP_BLOCKTIME=7ms");
    }

    void workersTakeOneWorkersSteps_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<int>("workers");
        QTest::newRow("fine-tune") << "--freeze-epochs 1 --epochs 1 --mixup 0.4 --balance" << 2;
        QTest::newRow("one-cycle") << "--schedule one-cycle --epochs 1 --label-smoothing 0.1" << 3;
        QTest::newRow("sgdr") << "--schedule sgdr --epochs 1 --micro-batch 2" << 2;
        QTest::newRow("flat-cos") << "--schedule flat-cos --epochs 1 --freeze" << 2;
        QTest::newRow("constant") << "--schedule constant --epochs 1" << 2;
    }
    /// Under a linear probe the norm statistics are fixed, so nothing depends on how a batch is shared.
    void workersTakeOneWorkersSteps() {
        QFETCH(const QString, flags);
        QFETCH(const int, workers);
        const QString name = QTest::currentDataTag();
        const Outcome shared = workers == 2
                                   ? run(training(name + "2", flags + " --lr 1e-5 --workers 2"))
                                   : run(training(name + "2", flags + " --lr 1e-5"), mpirun(workers));
        VERIFY_DONE(shared);
        QCOMPARE(shared.json["workers"], workers);
        QVERIFY(shared.json["profile"]["seconds"]["exchange"].toDouble() > 0);
        const Outcome alone = run(training(name + "1", flags + " --lr 1e-5"));
        const RunLog one = readLog(m_runs.filePath(name + "1"));
        const RunLog several = readLog(m_runs.filePath(name + "2"));
        QCOMPARE(several.steps.size(), one.steps.size());
        QVERIFY(one.steps.size() >= 3 && one.epochs.last().valid.loss != one.epochs.first().valid.loss);
        for (int i = 0; i < one.steps.size(); ++i) {
            QCOMPARE_LT(std::abs(several.steps[i].loss - one.steps[i].loss), 1e-3 * one.steps[i].loss + 1e-6);
        }
        QCOMPARE(shared.json["confusion"], alone.json["confusion"]);
    }

    /// 151 images are batches of 64, 64 and 23: two workers get 87 and 64, and the fourth of four none.
    void unevenShardsGiveTheSameMetricsAndAnswers() {
        qputenv("OMP_NUM_THREADS", "1");
        m_many.put("red/broken.png", "text");
        const QStringList evaluate{"evaluate", m_weights, m_many.path(), "--device", "cpu"};
        const Outcome alone = run(evaluate);
        for (const Outcome& shared :
             {run(evaluate + QStringList{"--workers", "2"}), run(evaluate, mpirun(4))}) {
            VERIFY_DONE(shared);
            QCOMPARE(shared.json["confusion"], alone.json["confusion"]);
            QCOMPARE(shared.json["metrics"]["accuracy"], alone.json["metrics"]["accuracy"]);
            QCOMPARE_LT(std::abs(shared.json["metrics"]["valid_loss"].toDouble(9) -
                                 alone.json["metrics"]["valid_loss"].toDouble()),
                        1e-6);
        }
        QVERIFY(alone.json["confusion"].isArray());

        const QStringList predict{"predict", m_weights, m_many.path(), "--device", "cpu"};
        const QJsonValue one = run(predict).json;
        const QJsonValue two = run(predict + QStringList{"--workers", "2"}).json;
        QCOMPARE(two["predictions"].toArray().size(), 151);
        QCOMPARE(two["unreadable"].toArray().size(), 1);
        for (int i = 0; i < 151; ++i) {
            const auto red = [i](const QJsonValue& json) {
                return json["predictions"][i]["probabilities"]["red"].toDouble();
            };
            QCOMPARE(two["predictions"][i]["path"], one["predictions"][i]["path"]);
            QCOMPARE_LT(std::abs(red(two) - red(one)), 1e-5);
        }
        const Outcome refused =
            run({"predict", m_many.filePath("red/broken.png"), m_many.path(), "--workers", "2"});
        VERIFY_COMMAND_REFUSED(refused, Unsupported, "broken.png");
        qunsetenv("OMP_NUM_THREADS");
    }

    void theRateFinderWorks() {
        QStringList command = training("unused", "--steps 12 --end-lr 1e-4 --workers 2");
        command.remove(2, 2);
        command.first() = "lr-find";
        const Outcome outcome = run(command);
        VERIFY_DONE(outcome);
        QCOMPARE(outcome.json["losses"].toArray().size(), 12);
        QVERIFY(outcome.json["suggestions"]["valley"].toDouble() > 1e-7);
    }

    void tooManyWorkersAreRefused() {
        VERIFY_COMMAND_REFUSED(run(training("few", "--workers 5")), TooLittleData, "5 workers");
        VERIFY_COMMAND_REFUSED(run({"predict", m_weights, m_images.path(), "--workers", "4000"}), OverLimit,
                               "4000");
        qputenv("OMPI_COMM_WORLD_SIZE", "2");
        const Outcome foreign = run(training("foreign", "--epochs 1"));
        qunsetenv("OMPI_COMM_WORLD_SIZE");
        VERIFY_COMMAND_REFUSED(foreign, Mismatch, "2 workers", "--mpi=pmi2");
    }

    void aLostWorkerEndsTheOthersAndLeavesACheckpoint_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<bool>("underMpirun");
        QTest::addColumn<QString>("message");
        QTest::newRow("killed") << SIGKILL << false << "A worker (has died|can no longer be reached)";
        QTest::newRow("stuck") << SIGSTOP << false << "A worker has not answered for 10 s";
        // The launcher may kill the first worker before that has said anything.
        QTest::newRow("killed under mpirun") << SIGKILL << true << "";
    }
    void aLostWorkerEndsTheOthersAndLeavesACheckpoint() {
        QFETCH(const int, signal);
        QFETCH(const bool, underMpirun);
        QFETCH(const QString, message);
        const QString name = QTest::currentDataTag();
        qputenv("PUPIL_WORKER_SECONDS", "10");
        const Outcome outcome = underMpirun ? harm(name, signal, "--keep last", mpirun(2))
                                            : harm(name, signal, "--workers 2", {});
        qunsetenv("PUPIL_WORKER_SECONDS");
        QVERIFY(outcome.status != 0);
        if (!underMpirun) {
            VERIFY_CONTAINS(outcome.errors, QRegularExpression(message));
            VERIFY_CONTAINS(outcome.errors, "The run has a checkpoint");
            VERIFY_CONTAINS(readRun(m_runs.filePath(name)).record.failure, QRegularExpression(message));
        }

        const Outcome resumed = run({"train", "--resume", m_runs.filePath(name), "--workers", "1"});
        VERIFY_DONE(resumed);
        VERIFY_CONTAINS(resumed.errors, "The run began on cpu with 2 workers. From step");
        const RunLog log = readLog(m_runs.filePath(name));
        QCOMPARE(log.steps.size(), 4 * log.start.stepsPerEpoch);
    }

    void anotherWorkersFailureIsTheRunsFailure() {
        useDouble("none"); // which the second worker is then kept from finding
        QStringList launcher = mpirun(1);
        QStringList both = training("half", "--epochs 1");
        both[both.indexOf("cpu")] = "plugin";
        launcher << QCoreApplication::applicationDirPath() + "/pupil-cli" << both << "--json" << ":" << "-n"
                 << "1"
                 << "-env" << "PUPIL_TORCH_PLUGIN" << "absent.so";
        const Outcome outcome = run(both, launcher);
        qunsetenv("PUPIL_TORCH_PLUGIN");
        QVERIFY(outcome.status != 0);
        VERIFY_CONTAINS(readRun(m_runs.filePath("half")).record.failure,
                        QRegularExpression("^Worker 2 of 2, on .*absent.so: The plug-in cannot be loaded"));
    }

    void workersMeetAcrossNetworkNamespaces() {
        const Outcome outcome =
            run(training("hosts", "--epochs 1"), {"bash", PUPIL_TWO_HOSTS, mpirun(2).first()});
        if (outcome.status == 77) {
            QSKIP("Network namespaces need root and iproute2.");
        }
        VERIFY_DONE(outcome);
        QCOMPARE(outcome.json["workers"], 2);
        const qint64 gradientBytes = qint64{4} * 11'000'000;
        QCOMPARE_GT(outcome.errors.trimmed().section(u'\n', -1).toLongLong(),
                    readLog(m_runs.filePath("hosts")).steps.size() * gradientBytes);
    }
};

PUPIL_SUITE(WorkersTest);

} // namespace

#include "workers_test.moc"
