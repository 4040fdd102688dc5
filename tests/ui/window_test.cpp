#include "core/base/random.h"
#include "core/project/location.h"
#include "core/task/image_task.h"
#include "core/vision/image_settings.h"
#include "core/vision/vision_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/app/rail.h"
#include "ui/app/theme.h"
#include "ui/canvas/image_view.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/data/viewer.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/plots/plot.h"

#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;
namespace {

/// Returns once the first step of a long run is on the chart.
void startLongRun(WindowDriver& app, const Folder& folder) {
    app.openAndWait(folder.path());
    Settings settings = quickConfig();
    settings.training.epochs = epochLimit;
    app.bench.project.setSettings(settings);
    app.goTo(Step::Train);
    app.click("train");
    QTRY_VERIFY_WITH_TIMEOUT(app.find<Plot>("lossPlot").graph(0)->dataCount() > 0, patience);
}

class WindowTest : public QObject {
    Q_OBJECT
    Folder m_colours;

private Q_SLOTS:
    void initTestCase() { m_colours.putRedAndBlue(10); }
    void cleanup() { QFile::remove(usualProjectPath(m_colours.path())); }

    void theSampleTrainsWithNoNetworkAndLeavesTheDefaultsAlone() {
        const Folder noDownloads;
        qputenv("HF_HUB_CACHE", noDownloads.path().toUtf8());
        qputenv("HF_HUB_OFFLINE", "1");
        WindowDriver app;
        app.click("trySample");
        QTRY_VERIFY_WITH_TIMEOUT(!(app.shownText("trainSuccess") + app.shownText("trainFailure")).isEmpty(),
                                 patience);
        app.click("toEvaluate");
        app.settle();
        QCOMPARE_GE(app.shownText("accuracy").chopped(1).toDouble(), 80);

        app.goTo(Step::Data);
        app.openAndWait(m_colours.path());
        QCOMPARE(app.bench.project.settings(), Settings());
        app.goTo(Step::Train);
        app.click("train");
        QTRY_VERIFY(app.shownText("trainFailure").contains("or train from scratch"));
    }

    void presetsShowTheirTimesAndQuickTrains() {
        const Folder runs;
        Job job;
        Settings settings = quickConfig();
        settings.training.weights = trainModel(imageData(m_colours.dataset()), settings, runs.path(), job,
                                               [](const Event& /*event*/) {})
                                        .modelPath;
        WindowDriver app;
        app.openAndWait(m_colours.path());
        app.bench.project.setSettings(settings);
        app.goTo(Step::Train);
        for (const char* time : {"quickTime", "balancedTime", "bestTime"}) {
            QTRY_VERIFY_WITH_TIMEOUT(app.shownText(time).startsWith("about "), patience);
        }
        app.click("quick");
        QCOMPARE(app.shownText("plan"), "Only a linear probe is fitted, on images of 32 x 32.");
        app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainSuccess").startsWith("Finished"), patience);
        QCOMPARE(app.cells("epochTable", 0), QStringList{"Linear probe"});
        VERIFY_CONTAINS(app.find<QLabel>("planChoices").text(), "Model: ResNet-18. ");
        QVERIFY(app.find<QWidget>("planChoiceFold").isVisible());
    }

    void closingWhileTrainingAsksFirst() {
        WindowDriver app;
        startLongRun(app, m_colours);
        VERIFY_CONTAINS(app.closeAnswering("stay"), "Training stops");
        QVERIFY(app.window.isVisible() && app.bench.training.runner().isRunning());
        app.click("pause");
        VERIFY_CONTAINS(app.closeAnswering("quit"), "Training stops");
        QVERIFY(!app.window.isVisible() && !app.bench.training.runner().isRunning());
    }

    void stoppingKeepsTheModel() {
        WindowDriver app;
        startLongRun(app, m_colours);
        app.click("stop");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainSuccess").startsWith("Stopped"), patience);
        QCOMPARE(Classifier::open(app.bench.model.path()).card().classes, QStringList({"blue", "red"}));
        QCOMPARE(app.closeAnswering("stay"), "");
    }

    void aModelThatDidNotFitOnTheDiskCanBeSavedElsewhere() {
        WindowDriver app;
        startLongRun(app, m_colours);
        {
            const FullDisk disk(1 << 20);
            app.click("stop");
            QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainFailure").contains("Save model as"), patience);
        }
        VERIFY_CONTAINS(app.closeAnswering("stay"), "could not be saved");

        // It waits for its project, and is not another's.
        const Folder elsewhere;
        app.bench.project.open(elsewhere.path());
        app.settle();
        QVERIFY(!app.bench.model.current());
        VERIFY_CONTAINS(app.closeAnswering("stay"), "could not be saved");
        app.bench.project.open(m_colours.path());
        app.settle();
        QVERIFY(app.bench.model.isUnsaved());
        app.bench.model.saveAs(elsewhere.filePath("kept.safetensors"));
        QTRY_VERIFY(!app.bench.model.isUnsaved());
        QCOMPARE(Classifier::open(elsewhere.filePath("kept.safetensors")).card().classes.size(), 2);
    }

    void problemsShowBesideTheirCause() {
        WindowDriver app;
        const Folder folder;
        app.openAndWait(folder.path());
        VERIFY_CONTAINS(app.shownText("dataObstacle"), "no images");
        folder.putColoured("cat/", 3, {});
        app.drop({folder.put("notes.doc", "text")});
        QTRY_VERIFY(app.shownText("windowProblem").contains("notes.doc: There are no images in it"));
        app.openAndWait(folder.path());
        app.goTo(Step::Train);
        VERIFY_CONTAINS(app.shownText("trainObstacle"), "only one class");
        QVERIFY(!app.find<QPushButton>("train").isEnabled());

        app.openAndWait(m_colours.path());
        app.bench.project.setSettings(quickConfig());
        app.goTo(Step::Train);
        app.type("rate", "fast");
        VERIFY_CONTAINS(app.shownText("rateProblem"), "not a learning rate");
        QVERIFY(!app.find<QPushButton>("train").isEnabled());
        app.type("rate", "1e30");
        app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainFailure").contains("NaN"), patience);
        QTRY_VERIFY(app.find<QPushButton>("trainRemedy").isVisible());
        VERIFY_CONTAINS(app.find<QPushButton>("trainRemedy").text(), "learning rate");
        QVERIFY(app.find<QPushButton>("train").isEnabled());
        app.type("epochs", "");
        QVERIFY(!app.bench.project.settings().training.epochs);
    }

    void namesThatLookLikeMarkupStayText() {
        const Folder folder;
        folder.putColoured("train/a/", 2, {});
        folder.putColoured("valid/<img src=x>%1/", 1, {});
        WindowDriver app;
        app.openAndWait(folder.path());
        VERIFY_CONTAINS(app.shownText("dataWarnings"), "<img src=x>%1");
        QCOMPARE(app.find<QLabel>("dataWarnings").textFormat(), Qt::PlainText);
        for (const QModelIndex& index : {app.find<QAbstractItemModel>("images").index(2, 0),
                                         app.find<QAbstractItemModel>("classes").index(3, 0)}) {
            VERIFY_CONTAINS(
                QTextDocumentFragment::fromHtml(index.data(Qt::ToolTipRole).toString()).toPlainText(),
                "<img src=x>%1");
        }
    }

    void aHugeTiffOpensInGridViewerAndTrainer() {
        const Folder folder;
        folder.putRedAndBlue(4);
        writeHugeTiff(folder.put("a huge one/1.tif", QByteArray()));
        WindowDriver app;
        app.openAndWait(folder.path());
        auto& grid = app.find<ImageGrid>("grid");
        const QPoint middle = grid.visualRect(grid.model()->index(0, 0)).center();
        QTRY_COMPARE_WITH_TIMEOUT(grid.viewport()->grab().toImage().pixelColor(middle - QPoint(20, 20)),
                                  QColor(0, 160, 0), patience);

        QTest::keyClick(&grid, Qt::Key_Home);
        QTest::keyClick(&grid, Qt::Key_Return);
        auto* view = app.find<Viewer>().findChild<ImageView*>();
        QTRY_COMPARE_WITH_TIMEOUT(view->imageSize(), QSize(9000, 9000), patience);
        for (const Qt::Key zoom : {Qt::Key_Slash, Qt::Key_Asterisk, Qt::Key_Plus}) {
            QTest::keyClick(view, zoom);
            const QImage shown = view->grab().toImage();
            QCOMPARE(shown.pixelColor(shown.rect().center() - QPoint(30, 0)), QColor(0, 160, 0));
            QCOMPARE(shown.pixelColor(shown.rect().center() + QPoint(30, 0)), QColor(Qt::white));
        }
        QTest::keyClick(view, Qt::Key_Escape);

        app.bench.project.setSettings(quickConfig());
        app.goTo(Step::Train);
        app.click("train");
        QTRY_COMPARE_WITH_TIMEOUT(app.bench.model.classes(), QStringList({"a huge one", "blue", "red"}),
                                  patience);
    }

    void theKeyboardReachesEachPagesMainButton() {
        WindowDriver app;
        const auto tabsTo = [&](const std::function<bool(const QWidget&)>& wanted) {
            for (int presses = 0; presses < 60; ++presses) {
                QTest::keyClick(app.window.windowHandle(), Qt::Key_Tab);
                if (wanted(*QApplication::focusWidget())) {
                    return true;
                }
            }
            return false;
        };
        for (const bool withData : {false, true}) {
            if (withData) {
                app.openAndWait(m_colours.path());
            }
            for (const Step page : {Step::Data, Step::Health, Step::Augment, Step::Train, Step::Evaluate,
                                    Step::Predict, Step::Runs}) {
                app.goTo(page);
                QVERIFY(tabsTo([](const QWidget& widget) { return widget.property("primary").toBool(); }));
            }
        }
    }

    void theImagesGetMostOfTheWindow() {
        WindowDriver app;
        app.openAndWait(m_colours.path());
        QCOMPARE(app.find<Rail>().stateOf(Step::Data), "20 images, 2 classes");
        const auto share = [&] {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            const QSize grid = app.find<QWidget>("grid").size();
            return 1.0 * grid.width() * grid.height() / (app.window.width() * app.window.height());
        };
        QTRY_COMPARE_GT(share(), 0.55);
        app.click("foldRail");
        QTRY_COMPARE_GT(share(), 0.65);
    }

    void theManualIsBuiltInAndItsLinksLeadOn() {
        WindowDriver app;
        app.press(Qt::SHIFT | Qt::Key_F1);
        auto& manual = app.find<QTextBrowser>("manual");
        VERIFY_CONTAINS(manual.toPlainText(), "Ctrl+Enter");
        Q_EMIT manual.anchorClicked(QUrl("measurements.md#large-projects"));
        QCOMPARE(app.find<QListWidget>("manualPages").currentItem()->text(), "Measurements");
        QCOMPARE_GT(manual.verticalScrollBar()->value(), manual.verticalScrollBar()->maximum() / 2);
    }

    void textHasEnoughContrastInBothThemes() {
        const WindowDriver app;
        for (const Qt::ColorScheme scheme : {Qt::ColorScheme::Dark, Qt::ColorScheme::Light}) {
            chooseColourScheme(scheme);
            const QPalette palette = QApplication::palette();
            QList<QColor> grounds{palette.color(QPalette::Button)};
            for (const QPalette::ColorRole role :
                 {QPalette::Window, QPalette::Base, QPalette::AlternateBase}) {
                grounds << palette.color(role)
                        << blended(palette.color(role), palette.color(QPalette::Highlight), 0.18);
            }
            for (const QColor& ground : std::as_const(grounds)) {
                for (const QPalette::ColorRole ink :
                     {QPalette::Text, QPalette::PlaceholderText, QPalette::Link}) {
                    QCOMPARE_GE(contrastOf(palette.color(ink), ground), 4.5);
                }
            }
            QCOMPARE_GE(
                contrastOf(palette.color(QPalette::HighlightedText), palette.color(QPalette::Highlight)),
                4.5);
        }
        QCOMPARE_LT(std::abs(contrastOf(Qt::white, QColor(0x767676)) - 4.54), 0.01);
        Random random{1};
        for (int i = 0; i < 1000; ++i) {
            const QColor ground(static_cast<QRgb>(random.below(1 << 24)));
            QCOMPARE_GE(contrastOf(ground, inkOn(ground)), 4.5);
        }
    }

    void plotsFollowTheColourScheme() {
        const WindowDriver app;
        const auto lightness = [&] {
            return app.find<Plot>("lossPlot").toPixmap(200, 200).toImage().pixelColor(1, 1).lightness();
        };
        chooseColourScheme(Qt::ColorScheme::Dark);
        QTRY_COMPARE_LT(lightness(), 60);
        chooseColourScheme(Qt::ColorScheme::Light);
        QTRY_COMPARE_GT(lightness(), 200);
    }
};

PUPIL_SUITE(WindowTest);

} // namespace

#include "window_test.moc"
