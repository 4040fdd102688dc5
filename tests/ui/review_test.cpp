#include "core/base/csv.h"
#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/evaluate/confusion_matrix.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/pages/evaluate/inspector.h"
#include "ui/pages/label/image_mime.h"
#include "ui/pages/predict/explained_image.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/widgets/plots/map_plot.h"

#include <QAbstractItemModelTester>
#include <QtTest/qtest_widgets.h>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

void drag(QWidget* widget, const QList<QPoint>& path) {
    QTest::mousePress(widget, Qt::LeftButton, {}, path.first());
    for (const QPoint point : path) {
        QTest::mouseMove(widget, point);
    }
    QTest::mouseRelease(widget, Qt::LeftButton, {}, path.last());
}

/// One project with three wrong labels, taken from its first model to an export. Each step builds on the one
/// before.
class ReviewTest : public QObject {
    Q_OBJECT
    Folder m_photos;
    Folder m_out;
    WindowDriver m_app;

    void waitForRuns() {
        QTRY_VERIFY_WITH_TIMEOUT(m_app.shownText("trainSuccess").startsWith("Finished") &&
                                     !m_app.bench.training.runner().isRunning() &&
                                     m_app.bench.training.queuedTitles().isEmpty(),
                                 patience);
        m_app.settle();
    }

    void showTab(int tab) {
        m_app.find<QTabWidget>("reviewTabs").setCurrentIndex(1 + tab); // after that of the alarms
        m_app.settle();
    }

    void selectRuns(const QList<int>& rows) {
        m_app.goTo(Step::Runs);
        m_app.settle();
        auto& table = m_app.find<QTableView>("runTable");
        table.clearSelection();
        for (const int row : rows) {
            QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ControlModifier,
                              table.visualRect(table.model()->index(row, 0)).center());
        }
        m_app.settle();
    }

private Q_SLOTS:
    void initTestCase() {
        for (const auto& [split, count] : {std::pair("train", 16), {"valid", 5}, {"test", 2}}) {
            m_photos.putColoured(fill("%1/<b>blue/%1", split), count, {0, 0, 180}, count);
            m_photos.putColoured(fill("%1/red/%1", split), count, {180, 0, 0}, count);
        }
        m_photos.putColoured("valid/red/wrong", 3, {0, 5, 170}, 1);
        for (const char* name :
             {"picked", "mistakes", "tallies", "runs", "runSettings", "nearest", "queue"}) {
            new QAbstractItemModelTester(&m_app.find<QAbstractItemModel>(name), &m_app.window);
        }
        m_app.openAndWait(m_photos.path());
        Settings config = quickConfig();
        config.training.epochs = 5;
        config.training.keep = Keep::Last;
        m_app.bench.project.setSettings(config);
        m_app.goTo(Step::Train);
        m_app.click("train");
        waitForRuns();
        m_app.click("toEvaluate");
        m_app.settle();
    }

    void theWrongLabelsAreTheTopLosses() {
        QCOMPARE(m_app.shownText("accuracy"), "76.9%");
        VERIFY_CONTAINS(m_app.shownText("standing"),
                        "49.7% to 91.8%. Always giving the answer \"red\" would get 61.5%.");
        QCOMPARE(m_app.cells("picked", 0).first(3).filter("wrong").size(), 3);
        showTab(1);
        QCOMPARE(m_app.cells("mistakes", 1) + m_app.cells("mistakes", 2), QStringList({"<b>blue", "3"}));
        showTab(2);
        QCOMPARE(m_app.cells("tallies", 5), QStringList({"1.000", "0.625", "0.813"}));
    }

    void everyChartSavesInThreeFormats() {
        for (const int tab : {0, 3, 4, 5}) {
            showTab(tab);
        }
        const auto buttons = m_app.window.findChildren<SaveButton*>();
        QCOMPARE(buttons.size(), m_app.window.findChildren<Plot*>().size() + 1);
        const auto saved = [&](SaveButton* button, const QString& name) {
            button->save(m_out.filePath(name));
            m_app.settle();
            return readFile(m_out.filePath(name), 1 << 30);
        };
        for (int i = 0; SaveButton* button : buttons) {
            QCOMPARE_GE(QImage::fromData(saved(button, fill("%1.png", ++i))).width(), 600);
            QVERIFY(saved(button, fill("%1.pdf", i)).trimmed().endsWith("%%EOF"));
        }
        QVERIFY(saved(&m_app.find<SaveButton>("saveMatrix"), "matrix.csv")
                    .endsWith("\"<b>blue\",\"5\",\"0\"\r\n\"red\",\"3\",\"5\"\r\n"));
        QVERIFY(saved(m_app.find<Plot>("rocPlot").findChild<SaveButton*>(), "roc.csv")
                    .endsWith(")\",\"1\",\"1\"\r\n"));
        QCOMPARE(saved(m_app.find<MapPlot>().findChild<SaveButton*>(), "map.csv").count('\n'), 1 + 32 + 13);
        buttons.first()->save(m_out.filePath("no folder/a.png"));
        QTRY_VERIFY(m_app.shownText("windowProblem").contains("a.png"));
    }

    void aLassoOnTheMapPicksItsImages() {
        auto& map = m_app.find<MapPlot>();
        map.replot();
        QPolygon blue;
        for (const MapPlot::Dot& dot : map.dots()) {
            if (dot.label != "red" || dot.isMistake) {
                blue << map.pixelOf(dot).toPoint();
            }
        }
        const QRect around = blue.boundingRect().adjusted(-3, -3, 3, 3);
        drag(&map, {around.topLeft(), around.topRight(), around.bottomRight(), around.bottomLeft()});
        QCOMPARE(m_app.shownText("pickTitle"), "Chosen images: 24.");
        QCOMPARE(m_app.cells("picked", 0).filter("/red/").size(), 3);

        const double width = map.xAxis->range().size();
        QWheelEvent wheel(around.center(), map.mapToGlobal(around.center()), {}, {0, 120}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&map, &wheel);
        QCOMPARE_LT(map.xAxis->range().size(), width);
    }

    void aTemperatureGoesIntoTheModelAndOutAgain() {
        showTab(4);
        m_app.click("keepTemperature");
        m_app.settle();
        QCOMPARE_GT(Classifier::open(m_app.bench.model.path()).card().temperature, 1.02);
        VERIFY_CONTAINS(m_app.shownText("calibration"), "no reason to scale");
        m_app.click("dropTemperature");
        m_app.settle();
        QCOMPARE(Classifier::open(m_app.bench.model.path()).card().temperature, 1);
    }

    void theTestSplitAndAnotherFolderAreMatchedByName() {
        m_app.choose("reviewSource", "Test images");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("standing"), "4 of 4 images are right");
        const Folder other;
        other.putColoured("amber/", 2, {180, 120, 0});
        other.putColoured("red/", 3, {180, 0, 0});
        m_app.drop({other.path()});
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("standing"), "3 of 3 images are right");
        VERIFY_CONTAINS(m_app.shownText("reviewWarnings"), "no such class: \"amber\"");
        const QStringList before = describe(m_app.bench.data.dataset());
        m_app.select({0}, "pickedGrid");
        m_app.press(Qt::Key_Delete);
        QCOMPARE(describe(m_app.bench.data.dataset()), before);
        m_app.choose("reviewSource", "Validation images");
        m_app.settle();
    }

    void aCellShowsItsImagesAndWhatTheyAreLike() {
        showTab(0);
        auto& matrix = m_app.find<ConfusionMatrix>();
        QTest::mouseClick(&matrix, Qt::LeftButton, {}, matrix.cellRect(1, 0).center());
        QCOMPARE(m_app.shownText("pickTitle"), "3 of the 8 images of red were taken for <b>blue.");
        QCOMPARE(m_app.find<QLabel>("pickTitle").textFormat(), Qt::PlainText);
        QCOMPARE(m_app.cells("picked", 0).filter("wrong").size(), 3);

        m_app.click("inspect");
        m_app.settle();
        auto& inspector = m_app.find<Inspector>();
        VERIFY_CONTAINS(m_app.shownText("inspectedAnswer"), "<b>blue");
        QVERIFY(!inspector.findChild<ExplainedImage*>()->heat().isNull());
        QCOMPARE(inspector.findChild<ImageListModel*>("nearest")->file(0).section(u'/', -3, -2),
                 "train/<b>blue");
        m_app.click("closeCanvas");
    }

    void theCellsImagesAreRelabelledAndOneClickRetrains() {
        m_app.select({0}, "pickedGrid");
        m_app.press(QKeySequence(m_app.bench.data.dataset().classes[0].style.key));
        QCOMPARE(m_app.shownText("pickTitle"), "2 of the 7 images of red were taken for <b>blue.");
        m_app.select({0}, "pickedGrid");
        m_app.drop(*std::unique_ptr<QMimeData>(mimeFor(m_app.find<ImageGrid>("pickedGrid").selectedIds())),
                   "<b>blue");
        m_app.settle();
        m_app.select({0}, "pickedGrid");
        m_app.click("excludePicked");
        m_app.settle();
        QCOMPARE(m_app.cells("picked", 0), QStringList());
        VERIFY_CONTAINS(m_app.shownText("reviewWarnings"), "The data has changed");

        const QString before = m_app.bench.model.path();
        m_app.click("retrain");
        QTRY_VERIFY_WITH_TIMEOUT(m_app.bench.model.path() != before, patience);
        m_app.click("toEvaluate");
        m_app.settle();
        QCOMPARE(m_app.find<ConfusionMatrix>().evaluation().cellText(0, 0),
                 "7 of the 7 images of <b>blue were taken for <b>blue.");
        QCOMPARE(m_app.shownText("reviewWarnings"), "");
        m_app.find<EvaluatePage>().exportReport(m_out.filePath("report.html"));
        m_app.settle();
        QVERIFY(readFile(m_out.filePath("report.html"), 1 << 30).contains("12 of 12 images are right"));
    }

    void aPastedImageIsCroppedAndTheAnswerMoves() {
        m_app.goTo(Step::Predict);
        QImage halves(200, 100, QImage::Format_RGB32);
        halves.fill(QColor(200, 20, 20));
        QPainter(&halves).fillRect(100, 0, 100, 100, QColor(20, 20, 200));
        QGuiApplication::clipboard()->setImage(halves);
        const qsizetype images = m_app.bench.data.dataset().items.size();
        m_app.press(QKeySequence::Paste);
        QVERIFY(!m_app.shownText("verdictWarning").isEmpty());
        m_app.click("cropTool");
        auto& image = m_app.find<ExplainedImage>();
        for (const auto& [side, answer] : {std::pair(-1, "red"), {1, "<b>blue"}}) {
            drag(&image, {image.rect().center() + QPoint(10 * side, -60),
                          image.rect().center() + QPoint(130 * side, 60)});
            m_app.settle();
            QCOMPARE(m_app.shownText("verdict"), answer);
        }
        QCOMPARE(m_app.bench.data.dataset().items.size(), images);
    }

    void theDialogExportsAndShowsLinesForThatFile() {
        m_app.click("export");
        m_app.find<QRadioButton>("forDevice").click();
        m_app.find<QLineEdit>("exportName").setText("birds");
        m_app.find<QSpinBox>("exportBatch").setValue(4);
        auto& dialog = m_app.find<ExportDialog>();
        QVERIFY(!m_app.find<QWidget>("pythonLines").isVisible());
        dialog.exportTo(m_out.filePath(dialog.fileName()));
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("exportOutcome"), "differ from Pupil's by at most");
        VERIFY_CONTAINS(m_app.find<QPlainTextEdit>("pythonLines").toPlainText(),
                        m_out.filePath("birds.onnx"));
        VERIFY_CONTAINS(m_app.find<QPlainTextEdit>("cppLines").toPlainText(), "std::vector<cv::Mat>(4,");
        delete &dialog;
    }

    void aRunIsContinuedAndOthersWaitInTheQueue() {
        selectRuns({0});
        m_app.click("continueRun");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("continuing"), "Training goes on from");
        m_app.type("epochs", "4");
        m_app.click("train");
        m_app.settle();
        m_app.bench.training.runner().setPaused(true);
        m_app.click("startAfresh");
        for (const char* epochs : {"1", "9"}) {
            m_app.type("epochs", epochs);
            m_app.click("enqueue");
            m_app.settle();
        }
        QCOMPARE(m_app.cells("queue", 0).size(), 2);
        m_app.click("unqueue");
        m_app.click("pause");
        waitForRuns();

        selectRuns({0, 1});
        QCOMPARE(m_app.cells("runs", 2), QStringList(4, "Finished"));
        QCOMPARE(m_app.cells("runSettings", 0),
                 QStringList({"Trained on from a run", "Epochs", "Head", "Learning rate", "Weights"}));
        QCOMPARE(m_app.find<Plot>("runsAccuracyPlot").graph(0)->dataCount(), 1);
        QCOMPARE(m_app.find<Plot>("runsAccuracyPlot").graph(1)->dataCount(), 5);
    }

    void aRunIsRenamedAndDeleted() {
        selectRuns({0});
        m_app.click("renameRun");
        m_app.find<QInputDialog>().setTextValue("<b>short</b>");
        m_app.find<QInputDialog>().accept();
        m_app.settle();
        QCOMPARE(m_app.cells("runs", 0).first(), "<b>short</b>");
        m_app.click("deleteRun");
        QCOMPARE(m_app.find<QMessageBox>().textFormat(), Qt::PlainText);
        m_app.click("confirmDelete");
        m_app.settle();
        QCOMPARE(m_app.cells("runs", 0).size(), 3);
        QVERIFY(m_app.bench.model.classifier() == nullptr);
    }

    void anInterruptedRunIsOfferedWhenTheProjectOpens() {
        const Folder folder;
        folder.putRedAndBlue(10);
        {
            WindowDriver first;
            first.openAndWait(folder.path());
            first.bench.project.setSettings(quickConfig());
            connect(&first.bench.training, &TrainingState::trainingEvent, &first.bench.training,
                    &TrainingState::quit);
            first.bench.training.train();
            QTRY_VERIFY_WITH_TIMEOUT(
                first.bench.training.hasBegun() && !first.bench.training.runner().isRunning(), patience);
        }
        WindowDriver app;
        app.openAndWait(folder.path());
        app.goTo(Step::Train);
        VERIFY_CONTAINS(app.shownText("interrupted"), "was interrupted");
        app.click("resume");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainSuccess").startsWith("Finished"), patience);
        QCOMPARE(app.cells("epochTable", 0), QStringList({"1", "2"}));
    }

    void theThresholdSliderRecountsSeveralLabels() {
        const Folder folder;
        folder.putColoured("red/", 10, {180, 0, 0});
        folder.putColoured("red+blue/", 10, {180, 0, 180});
        WindowDriver app;
        app.openAndWait(folder.path());
        app.bench.data.setRules({.labels = LabelRule{.delimiter = "+"}});
        app.bench.project.setSettings(quickConfig());
        app.bench.training.train();
        QTRY_VERIFY_WITH_TIMEOUT(app.bench.model.classifier() != nullptr, patience);
        app.goTo(Step::Evaluate);
        app.settle();
        const auto foundAt = [&](Qt::Key key) {
            QTest::keyClick(&app.find<QSlider>("reviewThreshold"), key);
            app.settle();
            return app.cells("tallies", 1);
        };
        QCOMPARE(foundAt(Qt::Key_End), QStringList({"0", "0", ""}));
        QCOMPARE(foundAt(Qt::Key_Home), QStringList({"2", "4", ""}));
        QCOMPARE(app.cells("tallies", 8).value(1), "1.000");
        app.click("keepThreshold");
        app.settle();
        QCOMPARE(Classifier::open(app.bench.model.path()).card().threshold, 0.01);
    }

    void theNamesOfTwoHundredClassesStayInViewWhileScrolling() {
        ClassEvaluation evaluation(numbered("class %1", 200));
        std::vector<float> logits(200);
        logits[190] = 1;
        evaluation.add({180}, logits);
        QScrollArea scroller;
        auto* matrix = new ConfusionMatrix;
        matrix->setEvaluation(evaluation);
        scroller.setWidgetResizable(true);
        scroller.setWidget(matrix);
        scroller.resize(500, 500);
        scroller.show();
        const QRect cell = matrix->cellRect(180, 190);
        QCOMPARE_GE(cell.width(), 12);
        scroller.ensureVisible(cell.x(), cell.y());
        QCOMPARE(matrix->describe(cell.center()), "1 of the 1 images of class 181 were taken for class 191.");
        // Under the names there is no cell to click, and there is ink.
        const QRect name(matrix->visibleRegion().boundingRect().left() + 25, cell.top(), 40, cell.height());
        QCOMPARE(matrix->describe(name.center()), "");
        QCOMPARE_GT(matrix->grab(name).toImage().convertToFormat(QImage::Format_Indexed8).colorCount(), 4);
        matrix->setShowsAll(true);
        QTRY_VERIFY(matrix->visibleRegion().contains(matrix->cellRect(0, 0)) &&
                    matrix->visibleRegion().contains(matrix->cellRect(199, 199)));
    }
};

PUPIL_SUITE(ReviewTest);

} // namespace

#include "review_test.moc"
