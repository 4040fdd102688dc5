#include "core/vision/image_set.h"
#include "core/vision/image_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/canvas/image_view.h"
#include "ui/pages/augment/preview_grid.h"
#include "ui/pages/data/folder_tree.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/data/viewer.h"
#include "ui/pages/evaluate/confusion_matrix.h"
#include "ui/widgets/images.h"
#include "ui/widgets/plots/rate_plot.h"

#include <QAbstractItemModelTester>
#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;
namespace {

/// One window, taken through the whole job. Each step builds on the one before.
class JourneyTest : public QObject {
    Q_OBJECT
    Folder m_photos;
    Folder m_fresh;
    QString m_model;
    WindowDriver m_app;

    [[nodiscard]] int pointsIn(const char* plot, int line = 0) const {
        return m_app.find<Plot>(plot).graph(line)->dataCount();
    }

private Q_SLOTS:
    void initTestCase() {
        m_photos.putColoured("images/red_fox_", 20, {180, 0, 0});
        m_photos.putColoured("images/blue_jay_", 20, {0, 0, 180});
        m_photos.put("cover.png", gradient({300, 200}));
        m_photos.put("images/cut.jpg", encode(noise({64, 64}, 1), ".jpg").first(1500));
        for (const char* name : {"images", "unreadable", "classes", "epochTable", "answers"}) {
            new QAbstractItemModelTester(&m_app.find<QAbstractItemModel>(name), &m_app.window);
        }
    }

    void browse() {
        m_app.openAndWait(m_photos.path());
        QCOMPARE(m_app.cells("images", 0).size(), 41);
        QCOMPARE(m_app.cells("unreadable", 0), QStringList{"images/cut.jpg"});
        QCOMPARE(m_app.cells("classes", 0),
                 QStringList({"All images", "No label", "Excluded", "blue_jay", "red_fox"}));
        QCOMPARE(m_app.cells("classes", 2), QStringList({"41", "1", "0", "20", "20"}));

        auto& grid = m_app.find<ImageGrid>("grid");
        const QPoint jay = grid.visualRect(grid.model()->index(1, 0)).center();
        QTRY_COMPARE_GT(grid.viewport()->grab().toImage().pixelColor(jay).blue() -
                            grid.viewport()->grab().toImage().pixelColor(jay).red(),
                        100);
        const int tile = grid.gridSize().width();
        QTest::keyClick(&m_app.find<QSlider>("tileSize"), Qt::Key_PageUp);
        QCOMPARE_GT(grid.gridSize().width(), tile);

        QTest::keyClick(&grid, Qt::Key_Home);
        QTest::keyClick(&grid, Qt::Key_Return);
        auto& viewer = m_app.find<Viewer>();
        auto* view = viewer.findChild<ImageView*>();
        QTRY_COMPARE(view->imageSize(), QSize(300, 200));
        QTest::keyClick(view, Qt::Key_Asterisk);
        QCOMPARE(view->scale(), 1.0);
        QTest::keyClick(view, Qt::Key_Escape);
        QVERIFY(grid.isVisible());

        m_app.showTab("Folders");
        QTest::keyClick(&m_app.find<FolderTree>(), Qt::Key_Down);
        QTest::mouseClick(m_app.window.windowHandle(), Qt::LeftButton, {}, m_app.placeOf("blue_jay"));
        m_app.settle();
        QCOMPARE(m_app.cells("images", 0), numbered("images/blue_jay_%1.png", 20));
        QTest::keyClick(&m_app.find<QWidget>("classTable"), Qt::Key_Home, Qt::ControlModifier);
        m_app.settle();
        QCOMPARE(m_app.cells("images", 0).size(), 40);
    }

    void labelByRule() {
        m_app.showTab("Rules");
        m_app.choose("labelKind", "Regex on the path");
        m_app.type("labelPattern", "([a-z");
        QTRY_VERIFY(m_app.shownText("ruleProblem").contains("([a-z"));
        QVERIFY(!m_app.find<QPushButton>("train").isEnabled());

        m_app.type("labelPattern", R"(\\[a-z]+_([^\\]+)_\d+.png$)");
        m_app.type("validShare", "25");
        m_app.settle();
        QVERIFY(m_app.bench.data.isReady());
        QCOMPARE(m_app.cells("classes", 0),
                 QStringList({"All images", "No label", "Excluded", "fox", "jay"}));
        QCOMPARE(m_app.find<ImageListModel>("images").item(0).capture, Capture({.start = 12, .length = 3}));
        QCOMPARE(m_app.find<QTabWidget>("dataTabs").currentIndex(), 1);
        QCOMPARE(m_app.bench.data.dataset().unlabelled(), QStringList{"cover.png"});
        VERIFY_CONTAINS(m_app.shownText("labelOutcome"), "40 of 41");
        VERIFY_CONTAINS(m_app.shownText("splitOutcome"), "30 for training, 10 for validation");
    }

    void previewAugmentations() {
        m_app.click("toHealth");
        m_app.click("toAugment");
        const auto& preview = m_app.find<PreviewGrid>();
        m_app.type("size", "32");
        m_app.choose("preset", "None");
        QTRY_VERIFY(preview.isUpToDate());
        QCOMPARE(preview.rows().at(0).images[1].size(), QSize(32, 32));
        QCOMPARE(preview.rows().at(0).images[2], preview.rows().at(0).images[1]);

        QTest::keyClick(&m_app.find<QSlider>("rotation"), Qt::Key_End);
        QTRY_VERIFY(preview.isUpToDate());
        QCOMPARE(m_app.find<QComboBox>("preset").currentIndex(), -1);
        // The tile under "Epoch 1" is one of the very images that the first epoch trains on.
        ImageSet training(examplesOf(m_app.bench.data.dataset(), {"fox", "jay"}, Split::Train),
                          Pipeline({.size = 32}, {.rotation = 180}), 0);
        QVERIFY(std::ranges::contains(training.trainingBatch(0, 0, 1).images, preview.rows().at(0).images[2],
                                      toImage));
    }

    void pickADevice() {
        m_app.click("toTrain");
        const auto& devices = m_app.find<QComboBox>("device");
        QTRY_COMPARE_GE(devices.count(), 5);
        for (const Device& device : m_app.bench.devices.list()) {
            const int row = devices.findData(device.name);
            VERIFY_CONTAINS(devices.itemText(row), device.reason);
            QCOMPARE(devices.model()->index(row, 0).flags().testFlag(Qt::ItemIsEnabled), device.isUsable());
        }
        m_app.choose("device", "CPU");
        QCOMPARE(m_app.bench.project.settings().machine.device, "cpu");
        QCOMPARE(m_app.shownText("deviceStatus"), "Device: CPU");
    }

    void findTheLearningRate() {
        m_app.choose("weights", "None (from scratch)");
        m_app.click("findRate");
        auto& plot = m_app.find<RatePlot>();
        QTRY_VERIFY_WITH_TIMEOUT(plot.graph(0)->dataCount() > 0, patience);
        QVERIFY(m_app.bench.training.runner().isRunning());
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.bench.training.runner().isRunning(), patience);
        QCOMPARE(m_app.shownText("trainFailure"), "");
        QCOMPARE(plot.graph(1)->dataCount() + plot.graph(2)->dataCount() + plot.graph(3)->dataCount(), 3);

        m_app.click("useValley");
        QCOMPARE(m_app.find<QLineEdit>("rate").text().toDouble(),
                 toText(plot.graph(1)->dataMainKey(0)).toDouble());
        QTest::mouseClick(&plot, Qt::LeftButton, {},
                          QPoint(qRound(plot.xAxis->coordToPixel(3e-3)), plot.axisRect()->top() + 2));
        QCOMPARE_LT(std::abs(m_app.bench.project.recipe().rate.high / 3e-3 - 1), 0.05);
    }

    void train() {
        m_app.find<QTabWidget>("trainTabs").setCurrentIndex(2);
        QTRY_VERIFY(m_app.shownText("modelTotal").startsWith("ResNet-18 with 2 outputs"));
        m_app.type("epochs", "12");
        m_app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(pointsIn("lossPlot") > 0, patience);
        m_app.click("pause");
        const int atPause = pointsIn("lossPlot");
        QTest::qWait(1500);
        QCOMPARE_LE(pointsIn("lossPlot"), atPause + 2); // one under way and one in the queue
        QCOMPARE(m_app.find<QPushButton>("pause").text(), "Resume");
        QVERIFY(m_app.shownText("timeLeft").endsWith(" s"));
        m_app.click("pause");

        QTRY_VERIFY_WITH_TIMEOUT(!m_app.bench.training.runner().isRunning(), patience);
        VERIFY_CONTAINS(m_app.shownText("trainSuccess"), "Finished");
        QCOMPARE(m_app.cells("epochTable", 0), numbered("%1", 12));
        QCOMPARE(QList({pointsIn("lossPlot"), pointsIn("lossPlot", 1), pointsIn("accuracyPlot"),
                        pointsIn("schedulePlot")}),
                 QList({24, 12, 12, 24}));
        QCOMPARE_GT(m_app.shownText("pace").toDouble(), 0);
    }

    void useIt() {
        m_app.click("toEvaluate");
        m_app.settle();
        QCOMPARE(m_app.shownText("accuracy"), "100.0%");
        const auto& matrix = m_app.find<ConfusionMatrix>();
        QCOMPARE(matrix.describe(matrix.cellRect(1, 1).center()),
                 "5 of the 5 images of jay were taken for jay.");
        m_fresh.putColoured("new", 1, {10, 0, 170});
        m_app.drop({m_fresh.filePath("new1.png")});
        QTRY_COMPARE(m_app.shownText("verdict"), "jay");
        QVERIFY(QSize(1350, 690).expandedTo(m_app.window.minimumSizeHint()) == QSize(1350, 690));
    }

    void theProjectRemembersTheSettingsAndTheRun() {
        const Settings used = m_app.bench.project.settings();
        m_model = m_app.bench.model.path();
        m_app.bench.project.open(m_fresh.path());
        m_app.settle();
        WindowDriver other;
        other.openAndWait(m_photos.path());
        QCOMPARE(other.bench.data.dataset().classNames(), QStringList({"fox", "jay"}));
        QCOMPARE(other.bench.project.settings().part<AugmentSettings>(), used.part<AugmentSettings>());
        QCOMPARE(other.bench.project.settings().training.epochs, 12);
        QCOMPARE(other.bench.project.settings().machine.device, "auto");
        QCOMPARE(other.bench.data.view().data.runs.value(0), m_model);
    }

    void theModelFileWorksAloneInAnotherWindow() {
        QVERIFY(QFile::copy(m_model, m_fresh.filePath("birds.safetensors")));
        WindowDriver other;
        other.drop({m_fresh.put("wrong.safetensors", "not a model")});
        QTRY_VERIFY(other.shownText("openProblem").contains("wrong.safetensors"));
        other.drop({m_fresh.filePath("birds.safetensors")});
        QTRY_VERIFY(other.shownText("aboutModel").contains("2 classes"));
        other.drop({m_photos.filePath("images/red_fox_1.png")});
        QTRY_COMPARE(other.shownText("verdict"), "fox");
    }
};

PUPIL_SUITE(JourneyTest);

} // namespace

#include "journey_test.moc"
