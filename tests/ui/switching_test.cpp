#include "core/base/files.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_folder.h"
#include "core/task/image_task.h"
#include "core/task/run_files.h"
#include "core/task/table_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/plots/rate_plot.h"

#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

/// What one project leaves behind for the next, and what it finds again when it is reopened.
class SwitchingTest : public QObject {
    Q_OBJECT
    std::vector<std::unique_ptr<Folder>> m_folders;

    QString newProject(bool isTable) {
        const Folder& folder = *m_folders.emplace_back(std::make_unique<Folder>());
        if (isTable) {
            return folder.put("doses.csv", doseTable(100));
        }
        folder.putRedAndBlue(10);
        return folder.path();
    }

    static void open(WindowDriver& app, const QString& path) {
        app.bench.project.open(path);
        app.settle();
    }

    static void chooseQuickSettings(WindowDriver& app) {
        Settings settings = quickConfig();
        settings.task = app.bench.project.settings().task;
        settings.training.rate = parseRate("0.002");
        app.bench.project.setSettings(settings);
    }

    /// Returns its model's path.
    static QString trainOn(WindowDriver& app, const QString& path) {
        open(app, path);
        chooseQuickSettings(app);
        app.bench.training.train();
        app.finishTraining();
        return app.bench.model.path();
    }

    static int pointsIn(const WindowDriver& app, const char* plot) {
        return app.find<Plot>(plot).graph(0)->dataCount();
    }

    static bool canExport(const WindowDriver& app) {
        return std::ranges::any_of(app.window.findChildren<QAction*>(), [](const QAction* action) {
            return action->shortcut() == (Qt::CTRL | Qt::Key_E) && action->isEnabled();
        });
    }

    static void addKinds() {
        QTest::addColumn<bool>("isTable");
        QTest::newRow("images") << false;
        QTest::newRow("table") << true;
    }

    static QString splitOf(const WindowDriver& app) {
        return app.bench.project.trainingData()->fingerprint();
    }

private Q_SLOTS:
    void nothingCarriesOver_data() {
        QTest::addColumn<bool>("fromTable");
        QTest::addColumn<bool>("toTable");
        QTest::newRow("images to images") << false << false;
        QTest::newRow("images to table") << false << true;
        QTest::newRow("table to images") << true << false;
        QTest::newRow("table to table") << true << true;
    }
    void nothingCarriesOver() {
        QFETCH(const bool, fromTable);
        QFETCH(const bool, toTable);
        WindowDriver app;
        QVERIFY(!trainOn(app, newProject(fromTable)).isEmpty());
        QCOMPARE(canExport(app), !fromTable);
        app.bench.project.edit([](Settings& settings) {
            settings.training.weightDecay = 0.5;
            settings.training.seed = 9;
        });
        if (fromTable) {
            app.bench.training.findRate();
        } else {
            app.bench.training.crossValidate(2);
        }
        app.finishTraining();
        QVERIFY(fromTable ? app.find<RatePlot>().graph(0)->dataCount() > 0
                          : app.cells("folds", 0).size() == 2);
        app.goTo(Step::Train);
        app.type("rate", "fast");

        open(app, newProject(toTable));
        QVERIFY(!app.bench.model.current() && !canExport(app));
        QCOMPARE(toJson(app.bench.project.settings()),
                 toJson(Settings{.task = toTable ? "table" : "images",
                                 .machine = {.device = "cpu", .precision = Precision::Fp32}}));
        QCOMPARE(pointsIn(app, "lossPlot") + app.find<RatePlot>().graph(0)->dataCount(), 0);
        QCOMPARE(app.cells("epochTable", 0) + app.cells("folds", 0) + app.cells("runs", 0), QStringList());
        QVERIFY(app.find<QWidget>("useValley").isHidden());
        QCOMPARE(app.find<QLineEdit>("rate").text(), "");
        for (const char* notice :
             {"trainSuccess", "trainFailure", "runNotices", "diagnosis", "rateProblem"}) {
            QCOMPARE(app.find<QLabel>(notice).text(), "");
        }
        VERIFY_CONTAINS(app.find<QLabel>("bottleneck").text(), "Once a run takes steps");
    }

    void aFailureAndTrainingOnStayBehind() {
        WindowDriver app;
        const QString first = newProject(false);
        trainOn(app, first);
        app.bench.project.continueFrom(app.bench.runs.runs().first());
        app.settle();
        app.bench.project.edit([](Settings& settings) { settings.training.rate = parseRate("1e30"); });
        app.bench.training.train();
        app.finishTraining();
        QVERIFY(!app.shownText("trainFailure").isEmpty() && !app.shownText("continuing").isEmpty());

        app.bench.project.close();
        app.settle();
        QVERIFY(!app.bench.model.current() && !app.bench.project.settings().training.continues);
        open(app, first);
        app.goTo(Step::Train);
        QCOMPARE(app.shownText("trainFailure") + app.shownText("continuing"), "");
        QCOMPARE(app.find<QLineEdit>("rate").text(), "0.002");
    }

    void aReopenedProjectHasItsLastModel_data() { addKinds(); }
    void aReopenedProjectHasItsLastModel() {
        QFETCH(const bool, isTable);
        const QString path = newProject(isTable);
        const auto seen = [isTable](WindowDriver& app) {
            app.goTo(Step::Evaluate);
            app.settle();
            return QStringList{app.bench.model.path(), toText(pointsIn(app, "lossPlot"))} +
                   app.cells("epochTable", 2) +
                   (isTable ? app.cells("reviewedRows", 0) : QStringList{app.shownText("standing")});
        };
        QStringList before;
        {
            WindowDriver app;
            const QString older = trainOn(app, path);
            app.bench.project.edit([](Settings& settings) { settings.training.epochs = 3; });
            app.bench.training.train();
            app.finishTraining();
            QCOMPARE_NE(app.bench.model.path(), older);
            before = seen(app);
            QVERIFY(!before.contains(QString()) && before.size() > 5);
        }
        WindowDriver app;
        open(app, path);
        QCOMPARE(seen(app), before);
    }

    void aRunStaysWithItsProject_data() { addKinds(); }
    void aRunStaysWithItsProject() {
        QFETCH(const bool, isTable);
        WindowDriver app;
        const QString first = newProject(isTable);
        const QString second = newProject(isTable);
        open(app, first);
        chooseQuickSettings(app);
        app.bench.project.edit([](Settings& settings) { settings.training.epochs = epochLimit; });
        app.bench.training.train();
        QTRY_VERIFY_WITH_TIMEOUT(pointsIn(app, "lossPlot") > 0, patience);
        app.bench.training.runner().setPaused(true);
        chooseQuickSettings(app);
        app.bench.training.train();

        open(app, second);
        app.goTo(Step::Train);
        VERIFY_CONTAINS(app.shownText("otherProject"), QFileInfo(first).fileName());
        QCOMPARE(pointsIn(app, "lossPlot"), 0);
        open(app, first);
        app.goTo(Step::Train);
        QCOMPARE(app.shownText("otherProject"), "");
        QCOMPARE_GT(pointsIn(app, "lossPlot"), 0);

        open(app, second);
        app.bench.training.stop();
        app.finishTraining();
        VERIFY_CONTAINS(app.shownText("windowOutcome"), "stays with that project");
        QVERIFY(!app.bench.model.current());
        QCOMPARE(pointsIn(app, "lossPlot"), 0);
        QCOMPARE(app.find<QLabel>("trainSuccess").text(), "");
        QVERIFY(app.bench.runs.runs().isEmpty() && app.bench.data.view().data.runs.isEmpty());

        open(app, first);
        QCOMPARE(app.cells("runs", 2), QStringList(2, "Finished"));
        QCOMPARE(app.bench.model.path(), app.bench.runs.runs().first().modelPath());
    }

    void foldsWaitForTheirProject() {
        WindowDriver app;
        const QString first = newProject(false);
        open(app, first);
        chooseQuickSettings(app);
        app.bench.training.crossValidate(2);
        app.bench.training.runner().setPaused(true);
        open(app, newProject(false));
        app.bench.training.runner().setPaused(false);
        app.finishTraining();
        QCOMPARE(app.cells("folds", 0), QStringList());
        open(app, first);
        QCOMPARE(app.cells("folds", 0), QStringList({"1", "2"}));
    }

    void projectsThatShareTheSpareFolderKeepTheirRunsApart() {
        WindowDriver app;
        QMap<QString, QString> runs;
        for (const bool isTable : {false, false, true, true}) {
            const QString path = newProject(isTable);
            open(app, path);
            saveQueuedRun(app.bench.project.trainingData(),
                          quickConfig({{"task", app.bench.project.settings().task}}),
                          runs[path] = newRunPath(path));
        }
        Job job;
        for (const auto& [path, run] : runs.asKeyValueRange()) {
            QCOMPARE(spareRunsOn(path, job), QStringList{QFileInfo(run).canonicalFilePath()});
        }
    }

    void aRecordingEndsBeforeItsProjectIsLeft() {
        WindowDriver app;
        const QString first = newProject(false);
        open(app, first);
        app.bench.live.record("red", 1);
        open(app, newProject(false));
        QCOMPARE(app.bench.data.folder(), first);
        VERIFY_CONTAINS(app.shownText("windowProblem"), "End the clip");
    }

    void aModelOpenedByItselfIsTriedOnTheNextProjectOnly() {
        WindowDriver app;
        const QString model = trainOn(app, newProject(false));
        app.bench.project.close();
        app.settle();
        app.bench.model.openToPredict(model);
        app.settle();
        open(app, newProject(false));
        QCOMPARE(app.bench.model.path(), model);
        open(app, newProject(false));
        QVERIFY(!app.bench.model.current());
    }

    void aDialogAboutTheProjectBeforeIsClosed() {
        WindowDriver app;
        open(app, newProject(false));
        app.goTo(Step::Augment);
        app.bench.data.open(newProject(false));
        app.click("region");
        const QPointer dialog = QApplication::activeModalWidget();
        QVERIFY(dialog);
        app.settle();
        QVERIFY(!dialog || !dialog->isVisible());
    }

    void groupingIsShownAndItsUndoingIsKept_data() { addKinds(); }
    void groupingIsShownAndItsUndoingIsKept() {
        QFETCH(const bool, isTable);
        const Folder folder;
        QByteArray rows = "patient_id,dose,verdict\n";
        for (int i = 0; i < 40; ++i) {
            const char* label = i / 4 % 2 == 0 ? "sick" : "well";
            folder.put(fill("scans/%1/patient%2_%3.png", label, i / 4, i), noise({16, 16}, i));
            rows += fill("P%1,%2.5,%3\n", i / 4, i, label).toUtf8();
        }
        const QString path = isTable ? folder.put("visits.csv", rows) : folder.filePath("scans");
        const char* outcome = isTable ? "tableOutcome" : "splitOutcome";
        WindowDriver app;
        open(app, path);
        const QString grouped = splitOf(app);
        VERIFY_CONTAINS(app.find<QLabel>(outcome).text(), "in 10 groups");

        app.find<QCheckBox>(isTable ? "tableAutoGroups" : "autoGroups").click();
        app.settle();
        app.bench.project.close();
        app.settle();
        open(app, path);
        QVERIFY(!app.find<QLabel>(outcome).text().contains("groups"));
        QCOMPARE_NE(splitOf(app), grouped);
    }

    void eachSeedChangesOnlyItsOwn_data() { addKinds(); }
    void eachSeedChangesOnlyItsOwn() {
        QFETCH(const bool, isTable);
        const QString path = newProject(isTable);
        const char* splitSeed = isTable ? "tableSplitSeed" : "splitSeed";
        const auto reopen = [&](WindowDriver& app) {
            app.settle();
            app.bench.project.close();
            app.settle();
            open(app, path);
        };
        WindowDriver app;
        open(app, path);
        const QString first = splitOf(app);
        app.find<QSpinBox>(splitSeed).setValue(7);
        reopen(app);
        const QString second = splitOf(app);
        QCOMPARE_NE(second, first);
        QCOMPARE(app.bench.project.settings().training.seed, 0);

        app.find<QSpinBox>("seed").setValue(3);
        app.settle();
        QCOMPARE(splitOf(app), second);
        reopen(app);
        QCOMPARE(splitOf(app), second);
        QCOMPARE(app.find<QSpinBox>(splitSeed).value(), 7);
        QCOMPARE(app.find<QSpinBox>("seed").value(), 3);
        chooseQuickSettings(app);
        app.find<QSpinBox>("seed").setValue(4);
        app.bench.training.train();
        app.finishTraining();
        const RunInfo run = app.bench.runs.runs().value(0);
        QCOMPARE(run.record.fingerprint, second);
        QCOMPARE(readSettings(run.path + run_files::config).training.seed, 4);
    }

    /// The first release had one seed, which it kept with the split and not among the settings.
    void aProjectWithOneSeedKeepsItForBoth_data() { addKinds(); }
    void aProjectWithOneSeedKeepsItForBoth() {
        QFETCH(const bool, isTable);
        const QString path = newProject(isTable);
        Job job;
        QString split;
        if (isTable) {
            makeFolder(tableRunsFolder(path));
            writeFile(tableRunsFolder(path) + "/project.json",
                      R"({"format": 1, "choices": {"seed": 5}, "training": {"epochs": 4}})");
            split = makeTableData(readSheet(path, job), {.seed = 5}, job)->fingerprint;
        } else {
            Project project(path, Project::Access::Edit, job);
            project.adopt(scanFolder(path, job), job);
            project.setRules({.seed = 5}, job);
            project.setSettings({{"epochs", 4}});
            split = imageData(project.dataset())->fingerprint();
        }
        WindowDriver app;
        open(app, path);
        QCOMPARE(app.bench.project.settings().training.seed, 5);
        QCOMPARE(app.bench.project.settings().training.epochs, 4);
        QCOMPARE(splitOf(app), split);
    }
};

PUPIL_SUITE(SwitchingTest);

} // namespace

#include "switching_test.moc"
