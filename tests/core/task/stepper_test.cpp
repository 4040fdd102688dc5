#include "core/device/backend.h"
#include "core/device/drivers.h"
#include "core/distributed/launch.h"
#include "core/selftest/self_test.h"
#include "core/task/image_task.h"
#include "core/task/stepper.h"
#include "core/task/trainer.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QLibrary>

#include <ATen/CPUGeneratorImpl.h>

using namespace pupil;
using namespace pupil::test;

namespace {

/// A network with dropout, and one batch of 11, which no number of workers or passes divides evenly.
struct Bench {
    explicit Bench(const MachineSettings& config = {.device = "cpu"}, ProcessGroup* processGroup = nullptr)
        : type(scalarTypeOf(config.precision)), device(torchDevice(config.device)) {
        network.randomise(1);
        network.to(device);
        if (config.device == "xla") {
            network.runBackboneOnXla();
        }
        stepper = std::make_unique<Stepper>(
            network, Settings{.machine = config}, processGroup,
            [this](const Event& event) { notices << std::get<NoticeEvent>(event).text; });
    }

    /// All gradients in one row.
    at::Tensor gradients(const std::function<void(const Rows&)>& afterForward = {}) {
        loss = stepper->differentiate(11, [&](const Rows& rows) {
            const Pass pass{.training = true,
                            .fixedNorms = fixedNorms,
                            .random = at::detail::createCPUGenerator(3),
                            .rows = rows,
                            .type = type};
            const at::Tensor logits =
                network.forward(input.narrow(0, rows.first, rows.count).to(device), pass);
            if (afterForward) {
                afterForward(rows);
            }
            return -logits.log_softmax(1).select(1, 0).sum() * (weight / 11);
        });
        std::vector<at::Tensor> rows;
        for (const at::Tensor& parameter : network.parameters()) {
            if (parameter.requires_grad()) {
                rows.push_back(std::exchange(parameter.mutable_grad(), {}).cpu().flatten());
            }
        }
        return at::cat(rows).to(at::kDouble);
    }
    [[nodiscard]] at::Tensor statistics() const { return at::cat(network.buffers()).cpu(); }

    at::ScalarType type;
    at::Device device;
    Network network{{.outputs = 3}};
    at::Tensor input = at::randn({11, 3, 33, 36}, at::detail::createCPUGenerator(2));
    std::unique_ptr<Stepper> stepper;
    bool fixedNorms = true;
    double weight = 1;
    double loss = 0;
    QStringList notices;
};

double errorIn(const at::Tensor& got, const at::Tensor& expected) {
    return ((got - expected).norm() / expected.norm()).item<double>();
}

class StepperTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aSplitBatchHasTheWholeOnesGradients() {
        Bench whole;
        Bench split({.device = "cpu", .microBatch = 4});
        QList<int> counts;
        QCOMPARE_LT(
            errorIn(split.gradients([&](const Rows& rows) { counts << rows.count; }), whole.gradients()),
            1e-5);
        QCOMPARE(counts, QList({3, 4, 4}));
        QCOMPARE_LT(std::abs(split.loss - whole.loss), 1e-5);
    }

    void anAttemptThatRanOutOfMemoryLeavesNoTrace() {
        Bench planned({.device = "cpu", .microBatch = 3});
        Bench surprised;
        planned.fixedNorms = surprised.fixedNorms = false;
        const auto within = [](int most) {
            return [most](const Rows& rows) {
                if (rows.count > most) {
                    throw std::bad_alloc();
                }
            };
        };
        QVERIFY(surprised.gradients(within(5)).equal(planned.gradients())); // 5 fit, and then 6 do not
        QVERIFY(surprised.statistics().equal(planned.statistics()));
        VERIFY_CONTAINS(surprised.notices.last(), "4 parts");
        VERIFY_REFUSED(surprised.gradients(within(1)), Memory);
        QVERIFY(surprised.statistics().equal(planned.statistics()));
    }

    void lossScalingKeepsTinyGradientsAndBacksOffFromLargeOnes() {
        useDouble("none");
        const at::Tensor exact = Bench().gradients().slice(0, 0, 9408); // the first convolution's
        const auto errorAt = [&](double weight, Precision scaling) {
            Bench bench({.device = "plugin", .precision = scaling});
            bench.type = at::kHalf;
            bench.weight = weight;
            return errorIn(bench.gradients().slice(0, 0, 9408) / weight, exact);
        };
        QCOMPARE_GT(errorAt(1e-5, Precision::Fp32), 0.5);
        QCOMPARE_LT(errorAt(1e-5, Precision::Fp16), 0.1);
        QCOMPARE_LT(errorAt(1e3, Precision::Fp16), 0.1);
    }

    void aStepWaitsForTheDeviceOnce_data() {
        QTest::addColumn<QString>("task");
        QTest::addColumn<QString>("precision");
        QTest::newRow("classifier") << "images" << "fp32";
        QTest::newRow("with loss scaling") << "images" << "fp16";
        QTest::newRow("detector") << "detect" << "fp32";
    }
    void aStepWaitsForTheDeviceOnce() {
        QFETCH(const QString, task);
        QFETCH(const QString, precision);
        useDouble("none");
        const Folder folder;
        folder.putRedAndBlue(10);
        Dataset dataset = folder.dataset();
        if (task == u"detect") {
            dataset.annotated = AnnotationKind::Boxes;
            for (Item& item : dataset.items) {
                item.boxes = {{.label = item.labels.first(), .area = {2, 2, 12, 12}}};
            }
        }
        Job job;
        const Settings settings =
            quickConfig({{"task", task}, {"device", "plugin"}, {"precision", precision}, {"size", 64}});
        const Plan plan = settings.definition().plan(imageData(dataset), settings, job);
        const auto trainer = settings.definition().makeTrainer(plan, job, {});
        trainer->beginPhase(false);
        const auto waits =
            reinterpret_cast<int (*)()>(QLibrary::resolve(torchPluginPath(), "pupilDoubleWaits"));
        int fewest = std::numeric_limits<int>::max(); // a step that overflows is done again
        for (int step = 0; step < 3; ++step) {
            const int before = waits();
            trainer->step({.step = step, .rates = std::vector<double>(trainer->groupCount(), 1e-5)});
            fewest = std::min(fewest, waits() - before);
        }
        QCOMPARE(fewest, 1);
    }

    void xlaGivesTheCpusGradientsAndStatistics() {
        if (!QFile::exists(PUPIL_XLA_CPU_PLUGIN)) {
            QSKIP("This build has no XLA plug-in for the CPU.");
        }
        qputenv("PUPIL_XLA_PLUGIN", PUPIL_XLA_CPU_PLUGIN);
        for (const Precision precision : realPrecisions) {
            for (const Family family : {Family::Convolution, Family::Pooling, Family::Normalisation}) {
                const Check result = check("xla", family, precision);
                QVERIFY2(result.outcome == Check::Outcome::Passed, qPrintable(findingOf(result)));
            }
        }
        Bench cpu;
        Bench xla({.device = "xla"});
        QCOMPARE_LT(errorIn(xla.gradients(), cpu.gradients()), 1e-3);
        for (Bench* bench : {&cpu, &xla}) {
            bench->fixedNorms = false;
            bench->network.setFrozen(true);
        }
        QCOMPARE_LT(errorIn(xla.gradients(), cpu.gradients()), 2e-2);
        QCOMPARE_LT(errorIn(xla.statistics(), cpu.statistics()), 1e-5);
    }

    void workersHaveOneWorkersGradients() {
        for (const int workers : {2, 3}) {
            const QStringList command = mpirun(workers) << QCoreApplication::applicationFilePath()
                                                        << "stepper_test" << "asAWorker";
            QProcess launcher;
            launcher.start(command.first(), command.sliced(1));
            const Outcome outcome = outcomeOf(launcher);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.output + outcome.errors));
            QCOMPARE(outcome.output.count("PASS   : StepperTest::asAWorker"), workers);
            qInfo("%d workers: %s", workers,
                  qPrintable(outcome.output.split(u'\n').filter("difference").value(0)));
        }
    }

    /// The other side of the test above.
    void asAWorker() {
        const std::unique_ptr<ProcessGroup> processGroup = joinProcessGroup();
        if (!processGroup) {
            QSKIP("It runs only under a launcher.");
        }
        Bench alone;
        Bench joined({.device = "cpu"}, processGroup.get());
        const at::Tensor expected = alone.gradients();
        const at::Tensor got = joined.gradients();
        qInfo("relative difference %g, largest %g", errorIn(got, expected),
              (got - expected).abs().max().item<double>());
        QCOMPARE_LT(errorIn(got, expected), 1e-5);
        QCOMPARE_LT((got - expected).abs().max().item<double>(), 1e-5);
        QCOMPARE_LT(std::abs(joined.loss - alone.loss), 1e-5);
        QCOMPARE_GT(joined.stepper->exchange()->shareSentEarly(), 0.9);

        useDouble("none");
        Bench onDevice({.device = "plugin"}, processGroup.get());
        const auto waits =
            reinterpret_cast<int (*)()>(QLibrary::resolve(torchPluginPath(), "pupilDoubleWaits"));
        int before = 0;
        QCOMPARE_LT(errorIn(onDevice.gradients([&](const Rows& /*rows*/) { before = waits(); }), expected),
                    1e-4);
        QCOMPARE(waits() - before, 1 + std::ssize(onDevice.network.parameters())); // which gradients() reads
        QCOMPARE_GT(onDevice.stepper->exchange()->shareSentEarly(), 0.9);

        // One worker's lack of memory makes all split, also with a frozen backbone.
        alone.network.setFrozen(true);
        joined.network.setFrozen(true);
        const at::Tensor split = joined.gradients([&](const Rows& rows) {
            if (processGroup->place().rank == 1 && rows.count > 3) {
                throw std::bad_alloc();
            }
        });
        QCOMPARE_LT(errorIn(split, alone.gradients()), 1e-5);
        QCOMPARE(joined.notices.size(), 1);

        joined.fixedNorms = false;
        joined.gradients();
        const at::Tensor statistics = joined.statistics();
        const QByteArray own(static_cast<const char*>(statistics.data_ptr()),
                             static_cast<qsizetype>(statistics.nbytes()));
        QVERIFY(processGroup->broadcast(own) == own && !statistics.equal(alone.statistics()));
        processGroup->leave();
    }
};

PUPIL_SUITE(StepperTest);

} // namespace

#include "stepper_test.moc"
