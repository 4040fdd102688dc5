#include "core/base/files.h"
#include "core/device/drivers.h"
#include "core/device/findings.h"
#include "core/distributed/launch.h"
#include "core/nn/architecture.h"
#include "core/runs/planning.h"
#include "core/task/image_task.h"
#include "core/training/profile.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonArray>
#include <QScopeGuard>
#include <QSettings>

using namespace pupil;
using namespace pupil::test;

namespace {

/// With a speed in fp32, bf16 and fp16, as far as those are given.
Device timed(const QString& name, const QList<double>& speeds) {
    Device device{.name = name, .title = name, .precisions = {}};
    for (size_t i = 0; const double speed : speeds) {
        device.checks.append({.family = Family::Speed,
                              .precision = device.precisions.emplace_back(realPrecisions.at(i++)),
                              .value = speed});
    }
    return device;
}

QString findingsOn(const Machine& machine, const QList<Device>& devices = deviceKinds().first(1)) {
    return findingsOf({.machine = machine, .devices = devices}).join(u'\n');
}

class DeviceTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void autoTakesTheFastestThatPassed() {
        QList<Device> devices{timed("cpu", {20}), {.name = "cuda:0", .reason = "No driver."}};
        QCOMPARE(chooseDevice("auto", devices).name, "cpu");
        VERIFY_REFUSED(chooseDevice("cuda", devices), Unsupported, "cuda", "No driver.", "auto, cpu.");
        VERIFY_REFUSED(chooseDevice("tpu", devices), Missing, "tpu");
        devices << timed("xpu", {15});
        QCOMPARE(chooseDevice("auto", devices).name, "cpu");
        VERIFY_CONTAINS(findingsOn({}, devices), "xpu is slower than the CPU: 15.0 images/s against 20.0");
        devices << timed("mps", {18, 50}) << timed("xla", {900});
        devices.last().reason = "Wrong.";
        QCOMPARE(chooseDevice("auto", devices).name, "mps");
        QCOMPARE(chooseDevice("CPU", devices).name, "cpu");
    }

    void precisionComesFromTheCheck() {
        const auto automatic = [](const QList<double>& speeds) {
            return choosePrecision(Precision::Auto, timed("x", speeds));
        };
        QCOMPARE(automatic({100, 110, 120}), Precision::Fp32);
        QCOMPARE(automatic({100, 200, 210}), Precision::Bf16);
        QCOMPARE(automatic({100, 50, 210}), Precision::Fp16);
        Device device = timed("x", {100, 300});
        VERIFY_REFUSED(choosePrecision(Precision::Fp16, device), Unsupported, "fp16");
        device.checks.prepend({.precision = Precision::Bf16, .outcome = Check::Outcome::Wrong, .value = 0.5});
        QCOMPARE(choosePrecision(Precision::Auto, device), Precision::Fp32);
        VERIFY_REFUSED(choosePrecision(Precision::Bf16, device), Unsupported, "bf16", "50.0%");
        VERIFY_CONTAINS(slownessOf(timed("x", {100, 40}), Precision::Bf16, {}).join(u' '),
                        "bf16 is slower than fp32");
    }

    void emulationAndMismatchesAreNamedWithTheirRemedies() {
        VERIFY_CONTAINS(findingsOn({.buildArchitecture = "x86_64", .architecture = "arm64"}),
                        "Install the build for arm64");
        VERIFY_CONTAINS(findingsOn({.versions = {{"LibTorch", "2.14.1", "2.15.0"}}}),
                        "built with LibTorch 2.14.1, but 2.15.0 is loaded. Take the other copy");
        VERIFY_CONTAINS(findingsOn({.versions = {{"Qt", "6.12.0", "6.9.0"}}}), "Qt 6.12.0, but 6.9.0");
        QCOMPARE(findingsOn({.versions = {{"LibTorch", "2.14.1", "2.14.2"},
                                          {"Qt", "6.8.0", "6.9.0"},
                                          {"driver", "", "5"}}}),
                 "");
        QCOMPARE(findingsOn({.versions = thisMachine().versions}), "");
    }

    void aGpuThatCannotBeUsedIsNamed() {
        const Folder bus;
        for (const auto& [slot, vendor, kind] :
             {std::tuple("a", "0x10de\n", "0x030200\n"), {"b", "0x8086\n", "0x020000\n"}}) {
            bus.put(fill("%1/vendor", slot), vendor);
            bus.put(fill("%1/class", slot), kind);
        }
        Machine machine{.gpuMakers = gpuMakers(bus.path())};
        QCOMPARE(machine.gpuMakers, QStringList{"NVIDIA"});
        QList<Device> devices{{.name = "cpu"}, {.name = "cuda:0", .reason = "Not built."}};
        VERIFY_CONTAINS(findingsOn(machine, devices),
                        "cannot use. Not built. Install NVIDIA's driver. Get the package pupil-cu126");
        machine.versions.append({.name = "NVIDIA driver", .loaded = "580.1"});
        VERIFY_CONTAINS(findingsOn(machine, devices), "Not built. Get the package pupil-cu126");
        devices.last().reason.clear();
        QCOMPARE(findingsOn(machine, devices), "");
    }

    void theDoctorChecksTheCpuAndRemembersUntilSomethingChanges() {
        const Outcome first = run({"doctor"});
        QCOMPARE(first.status, 0);
        QCOMPARE(first.json["versions"]["libtorch"]["loaded"],
                 first.json["versions"]["libtorch"]["compiled"]);
        QStringList names;
        for (const QJsonValue device : first.json["devices"].toArray()) {
            names << device["name"].toString();
            QCOMPARE(device["usable"].toBool(), device["reason"].toString().isEmpty());
        }
        QCOMPARE(names.filter(QRegularExpression("^(cpu|cuda:0|mps|xpu|xla)$")).size(), 5);
        const Device cpu = deviceFromJson(first.json["devices"][0]);
        QVERIFY2(cpu.isUsable() && cpu.speed() > 0, qPrintable(first.output));
        QCOMPARE(cpu.checks.size(), cpu.precisions.size() * std::ssize(familyChoices));
        QVERIFY(cpu.checks.first().value > 0); // 32 bits were held against 64
        QCOMPARE(run({"doctor"}).json["devices"], first.json["devices"]);

        qputenv("PUPIL_XLA_PLUGIN", "absent.so");
        const Outcome second = run({"doctor"});
        qunsetenv("PUPIL_XLA_PLUGIN");
        QVERIFY(deviceFromJson(second.json["devices"][0]).speed() != cpu.speed());
        VERIFY_CONTAINS(second.json["devices"].toArray().last()["reason"].toString(),
                        QRegularExpression("absent.so: This is not a PJRT plug-in|no XLA support"));
    }

    void batchesAreSplitToFitTheMemory() {
        const Folder folder;
        folder.putRedAndBlue(50);
        const auto fitted = [data = imageData(folder.dataset())](qint64 megabytes, int workers,
                                                                 const QString& model = "resnet18") {
            const Settings settings = withJson(Settings(), {{"model", model},
                                                            {"preset", "balanced"},
                                                            {"size", 512},
                                                            {"batch_size", 64},
                                                            {"workers", workers}});
            Job job;
            Plan plan = settings.definition().plan(data, settings, job);
            fitInto(megabytes << 20, plan);
            return plan;
        };
        QCOMPARE(fitted(64'000, 1).settings.machine.microBatch, std::nullopt);
        const Plan tight = fitted(4000, 1);
        const qint64 perImage = qint64{backboneNamed("resnet18").trainingBytesPerPixel} * 512 * 512;
        QCOMPARE(tight.settings.machine.microBatch, (qint64{3100} << 20) / perImage);
        VERIFY_CONTAINS(tight.machineWarnings.join(u' '), QRegularExpression("^64 images .* 3.9 GB"));
        // Auto is fitted as the model that it stands for, which keeps more of each image.
        const std::optional<int> ofMobileNet =
            fitted(4000, 1, "mobilenetv3-large").settings.machine.microBatch;
        QVERIFY(ofMobileNet && ofMobileNet < tight.settings.machine.microBatch);
        QCOMPARE(fitted(4000, 1, "auto").settings.machine.microBatch, ofMobileNet);
        QCOMPARE(fitted(4000, 8).settings.machine.microBatch, std::nullopt);
        VERIFY_REFUSED(fitted(950, 1), OverLimit, "2 images", "0.9 GB");
    }

    void theShellOfSrunIsNoLaunch() {
        const auto workers = [](const QString& variables, bool hasTerminal) {
            QProcessEnvironment environment;
            for (const QString& variable : variables.split(u' ')) {
                environment.insert(variable.section(u'=', 0, 0), variable.section(u'=', 1));
            }
            return launchedWorkers(environment, hasTerminal);
        };
        const QString step = "SLURM_STEP_NUM_TASKS=4 PMI_SIZE=4";
        const QString shell = step + " SLURM_PTY_PORT=1234";
        QCOMPARE(workers(step, false), 4);
        QCOMPARE(workers(shell, true), 1);
        QCOMPARE(workers(shell, false), 4); // another srun, from that shell
        QCOMPARE(workers(shell + " PMI_SIZE=2 MPI_LOCALNRANKS=2", true), 2);
        QCOMPARE(workers(shell + " OMPI_COMM_WORLD_SIZE=3", true), 3);
    }

    void aGpuGetsLargerBatches() {
        const auto batchOn = [](const char* device) {
            const Settings settings = withJson(Settings(), {{"device", device}, {"search", false}});
            return settings.definition().recipe(settings, {.trainingCount = 50'000}).batchSize;
        };
        QCOMPARE(batchOn("cpu"), 64);
        QCOMPARE(batchOn("cuda:0"), 256);
    }

    void autoTimesThePrecisionOnTheModelThatWillRun() {
        useDouble("none");
        const auto restore = qScopeGuard([] { qunsetenv("PUPIL_TORCH_PLUGIN"); });
        const Folder folder;
        folder.putRedAndBlue(10);
        // As if they had been timed: only MobileNetV3 gains from bf16.
        QSettings pace(cacheFolder() + "/pace.ini", QSettings::IniFormat);
        for (const QString model : {"resnet18", "mobilenetv3-large"}) {
            for (const QString precision : {"fp32", "bf16", "fp16"}) {
                pace.setValue(fill("%1-%2-plugin-%3-224-16/training", PUPIL_VERSION, model, precision),
                              model != u"resnet18" && precision == u"bf16" ? 0.5 : 1);
            }
        }
        pace.sync();
        Job job;
        const auto chosenFor = [&](const char* model) {
            const Settings settings =
                quickConfig({{"model", model}, {"device", "plugin"}, {"precision", "auto"}});
            return settled(makePlan(imageData(folder.dataset()), settings, job), 0, job, {})
                .settings.machine.precision;
        };
        QCOMPARE(chosenFor("resnet18"), Precision::Fp32);
        QCOMPARE(chosenFor("mobilenetv3-large"), Precision::Bf16);
    }

    void theBottleneckIsNamed() {
        Profile profile{.steps = 1};
        profile[Activity::Forward] = 2;
        profile[Activity::Backward] = 4;
        profile[Activity::Decoding] = 9;
        QCOMPARE(bottleneckOf(profile).key, "backward");
        profile[Activity::Waiting] = 4;
        VERIFY_CONTAINS(bottleneckOf(profile).text, "decoding: 40.0% of the time");
        profile[Activity::Augmenting] = 10;
        QCOMPARE(bottleneckOf(profile).key, "augment");
        profile[Activity::Exchange] = 4.5;
        QCOMPARE(bottleneckOf(profile).key, "exchange");
        profile.fallbacks.append({.name = "aten::pool", .calls = 3, .seconds = 5});
        VERIFY_CONTAINS(bottleneckOf(profileFromJson(toJson(profile))).text, "above all aten::pool");
    }
};

PUPIL_SUITE(DeviceTest);

} // namespace

#include "device_test.moc"
