#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"

#include <QFileDialog>
#include <QPushButton>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

/// Work that is under way when the user asks for more, opens a dialog or quits.
class UnfinishedTest : public QObject {
    Q_OBJECT
    std::unique_ptr<Folder> m_images;
    std::unique_ptr<Folder> m_files;

    static void prepare(WindowDriver& app, const QString& path, const std::optional<QString>& task = {}) {
        app.bench.project.open(path);
        app.settle();
        Settings settings = quickConfig();
        settings.task = task.value_or(app.bench.project.settings().task);
        app.bench.project.setSettings(settings);
        app.settle();
    }

    /// So that it cannot end by itself.
    static void pauseWhatStarts(JobRunner& runner) {
        connect(
            &runner, &JobRunner::stateChanged, &runner, [&runner] { runner.setPaused(true); },
            Qt::SingleShotConnection);
    }

    static QByteArray bytesOf(const QString& path) { return readFile(path, 1 << 30); }

private Q_SLOTS:
    void init() {
        m_images = std::make_unique<Folder>();
        m_files = std::make_unique<Folder>();
        m_images->putRedAndBlue(10);
    }

    void exportsWaitTheirTurnAndAllAreToldOf() {
        WindowDriver app;
        prepare(app, m_images->path());
        app.bench.exports.exportFolders(m_files->filePath("copy"));
        app.bench.exports.runner().setPaused(true);
        app.bench.exports.exportLabelFile(m_files->filePath("no folder/labels.csv"));
        app.bench.exports.exportLabelFile(m_files->filePath("labels.csv"));
        VERIFY_CONTAINS(app.closeAnswering("stay"), "exported");
        app.bench.exports.runner().setPaused(false);
        app.settle();
        Job job;
        QCOMPARE(scanFolder(m_files->filePath("copy"), job).images.size(), 20);
        QCOMPARE(bytesOf(m_files->filePath("labels.csv")).count('\n'), 21);
        const QStringList told = app.shownText("windowProblem").split(u'\n');
        QCOMPARE(told.size(), 3);
        QVERIFY2(told[1].contains("no folder"), qPrintable(told[1]));
    }

    void stoppingOneExportLeavesTheNext() {
        WindowDriver app;
        prepare(app, m_images->path());
        app.bench.exports.exportFolders(m_files->filePath("copy"));
        app.bench.exports.exportLabelFile(m_files->filePath("labels.csv"));
        app.bench.exports.runner().cancel();
        app.settle();
        VERIFY_CONTAINS(app.shownText("windowOutcome"), "labels.csv: 20");
    }

    void savesOfAModelBuildOnEachOtherAndOutlastIt() {
        WindowDriver app;
        prepare(app, m_images->path());
        app.bench.training.train();
        app.finishTraining();
        ModelState& model = app.bench.model;
        model.adjust(2, {});
        model.saveAs(m_files->filePath("a.safetensors"));
        model.saveAs(m_files->filePath("b.safetensors"));
        model.use({});
        app.settle();
        QVERIFY(!model.current());
        for (const char* name : {"a.safetensors", "b.safetensors"}) {
            QCOMPARE(Classifier::open(m_files->filePath(name)).card().temperature, 2);
        }
    }

    void aRunThatEndsBehindADialogWaitsForItsAnswer() {
        WindowDriver app;
        const QString doses = m_files->put("doses.csv", doseTable(100));
        prepare(app, doses);
        app.bench.training.train();
        app.finishTraining();
        const QString first = app.bench.model.path();
        const QString answers = m_files->filePath("answers.csv");
        const auto predictRows = [&] {
            app.goTo(Step::Predict);
            app.drop({m_files->put("new.csv", "dose,colour,noise,price\n9,red,0,1400\n")});
            app.settle();
        };
        const auto pressSave = [&] {
            for (QPushButton* button : app.window.findChildren<QPushButton*>()) {
                if (button->isVisible() && button->text() == u"Save as CSV…") {
                    button->click();
                }
            }
        };
        const auto answerDialog = [&] {
            auto& dialog = app.find<QFileDialog>();
            dialog.findChild<QLineEdit*>("fileNameEdit")->setText(answers);
            static_cast<QDialog&>(dialog).accept();
        };
        predictRows();
        app.bench.training.train();
        connect(&app.bench.training, &TrainingState::trained, this, answerDialog);
        pressSave();
        QTRY_VERIFY_WITH_TIMEOUT(app.bench.model.path() != first, patience);
        app.settle();
        QCOMPARE(bytesOf(answers).count('\n'), 2);

        // Answers that have gone by the time that the dialog is answered.
        QFile::remove(answers);
        predictRows();
        QTimer::singleShot(0, this, [&] {
            app.bench.model.use({});
            answerDialog();
        });
        pressSave();
        VERIFY_CONTAINS(app.shownText("windowProblem"), "Nothing was saved");
    }

    void quittingAsksAboutFoldsAndSearches() {
        WindowDriver app;
        prepare(app, m_images->path());
        QCOMPARE(app.closeAnswering("stay"), "");
        app.window.show();
        app.bench.training.crossValidate(2);
        app.bench.training.runner().setPaused(true);
        VERIFY_CONTAINS(app.closeAnswering("stay"), "cross-validation");
        app.bench.training.stop();
        app.bench.training.findRate();
        app.bench.training.runner().setPaused(true);
        VERIFY_CONTAINS(app.closeAnswering("stay"), "learning rate");
        QVERIFY(app.window.isVisible());
    }

    void theQueueOutlastsQuitting_data() {
        QTest::addColumn<QString>("task");
        for (const QString task : {"images", "anomaly", "table"}) {
            QTest::newRow(qPrintable(task)) << task;
        }
    }
    void theQueueOutlastsQuitting() {
        QFETCH(const QString, task);
        const QString path = task == "table" ? m_files->put("doses.csv", doseTable(100)) : m_images->path();
        {
            WindowDriver app;
            prepare(app, path, task);
            pauseWhatStarts(app.bench.training.runner());
            for (const quint32 seed : {1, 2, 3}) {
                app.bench.project.edit([seed](Settings& settings) {
                    settings.training.seed = seed;
                    settings.added["normal"] = "red";
                });
                app.settle();
                app.bench.training.train();
                app.settle();
            }
            VERIFY_CONTAINS(app.closeAnswering("quit"), "Queued runs are kept");
            QTRY_VERIFY_WITH_TIMEOUT(!app.window.isVisible(), patience);
        }
        WindowDriver app;
        app.bench.project.open(path);
        app.settle();
        app.goTo(Step::Train);
        VERIFY_CONTAINS(app.shownText("interrupted"), "3 runs");
        app.click("resume");
        QCOMPARE(app.shownText("interrupted"), "");
        app.finishTraining();
        QCOMPARE(app.cells("runs", 2), QStringList(3, "Finished"));
        QMap<int, QString> models;
        for (const RunInfo& run : app.bench.runs.runs()) {
            models[run.settings["seed"].toInt()] = run.modelPath();
        }
        QCOMPARE(models.keys(), QList({1, 2, 3}));

        // It is the run that there would have been.
        app.bench.project.edit([](Settings& settings) {
            settings.machine.device = "cpu";
            settings.machine.precision = Precision::Fp32;
        });
        app.bench.training.train();
        app.finishTraining();
        QVERIFY(!models.values().contains(app.bench.model.path()));
        QVERIFY(bytesOf(app.bench.model.path()) == bytesOf(models[3]));
    }

    void aQueueThatCannotBeKeptKeepsTheWindowOpen() {
        WindowDriver app;
        prepare(app, m_files->put("doses.csv", doseTable(100)));
        // Work that writes nothing, since the full disk would end a run and so start the next.
        app.bench.training.runner().start(
            [](Job& job) -> bool {
                for (;;) {
                    job.setPaused(true);
                    job.yield();
                }
            },
            [](bool /*result*/) {});
        app.bench.training.train();
        app.settle();
        const FullDisk disk(100);
        app.closeAnswering("quit");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("windowProblem").contains("cannot be kept"), patience);
        app.settle();
        QVERIFY(app.window.isVisible());
        QCOMPARE(app.bench.training.queuedTitles().size(), 1);
    }
};

PUPIL_SUITE(UnfinishedTest);

} // namespace

#include "unfinished_test.moc"
