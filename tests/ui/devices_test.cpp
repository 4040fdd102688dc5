#include "core/api/device_work.h"
#include "core/base/files.h"
#include "core/device/crashes.h"
#include "core/device/findings.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"

#include <QSignalSpy>
#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

constexpr const char* folderVariable = "PUPIL_TEST_CRASH_FOLDER";

/// The test double's faults in training show on images of 40 x 40.
Settings onTheDouble() {
    return quickConfig({{"size", 40}, {"device", "plugin"}});
}

void beginTraining(WindowDriver& app, const QString& folder,
                   const std::function<void(Settings&)>& change = {}) {
    app.openAndWait(folder);
    app.goTo(Step::Train);
    app.bench.project.edit([&](Settings& settings) {
        settings = onTheDouble();
        if (change) {
            change(settings);
        }
    });
    app.settle();
    app.click("train");
}

bool hasEnded(WindowDriver& app) {
    const bool ended = QTest::qWaitFor(
        [&] { return app.bench.training.hasBegun() && !app.bench.training.runner().isRunning(); }, patience);
    app.settle();
    return ended;
}

class DevicesTest : public QObject {
    Q_OBJECT
    std::unique_ptr<Folder> m_images;

    static void goOnWithTheCpu(WindowDriver& app, int fromStep) {
        app.click("resumeOnCpu");
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainSuccess"), "Finished");
        VERIFY_CONTAINS(app.shownText("runNotices"),
                        fill("began on plugin. From step %1 it goes on on cpu", fromStep));
        QCOMPARE(readLog(app.bench.runs.runs().first().path).steps.size(), 6);
    }

private Q_SLOTS:
    void init() {
        m_images = std::make_unique<Folder>();
        m_images->putRedAndBlue(15);
    }

    void aFaultyDeviceIsAFinding_data() {
        QTest::addColumn<QString>("finding");
        QTest::newRow("crashes")
            << "It crashed in its check (convolution, fp32). It said: \"the double's driver has given up\"";
        QTest::newRow("hangs") << "It did not answer in its check (convolution, fp32)";
        QTest::newRow("wrong")
            << "It gave wrong numbers in its check (convolution, fp32): they are 33.1% off";
        QTest::newRow("crashes-on-load") << "Its driver crashed on starting";
    }
    void aFaultyDeviceIsAFinding() {
        QFETCH(const QString, finding);
        useDouble(QTest::currentDataTag());
        QDir(cacheFolder() + "/devices").removeRecursively();
        qputenv("PUPIL_CHECK_SECONDS", QTest::currentDataTag() == QByteArray("hangs") ? "20" : "");
        WindowDriver app;
        app.goTo(Step::Settings);
        app.settle();
        QVERIFY(!app.bench.devices.list().last().isUsable());
        QVERIFY(!app.shownText("deviceChoice").contains("Plug-in") &&
                app.shownText("deviceChoice").contains("Auto trains on"));
        app.find<QTableView>("deviceTable")
            .selectRow(app.find<QTableView>("deviceTable").model()->rowCount() - 1);
        VERIFY_CONTAINS(app.shownText("deviceReason"), finding);
        app.click("copyReport");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), finding);

        beginTraining(app, m_images->path());
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainFailure"), finding);
        QVERIFY(app.window.isVisible());
    }

    void aFailedRecurrentLayerBansNoDevice() {
        useDouble("bad-recurrent");
        Job job;
        const DeviceReport report = checkDevices(Checking::Again, job);
        QVERIFY(report.devices.last().isUsable());
        QCOMPARE_GT(report.devices.last().speedIn(Precision::Fp32), 0);
        VERIFY_CONTAINS(findingsOf(report).join(u' '),
                        "a library such as cuDNN is not the one that LibTorch was built with");
    }

    /// In other processes, since a back end keeps the operators that it had when it was loaded.
    void aLackingOperatorRunsOnTheCpuAndIsListed() {
        useDouble("lacks");
        QDir(cacheFolder() + "/devices").removeRecursively();
        WindowDriver app;
        app.goTo(Step::Settings);
        app.settle();
        QCOMPARE(app.cells("devices", 1).last(), "Usable");
        app.find<QTableView>("deviceTable")
            .selectRow(app.find<QTableView>("deviceTable").model()->rowCount() - 1);
        VERIFY_CONTAINS(app.cells("deviceChecks", 1).value(0), "Passed");
        VERIFY_CONTAINS(app.cells("deviceChecks", 1).value(1), "Uses the CPU: aten::max_pool2d");

        beginTraining(app, m_images->path(),
                      [](Settings& settings) { settings.machine.precision = Precision::Fp16; });
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainSuccess") + app.shownText("trainFailure"), "Finished");
        VERIFY_CONTAINS(app.shownText("runNotices"), "Operators that the device lacks run on the CPU");
        app.find<QTabWidget>("trainTabs").setCurrentIndex(3);
        VERIFY_CONTAINS(app.shownText("bottleneck"), "The bottleneck is");
        const qsizetype row = app.cells("fallbacks", 0).indexOf("aten::max_pool2d_with_indices_backward");
        QCOMPARE_GE(app.cells("fallbacks", 1).value(row).toInt(), 6); // a step that overflows is done again
    }

    /// Before any test loads the double into this process.
    void noFirstCrashTakesTheWindowDown_data() {
        QTest::addColumn<QString>("use");
        for (const char* use : {"training", "search", "folds", "estimate", "assistant"}) {
            QTest::newRow(use) << use;
        }
    }
    void noFirstCrashTakesTheWindowDown() {
        QFETCH(const QString, use);
        useDouble("crashes-in-use");
        forgetCrashes();
        m_images->putColoured("green/", use == "assistant" ? 100 : 0, {0, 180, 0});
        WindowDriver app;
        app.openAndWait(m_images->path());
        app.bench.project.setSettings(onTheDouble());
        app.settle();
        QSignalSpy failures(&app.bench.training, &TrainingState::failed);
        if (use == "training") {
            app.bench.training.train();
        } else if (use == "search") {
            app.bench.training.findRate();
        } else if (use == "folds") {
            app.bench.training.crossValidate(2);
        } else if (use == "estimate") {
            QSignalSpy untimed(&app.bench.training.estimator(), &JobRunner::failed);
            app.goTo(Step::Train);
            QVERIFY(untimed.wait(patience));
        } else {
            app.bench.assistant.config.framing.size = 40;
            app.bench.assistant.start();
            app.settle();
            QCOMPARE(app.bench.assistant.problem(), "");
            QCOMPARE(app.bench.assistant.unembedded(), 0);
        }
        app.finishTraining();
        QCOMPARE(failures.size(), use == "estimate" || use == "assistant" ? 0 : 1);
        QVERIFY(hasCrashed("plugin"));
        forgetCrashes();
    }

    void aSoundDeviceWorksWithoutEnteringTheWindow() {
        useDouble("none");
        m_images->putColoured("green/", 100, {0, 170, 0});
        Job job;
        const Dataset dataset = m_images->dataset();
        const EmbeddingConfig embedding{.weights = noWeights, .framing = {.size = 33}, .device = "plugin"};
        int partials = 0;
        const Features features =
            device_work::embed(dataset, embedding, job, {}, [&](const Features& /*soFar*/) { ++partials; });
        QCOMPARE(features.rows.size(), 130);
        QCOMPARE(partials, 0); // which the CPU would have given
        QCOMPARE_GT(device_work::speedOf(backboneNamed("resnet18"), "plugin", job), 0);
        Settings settings = onTheDouble();
        settings.added["model"] = "resnet18";
        for (const QString task : {"images", "anomaly"}) {
            settings.task = task;
            const Dataset unlabelled =
                m_images->dataset({.labels = LabelRule{.kind = LabelRule::Kind::None}});
            QCOMPARE(device_work::estimatePresets(imageData(task == "images" ? dataset : unlabelled),
                                                  settings, job)
                         .size(),
                     3);
        }
        const Folder runs;
        const Classifier classifier =
            Classifier::open(trainModel(imageData(dataset), quickConfig(), runs.filePath("run"), job,
                                        [](const Event& /*event*/) {})
                                 .modelPath)
                .withPolicy({.unsureBelow = 0.6});
        const QStringList paths{m_images->path(), runs.put("broken.png", "no image")};
        const Predictions here = classifier.predict(paths, job);
        const Predictions there = device_work::predict(classifier, paths, Looks::One, "plugin", job);
        QCOMPARE(there.unreadable, here.unreadable);
        QCOMPARE(there.answers.size(), 130);
        double largest = 0;
        for (int i = 0; const Prediction& answer : there.answers) {
            const Prediction& expected = here.answers[i++];
            QCOMPARE(QStringList{answer.path} + answer.labels, QStringList{expected.path} + expected.labels);
            QCOMPARE(answer.isUnsure(), expected.isUnsure());
            largest = std::max(largest, std::abs(answer.probabilities[0] - expected.probabilities[0]));
        }
        QVERIFY(largest > 0 && largest < 1e-4); // other arithmetic has made them
        QFile maps("/proc/self/maps");
        QVERIFY(!maps.open(QIODevice::ReadOnly) || !maps.readAll().contains("pupil-double"));
    }

    void aTaskWithNoEstimateNeedsNoDevice() {
        Job job;
        const Settings settings{.task = "generate", .machine = {.device = "cuda:99"}};
        QVERIFY(device_work::estimatePresets(imageData(m_images->dataset()), settings, job).isEmpty());
    }

    void withTooLittleMemoryBatchesAreSplit() {
        useDouble("small-memory");
        WindowDriver app;
        beginTraining(app, m_images->path());
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainSuccess") + app.shownText("trainFailure"), "Finished");
        VERIFY_CONTAINS(app.shownText("runNotices"),
                        "ran out of memory. Each batch now goes through in 3 parts of up to 2");

        // The model opens on either device, and answers alike.
        const auto red = [&](const QString& device) {
            Job job;
            return Classifier::open(app.bench.model.path(), device)
                .predict({m_images->path()}, job)
                .answers.last()
                .probabilities.last();
        };
        QCOMPARE_LT(std::abs(red("cpu") - red("plugin")), 1e-4);
    }

    void aChildThatCannotSaveItsModelPutsItElsewhere() {
        useDouble("none");
        WindowDriver app;
        connect(
            &app.bench.training, &TrainingState::trainingEvent, this,
            [&] {
                const QDir runs(app.bench.data.view().runsFolder);
                runs.mkdir(runs.entryList(QDir::Dirs | QDir::NoDotAndDotDot).value(0) + "/model.safetensors");
            },
            Qt::SingleShotConnection);
        beginTraining(app, m_images->path());
        QVERIFY(hasEnded(app));
        const QString saved = app.bench.model.path();
        VERIFY_CONTAINS(app.shownText("runNotices"), QFileInfo(saved).path() + " instead");
        QVERIFY(!saved.startsWith(m_images->path()));
        QCOMPARE(Classifier::open(saved).card().classes, QStringList({"blue", "red"}));
    }

    void aDeviceThatFailsLeavesACheckpointForAnother() {
        useDouble("fails-later");
        WindowDriver app;
        beginTraining(app, m_images->path(),
                      [](Settings& settings) { settings.training.checkpointSeconds = 3600; });
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainFailure"),
                        "The device plugin has failed. A library reported: device lost");
        goOnWithTheCpu(app, 4);
    }

    void aCrashWithItsOwnProcessOffIsRemembered() {
        useDouble("crashes-later");
        qputenv(folderVariable, m_images->path().toUtf8());
        qputenv("PUPIL_TEST_CACHE", cacheFolder().toUtf8());
        QProcess victim;
        victim.start(QCoreApplication::applicationFilePath(),
                     {"devices_test", "-nocrashhandler", "trainUntilTheCrash"});

        QCOMPARE(outcomeOf(victim).status, -1);
        qunsetenv(folderVariable);

        WindowDriver app;
        app.goTo(Step::Settings);
        app.settle();
        QCOMPARE(app.cells("devices", 1).last(), "Usable, but has crashed before");
        Job job;
        QCOMPARE(deviceForInference("plugin", job), "cpu");
        beginTraining(app, m_images->path(),
                      [](Settings& settings) { settings.training.checkpointSeconds = 3600; });
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("runNotices"),
                        "has crashed before, so this runs in a separate process");
        VERIFY_CONTAINS(app.shownText("trainFailure"), "The process that was training on plugin has crashed");
        goOnWithTheCpu(app, 2);

        useDouble("wrong-fp16");
        app.goTo(Step::Settings);
        app.click("checkAgain");
        app.settle();
        QCOMPARE(app.cells("devices", 1).last(), "Usable");
        QCOMPARE(app.cells("devices", 4).last(), "Failed");
        VERIFY_CONTAINS(app.shownText("deviceFindings"), "cannot be used in fp16. It gave wrong numbers");
    }

    /// The other side of the test above.
    void trainUntilTheCrash() {
        if (!qEnvironmentVariableIsSet(folderVariable)) {
            QSKIP("It runs only as the process that crashes.");
        }
        qputenv("PUPIL_CACHE_DIR", qgetenv("PUPIL_TEST_CACHE"));
        WindowDriver app;
        beginTraining(app, qEnvironmentVariable(folderVariable),
                      [](Settings& settings) { settings.machine.separate = false; });
        QVERIFY2(!hasEnded(app), "It did not crash.");
    }

    void workersArePausedAndStoppedFromTheWindow() {
        skipWithoutMpi();
        qunsetenv("PUPIL_TORCH_PLUGIN");
        WindowDriver app;
        int steps = 0;
        connect(&app.bench.training, &TrainingState::trainingEvent, this,
                [&](const Event& event) { steps += std::holds_alternative<StepEvent>(event) ? 1 : 0; });
        beginTraining(app, m_images->path(), [](Settings& settings) {
            settings.machine.device = "cpu";
            settings.machine.workers = 2;
            settings.training.epochs = 1000;
        });
        QTRY_VERIFY_WITH_TIMEOUT(steps > 1, patience);
        QCOMPARE(app.find<QSpinBox>("workers").value(), 2);
        app.click("pause");
        // Without the pause, steps would never cease for two seconds.
        for (int before = -1; std::exchange(before, steps) != steps;) {
            QTest::qWait(2000);
        }
        QVERIFY(app.bench.training.runner().isRunning());
        app.click("stop");
        QVERIFY(hasEnded(app));
        VERIFY_CONTAINS(app.shownText("trainSuccess") + app.shownText("trainFailure"), "Stopped after");
        QCOMPARE(readLog(app.bench.runs.runs().first().path).start.workers, 2);
        QVERIFY(app.bench.model.classifier() != nullptr);
    }

    void aRunUnderMpirunIsFollowedLive() {
        qunsetenv("PUPIL_TORCH_PLUGIN");
        const Folder runs;
        const QString path = runs.filePath("cluster");
        QProcess cluster;
        start(cluster,
              QStringList{"train", m_images->path(), "--out", path} +
                  QString("--weights none --size 32 --batch-size 8 --epochs 4 --device cpu --precision fp32")
                      .split(u' '),
              mpirun(2));
        WindowDriver app;
        QTRY_VERIFY_WITH_TIMEOUT(isRunFolder(path), patience);
        app.drop({path});
        QCOMPARE(app.find<QPushButton>("stop").text(), "Stop following");
        QTRY_VERIFY_WITH_TIMEOUT(!app.cells("epochTable", 0).isEmpty(), patience);
        QCOMPARE(app.bench.training.activity(), TrainingState::Activity::Following);
        QVERIFY(hasEnded(app));
        QCOMPARE(app.cells("epochTable", 0), QStringList({"1", "2", "3", "4"}));
        QCOMPARE(app.bench.model.path(), outcomeOf(cluster).json["model"].toString());
    }
};

PUPIL_SUITE(DevicesTest);

} // namespace

#include "devices_test.moc"
