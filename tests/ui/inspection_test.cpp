#include "core/base/csv.h"
#include "core/imaging/viewing.h"
#include "core/vision/export/model_export.h"
#include "core/vision/image_settings.h"
#include "tests/support/recordings.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/predict/explained_image.h"
#include "ui/widgets/plots/histogram_plot.h"

#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

/// What a microscopist and an inspector do in the window.
class InspectionTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_deep;
    Folder m_stacks;
    Folder m_plates;
    WindowDriver m_app;

    int greyInGrid(int row) {
        auto& grid = m_app.find<ImageGrid>("grid");
        const auto middle = [&] {
            return grid.viewport()
                ->grab()
                .toImage()
                .pixelColor(grid.visualRect(grid.model()->index(row, 0)).center())
                .red();
        };
        middle();
        return QTest::qWaitFor([&] { return grid.thumbnails().isIdle(); }, patience) ? middle() : -1;
    }

    static void drag(QWidget& widget, QPoint from, QPoint to) {
        QTest::mousePress(&widget, Qt::LeftButton, {}, from);
        QTest::mouseMove(&widget, to);
        QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
    }

    void train() {
        m_app.goTo(Step::Train);
        m_app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(m_app.bench.training.runner().isRunning(), patience);
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.bench.training.runner().isRunning(), patience);
        QCOMPARE(m_app.shownText("trainFailure"), "");
        m_app.settle();
    }

private Q_SLOTS:
    void aStackIsProjectedOrGivesAnImageForEachSlice() {
        QVERIFY(m_app.find<QWidget>("stackPanel").isHidden());
        for (int i = 0; i < 4; ++i) {
            putSlices(m_stacks, fill("%1/%2.tif", i / 2, i), 50, i);
        }
        m_app.openAndWait(m_stacks.path());
        VERIFY_CONTAINS(m_app.shownText("aboutStacks"), "3 slices, which are projected");
        QVERIFY(!m_app.find<QComboBox>("stackTimes").isVisible());
        QCOMPARE_LT(std::abs(greyInGrid(0) - 90), 10);
        m_app.select({0});
        m_app.press(Qt::Key_Return);
        auto& canvas = m_app.find<ImageView>("canvas");
        const auto valueAtTheMiddle = [&] {
            m_app.settle();
            QMouseEvent move(QEvent::MouseMove, canvas.rect().center(), QPointF(), Qt::NoButton, {}, {});
            QApplication::sendEvent(&canvas, &move);
            m_app.settle();
            return m_app.shownText("pixelValues").section(u' ', -1).toInt();
        };
        QCOMPARE_LT(std::abs(valueAtTheMiddle() - 90), 15);
        QTest::keyClick(&m_app.find<QSlider>("shownSlice"), Qt::Key_Right);
        QCoreApplication::processEvents();
        QCOMPARE_LT(std::abs(valueAtTheMiddle() - 50), 15);
        m_app.find<QSlider>("whiteLevel").setValue(100); // a quarter
        QCOMPARE_GT(canvas.grab().toImage().pixelColor(canvas.rect().center()).red(), 140);
        m_app.click("autoContrast");
        m_app.click("closeCanvas");

        m_app.choose("stackSlices", "An image for each slice");
        m_app.settle();
        QCOMPARE(m_app.bench.data.dataset().total(), 12);
        QCOMPARE_LT(std::abs(greyInGrid(1) - 70), 10);
        m_app.bench.data.step(History::Way::Undo);
        m_app.settle();
        QCOMPARE(m_app.bench.data.dataset().total(), 4);
    }

    void deepImagesAreVisibleAndTheirRangeIsDragged() {
        for (int i = 0; i < 4; ++i) {
            putStack(m_deep, fill("%1/%2.tif", i / 2, i),
                     {readings({32, 32}, CV_16U, i < 2 ? 300 : 600, 5, i),
                      readings({32, 32}, CV_16U, i < 2 ? 9000 : 2000, 5, i)});
        }
        m_app.openAndWait(m_deep.path());
        m_app.showTab("Pixels");
        VERIFY_CONTAINS(m_app.shownText("aboutPixels"), "2 with the range");
        m_app.type("intensityRange", "0:1000,0:10000");
        m_app.settle();
        auto& plot = m_app.find<HistogramPlot>();
        m_app.choose("plottedChannel", "Channel 2");
        QTRY_VERIFY(plot.xAxis->range().contains(5000));
        m_app.choose("channelMode", "A list of channels");
        m_app.type("channelList", "1");
        m_app.settle();
        const int dim = greyInGrid(0);
        QCOMPARE_GT(greyInGrid(2), dim + 100);
        VERIFY_CONTAINS(m_app.shownText("pixelWarnings"), "Of 2 pages, these are not used: 2.");

        m_app.type("intensityRange", "700:100");
        VERIFY_CONTAINS(m_app.shownText("pixelProblem"), "700:100");
        m_app.type("intensityRange", "0:1000");
        m_app.settle();
        QTRY_VERIFY(plot.xAxis->range().contains(1000) && !plot.xAxis->range().contains(5000));
        drag(plot, {qRound(plot.xAxis->coordToPixel(1000)), 40}, {qRound(plot.xAxis->coordToPixel(600)), 40});
        m_app.settle();
        QCOMPARE_LT(std::abs(m_app.bench.data.dataset().exposure.range.value_or(IntensityRange()).high - 600),
                    15);
        QCOMPARE_LT(std::abs(greyInGrid(0) - 128), 12);

        m_app.find<QLineEdit>("intensityRange").clear();
        QTest::keyClick(&m_app.find<QLineEdit>("intensityRange"), Qt::Key_Return);
        m_app.choose("channelMode", "One channel, in grey");
        m_app.type("redChannel", "2");
        m_app.settle();
        QCOMPARE_GT(greyInGrid(0), greyInGrid(2) + 100);

        // The file's own values, whatever the range makes of them.
        const QString file = m_deep.filePath("0/0.tif");
        const Exposure exposure = m_app.bench.data.dataset().exposure;
        QCOMPARE_LT(std::abs(cv::mean(ownValues(file, exposure).at(0))[0] - 9000), 2);
        QCOMPARE_LT(std::abs(cv::mean(ownValues(file, withOneChannel(exposure, 0)).at(0))[0] - 300), 2);
        QCOMPARE(withSteps(file + "#s2z3", 0, 4), file + "#s2z3t4");
    }

    void aRegionAndTilesShowTheDecidingTile() {
        for (int i = 0; i < 40; ++i) {
            m_plates.put(
                fill("%1/batch%2_%3.png", i % 2 == 0 ? "good" : "marked", i / 4, i),
                plate({256, 128}, i,
                      i % 2 == 0 ? std::nullopt : std::optional(markOf({100, 100}, i) + cv::Point(10, 10))));
        }
        m_app.bench.project.open(m_plates.path());
        m_app.settle();
        m_app.showTab("Rules");
        m_app.type("groupPattern", R"(batch\d+)");
        m_app.goTo(Step::Augment);
        m_app.click("region");
        m_app.settle();
        auto& image = m_app.find<ExplainedImage>("regionImage");
        drag(image, {1, 1}, {image.width() / 2, image.height()});
        m_app.click("useRegion");
        QCOMPARE_LT(std::abs(m_app.bench.project.settings().part<ImageSettings>().region.width() - 0.5),
                    0.01);
        m_app.choose("tile", "64 pixels wide");
        m_app.goTo(Step::Train);
        m_app.choose("weights", "None (from scratch)");
        QVERIFY(!m_app.find<QWidget>("epochs").isVisible());
        train();
        m_app.goTo(Step::Predict);
        m_app.drop({m_files.put("new.png", plate({256, 128}, 99, cv::Point(112, 112)))});
        m_app.settle();
        QCOMPARE(m_app.shownText("verdict"), "marked");
        QCOMPARE(m_app.bench.model.predictions().answers.value(0).tile.y(), 64);
        VERIFY_CONTAINS(m_app.shownText("verdictDetail"), ", 64 decided");
    }

    void aGoalIsKeptInTheModel() {
        m_app.goTo(Step::Evaluate);
        m_app.settle();
        m_app.showTab("Groups");
        QCOMPARE(m_app.cells("groupResults", 1), QStringList({"4", "4"}));
        m_app.showTab("Decision");
        m_app.find<QListWidget>("watchedClasses").item(1)->setCheckState(Qt::Checked);
        m_app.type("unsureBelow", "60");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("decisionOutcome"),
                        "Missed: 0 of 4. The true share is at most 77.6%"); // of two groups
        VERIFY_CONTAINS(m_app.shownText("decisionOutcome"), "at least 299");
        m_app.click("keepDecision");
        m_app.settle();
        const Policy saved = Classifier::open(m_app.bench.model.path()).card().policy;
        QCOMPARE(saved.watched, QList{1});
        QCOMPARE(saved.unsureBelow, 0.6);
    }

    void foldsGiveAMeanAndAMethodsParagraph() {
        m_app.goTo(Step::Train);
        m_app.showTab("Cross-validation");
        m_app.type("foldCount", "2");
        m_app.click("crossValidate");
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.bench.training.runner().isRunning(), patience);
        VERIFY_CONTAINS(m_app.shownText("foldOutcome"), "Over 2 folds: accuracy");
        QCOMPARE(m_app.cells("folds", 1), QStringList({"20", "20"}));
        QCOMPARE(m_app.cells("foldGroups", 0).size(), 10);
        VERIFY_CONTAINS(m_app.find<QPlainTextEdit>("foldMethods").toPlainText(),
                        "overlapping tiles of 64 × 64 pixels");
    }

    void anomaliesComeWithAHeatMap() {
        m_app.goTo(Step::Data);
        m_app.choose("goal", "Anomaly detection");
        m_app.settle();
        QCOMPARE(m_app.find<QComboBox>("normalClass").currentText(), "good");
        VERIFY_CONTAINS(m_app.shownText("splitOutcome"), "16 for training, 24 for validation, 0 for test.");
        train();
        m_app.goTo(Step::Predict);
        m_app.drop({m_files.filePath("new.png")});
        m_app.settle();
        QCOMPARE(m_app.shownText("verdict"), "anomaly");
        QVERIFY(!m_app.find<ExplainedImage>().heat().isNull());
    }

    void theLimitIsDraggedAndKept() {
        m_app.goTo(Step::Evaluate);
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("accuracy"), "20 caught, 0 missed");
        auto& plot = m_app.find<Plot>("alarmPlot");
        plot.replot();
        const auto dragTo = [&](int x) {
            drag(plot, plot.axisRect()->center(), {x, 60});
            m_app.settle();
        };
        dragTo(plot.axisRect()->left());
        QCOMPARE(m_app.shownText("accuracy"), "20 caught, 0 missed, 4 false alarms");
        dragTo(plot.axisRect()->right());
        QCOMPARE(m_app.shownText("accuracy"), "0 caught, 20 missed, 0 false alarms");
        m_app.click("showMissed");
        QCOMPARE(m_app.cells("picked", 0).size(), 20);

        m_app.click("keepLimit");
        m_app.settle();
        Job job;
        const Classifier saved = Classifier::open(m_app.bench.model.path());
        QCOMPARE(saved.predict({m_plates.filePath("marked")}, job).answers.first().labels,
                 QStringList{"normal"});
        QCOMPARE_LT(exportOnnx(saved, m_files.filePath("moved.onnx"), {}, job), 1e-3);
        m_app.click("ownLimit");
        m_app.click("keepLimit");
        m_app.settle();
        QCOMPARE(Classifier::open(m_app.bench.model.path()).card().limitShift, 0);
    }

    void aWatchedFolderFillsATable() {
        const Folder inbox;
        m_app.goTo(Step::Live);
        m_app.showTab("Watch a folder");
        m_app.type("watchedFolder", inbox.path());
        m_app.type("verdictTable", m_files.filePath("verdicts.csv"));
        m_app.click("watch");
        inbox.put("part.png", plate({256, 128}, 98, cv::Point(40, 40)));
        QTRY_COMPARE_WITH_TIMEOUT(m_app.cells("watched", 1), QStringList{"anomaly"}, patience);
        m_app.click("watch");
        QCOMPARE(parseCsv(readTableText(m_files.filePath("verdicts.csv")), ',').value(1).cells.value(1),
                 "anomaly");
    }

    void aVideoIsJudgedAndRecorded() {
        m_app.showTab("Camera or video");
        m_app.type("liveSource", putClip(m_files, "clip.avi", {{0, 180, 0}}, 15, 1));
        m_app.type("captureClassName", "green");
        m_app.click("record");
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.bench.live.player().isRunning(), patience);
        m_app.settle();
        QCOMPARE(m_app.shownText("liveProblem"), "");
        QCOMPARE(m_app.shownText("liveVerdict"), "anomaly");
        VERIFY_CONTAINS(m_app.shownText("frameTime"), "ms per frame");
        QCOMPARE(m_app.bench.data.dataset().classes.value(1).name, "green");
        QCOMPARE(m_app.bench.data.dataset().classes.value(1).total(), 3);

        const int good = m_app.bench.data.dataset().classes.first().count(Split::Train);
        m_app.click("correction");
        m_app.settle();
        QCOMPARE(m_app.bench.data.dataset().classes.first().count(Split::Train), good + 1);
    }
};

PUPIL_SUITE(InspectionTest);

} // namespace

#include "inspection_test.moc"
