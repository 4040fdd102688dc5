#include "core/base/files.h"
#include "core/vision/heat_map.h"
#include "core/vision/image_settings.h"
#include "core/vision/vision_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/app/rail.h"
#include "ui/pages/augment/preview_grid.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_model.h"
#include "ui/pages/predict/export_dialog.h"

#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;
namespace {

QStringList breeds() {
    return {"Bengal", "Persian", "beagle", "pug", "samoyed"};
}

/// Thirty photos of each breed, in turn. `nameOf` gets the photo's number and its own name.
void putPets(const Folder& folder, const std::function<QString(int, const QString&)>& nameOf) {
    const QDir pets(realData("pets/images"));
    for (int i = 0; i < 150; ++i) {
        const QString name = pets.entryList({breeds()[i % 5] + "_*"}).at(i / 5);
        folder.put(nameOf(i, name), readFile(pets.filePath(name), 1 << 24));
    }
}

bool hasWeights() {
    Job job;
    return canFetch(backboneNamed("resnet18"), job);
}

/// What a newcomer does first, from the drop to the end.
class FirstJobsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSearchIsShownAndTheAugmentPageFollowsIt() {
        if (Job job; !canFetch(backboneNamed("mobilenetv3-large"), job)) {
            QSKIP("The pretrained weights cannot be had.");
        }
        const Folder sides; // mirroring turns the one into the other
        for (int i = 0; i < 60; ++i) {
            cv::Mat pixels = noise({32, 32}, i) / 4;
            pixels({i % 2 * 20 + i % 3, 8, 8, 16}) += cv::Scalar::all(180);
            sides.put(fill("%1/%2.png", QString(i % 2 == 0 ? "left" : "right"), i), pixels);
        }
        WindowDriver app;
        app.openAndWait(sides.path());
        app.goTo(Step::Train);
        QTest::keyClick(&app.find<QSlider>("minutes"), Qt::Key_Left);
        QCOMPARE(app.bench.project.settings().training.minutes, 3);
        QVERIFY(app.find<QRadioButton>("timed").isChecked() &&
                !app.find<QRadioButton>("balanced").isChecked());
        app.click("balanced");
        QVERIFY(!app.bench.project.settings().training.minutes);

        app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(app.shownText("trainSuccess").startsWith("Finished"), patience);
        app.settle();
        QCOMPARE(app.shownText("resultScore"), "100.0%");
        QVERIFY(!app.find<QWidget>("lossPlot").isVisible());
        app.showTab("Search");
        VERIFY_CONTAINS(app.cells("trials", 0).value(0), "MobileNetV3");
        app.goTo(Step::Augment);
        VERIFY_CONTAINS(app.shownText("augmentReasons"), "\"left\"");
        QCOMPARE(app.find<QSlider>("flip_horizontal").value(), 0);
        QCOMPARE(app.find<QSlider>("flip_vertical").value(), 50);

        QTest::keyClick(&app.find<QSlider>("hue"), Qt::Key_End);
        const Augmentation own = app.bench.project.settings().part<AugmentSettings>().orUsual();
        QCOMPARE(QList({own.hue, own.flipHorizontal, own.flipVertical}), QList({180.0, 0.0, 0.5}));
        QCOMPARE(app.shownText("augmentReasons"), QString());
    }

    void anUnlabelledFolderBecomesAnExportedModel() {
        SKIP_WITHOUT_REAL_DATA();
        if (!hasWeights()) {
            QSKIP("The pretrained weights cannot be had.");
        }
        const Folder folder;
        putPets(folder, [](int i, const QString& /*name*/) { return fill("pets/%1.jpg", 7 * i); });
        WindowDriver app;
        app.bench.assistant.config = {};
        app.openAndWait(folder.filePath("pets"));
        app.click("startAssistant");
        for (const QString& breed : breeds()) {
            app.type("newClass", breed);
        }
        app.settle();

        app.select({0});
        for (int i = 0; i < 40; ++i) {
            const QList<ClassInfo>& classes = app.bench.data.dataset().classes;
            QTest::keyClicks(QApplication::focusWidget(),
                             std::ranges::find(classes, breeds()[i % 5], &ClassInfo::name)->style.key);
        }
        app.settle();
        QCOMPARE_GT(app.bench.assistant.learning().accuracy(), 0.8);
        QVERIFY(!app.cells("classes", ClassModel::AccuracyColumn).last(5).contains(QString()));
        app.find<QSlider>("acceptThreshold").setValue(60);
        app.click("acceptAll");
        app.settle();
        QCOMPARE_GT(app.bench.data.dataset().total(), 120);

        app.goTo(Step::Predict); // and Train is never pressed
        app.finishTraining();
        app.drop({folder.filePath("pets/1043.jpg")});
        app.settle();
        QCOMPARE(app.shownText("verdict"), "samoyed");
        VERIFY_CONTAINS(app.find<Rail>().stateOf(Step::Evaluate), "%");
        app.click("export");
        auto& dialog = app.find<ExportDialog>();
        QCOMPARE(dialog.fileName(), "pets.onnx");
        dialog.exportTo(folder.filePath(dialog.fileName()));
        app.settle();
        QCOMPARE_GT(QFileInfo(folder.filePath("pets.onnx")).size(), 40'000'000);
        QVERIFY(app.find<QWidget>("pythonLines").isVisible());
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("pythonLines").toPlainText(),
                        R"(["label"], {"image": image})");
    }

    void fastaisFirstLesson() {
        SKIP_WITHOUT_REAL_DATA();
        if (!hasWeights()) {
            QSKIP("The pretrained weights cannot be had.");
        }
        const Folder folder;
        putPets(folder, [](int /*i*/, const QString& name) { return "images/" + name; });
        WindowDriver app;
        app.openAndWait(folder.path());
        app.choose("labelKind", "Regex on the path");
        app.type("labelPattern", R"(/([^/]+)_\d+.jpg$)");
        app.settle();
        QCOMPARE(app.find<Rail>().stateOf(Step::Data), "150 images, 5 classes");

        app.goTo(Step::Augment);
        app.type("size", "96");
        const auto& preview = app.find<PreviewGrid>();
        QTRY_VERIFY_WITH_TIMEOUT(preview.isUpToDate(), patience);
        QCOMPARE_NE(preview.rows().at(0).images[2], preview.rows().at(0).images[3]);

        app.click("toTrain");
        app.choose("model", "ResNet-18");
        app.type("epochs", "1");
        app.click("findRate");
        app.finishTraining();
        app.click("useMinimum");
        app.goTo(Step::Data);
        app.press(Qt::CTRL | Qt::Key_Return);
        app.finishTraining();
        app.click("toEvaluate");
        app.settle();
        QCOMPARE_GT(app.shownText("accuracy").chopped(1).toDouble(), 60);
    }

    void aCorrectedAnswerIsLearntAndShownToHaveChanged() {
        const Folder folder;
        const Folder fresh;
        folder.putRedAndBlue(10);
        fresh.putColoured("a", 1, {180, 0, 0}, 5);
        fresh.putColoured("b", 1, {0, 180, 0}, 6);
        WindowDriver app;
        app.openAndWait(folder.path());
        app.bench.project.setSettings(quickConfig({{"epochs", 12}, {"keep", "last"}}));
        app.press(Qt::CTRL | Qt::Key_Return);
        app.finishTraining();
        app.goTo(Step::Predict);
        app.drop({fresh.path()});
        app.settle();
        const QString first = app.cells("answers", 1).last();
        const QString other = first == u"red" ? "blue" : "red";
        app.find<QTableView>("answerTable").selectRow(1);
        const auto buttons = app.window.findChildren<QPushButton*>("correction");
        const auto offered = std::ranges::find_if(buttons, [&](const QPushButton* button) {
            return button->isVisible() && button->text() == other;
        });
        QVERIFY(offered != buttons.end());
        QTest::mouseClick(*offered, Qt::LeftButton);
        app.settle();
        const Item added = app.bench.data.dataset().items.last();
        QCOMPARE(app.bench.data.dataset().namesOf(added.labels), QStringList{other});
        QVERIFY(added.path.endsWith("b1.png") && added.split == Split::Train);

        app.click("retrainOnCorrections");
        app.finishTraining();
        VERIFY_CONTAINS(app.shownText("changedAnswers"), "1 of 2");
        QCOMPARE(app.cells("answers", 1), QStringList({other, "red"}));
        QCOMPARE(app.cells("answers", 3), QStringList({first, ""}));

        // An image that validates stays where it is.
        const Dataset before = app.bench.data.dataset();
        app.drop({before.fileOf(*std::ranges::find(before.items, Split::Valid, &Item::split))});
        app.settle();
        app.click("correction");
        app.settle();
        QCOMPARE(splitsOf(app.bench.data.dataset()), splitsOf(before));
    }

    void aHeatMapLeavesTheColdPartsAsTheyAre() {
        cv::Mat levels = cv::Mat::zeros(100, 100, CV_32F);
        levels({20, 40, 30, 10}) = 1;
        const cv::Mat colours = heatColours(levels);
        QCOMPARE(colours.at<cv::Vec4b>(0, 0)[3], 0);
        QCOMPARE_GT(colours.at<cv::Vec4b>(45, 30)[3], 128);
        QCOMPARE(heatOutlines(levels).size(), 1);
        QCOMPARE(QPolygonF(heatOutlines(levels).first()).boundingRect(), QRectF(0.205, 0.405, 0.29, 0.09));
    }
};

PUPIL_SUITE(FirstJobsTest);

} // namespace

#include "first_jobs_test.moc"
