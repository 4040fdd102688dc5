#include "core/base/files.h"
#include "core/metrics/detection.h"
#include "core/tasks/detect/detector.h"
#include "core/vision/vision_task.h"
#include "tests/support/archives.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/tasks/detect/annotator.h"

using namespace pupil;
using namespace pupil::test;
using ui::Step;

namespace {

class BoxesTest : public QObject {
    Q_OBJECT
    WindowDriver m_app;

    [[nodiscard]] ui::BoxEditor& editor() const { return m_app.find<ui::BoxEditor>("boxEditor"); }
    [[nodiscard]] QPoint at(QPointF place) const { return editor().inWidget(place).toPoint(); }

    void awaitEditor() const {
        m_app.settle();
        QTest::qWait(50);
        QVERIFY(QTest::qWaitFor([&] { return !editor().isLocked() && !editor().fullSize().isEmpty(); },
                                patience));
    }

    void drag(QPointF from, QPointF to) const {
        QTest::mousePress(&editor(), Qt::LeftButton, {}, at(from));
        QTest::mouseMove(&editor(), at((from + to) / 2));
        QTest::mouseMove(&editor(), at(to));
        QTest::mouseRelease(&editor(), Qt::LeftButton, {}, at(to));
    }

    /// In whole pixels.
    [[nodiscard]] QString saved(const QString& path) const {
        awaitEditor();
        Dataset dataset = m_app.bench.data.dataset();
        for (Item& item : dataset.items) {
            for (Box& box : item.boxes) {
                box.area = QRect(box.area.topLeft().toPoint(), box.area.size().toSize());
            }
        }
        return boxesText(dataset, path);
    }

    void leave() {
        m_app.bench.project.close();
        m_app.settle();
        m_app.goTo(Step::Data);
    }

private Q_SLOTS:
    void boxesAreDrawnChangedAndUndone() {
        const Folder folder;
        putObjects(folder, 4, 0);
        m_app.openAndWait(folder.path());
        m_app.click("changeTask");
        m_app.find<QComboBox>("goal").hidePopup();
        m_app.choose("goal", "Object detection");
        m_app.settle();
        m_app.click("drawBoxes");
        awaitEditor();
        m_app.click("proposeBoxes");
        m_app.find<QComboBox>("boxClass").setCurrentText("disc");
        drag({10, 10}, {30, 40});
        QCOMPARE(saved("images/0.png"), "disc 10,10,20,30");
        drag({20, 20}, {25, 22});
        drag({35, 42}, {45, 32});
        QCOMPARE(saved("images/0.png"), "disc 15,12,30,20");
        m_app.window.activateWindow(); // offscreen, a closed popup keeps the focus
        editor().setFocus();
        QTRY_VERIFY(editor().hasFocus());
        m_app.press(Qt::SHIFT | Qt::Key_Right);
        m_app.press(Qt::ALT | Qt::Key_Down);
        QCOMPARE(saved("images/0.png"), "disc 25,12,30,21");
        m_app.bench.data.apply(edits::createClass("square"));
        awaitEditor();
        m_app.press(Qt::Key_2);
        QCOMPARE(saved("images/0.png"), "square 25,12,30,21");
        m_app.press(Qt::Key_Delete);
        QCOMPARE(saved("images/0.png"), "none");
        m_app.find<QAction>("undo").trigger();
        QCOMPARE(saved("images/0.png"), "square 25,12,30,21");
        QCOMPARE(editor().boxes().size(), 1);

        m_app.press(Qt::Key_PageDown);
        awaitEditor();
        m_app.click("noObjects");
        QCOMPARE(saved("images/1.png") + saved("images/2.png"), "none?");
        m_app.choose("clickAction", "A click counts");
        m_app.find<QSpinBox>("clickSide").setValue(10);
        for (const QPointF place : {QPointF(20, 20), QPointF(26, 20), QPointF(94, 30)}) {
            QTest::mouseClick(&editor(), Qt::LeftButton, {}, at(place));
        }
        QCOMPARE(saved("images/2.png"), "square 15,15,10,10; square 21,15,10,10; square 89,25,7,10");
        m_app.choose("clickAction", "A click selects");
        m_app.click("proposeBoxes");
        leave();
        m_app.openAndWait(folder.path());
        QCOMPARE(m_app.shownText("layoutLine"), "3 images with 4 boxes: object detection");
        leave();
    }

    void zipsAndAddedFoldersBringTheirBoxes() {
        const Folder outside;
        const auto annotated = [](const char* name, int seed, const QByteArray& lines) {
            return QList<ArchivedFile>{
                {fill("images/%1.png", name), encode(drawObjects({96, 64}, seed).pixels, ".png")},
                {fill("labels/%1.txt", name), lines},
                {"classes.txt", "disc"}};
        };
        m_app.drop({outside.put("first.zip", zipOf(annotated("a", 1, "0 0.5 0.5 0.5 0.5")))});
        m_app.settle();
        const Dataset& dataset = m_app.bench.data.dataset();
        QCOMPARE(boxesText(dataset, "images/a.png"), "disc 24,16,48,32");

        m_app.drop({outside.put("second.zip", zipOf(annotated("b", 2, "0 0.25 0.25 0.5 0.5")))});
        m_app.settle();
        QCOMPARE(boxesText(dataset, "Added pictures/images/b.png"), "disc 0,0,48,32");

        // The first image is there already, and keeps its own boxes.
        outside.put("more/a.png", drawObjects({96, 64}, 1).pixels);
        outside.put("more/c.png", drawObjects({96, 64}, 3).pixels);
        outside.put("more/boxes.csv",
                    QByteArray("file,class,xmin,ymin,xmax,ymax\na.png,dot,1,1,9,9\nc.png,dot,2,2,8,8\n"));
        m_app.bench.data.add({.paths = {outside.filePath("more")}});
        m_app.settle();
        m_app.bench.data.rescan();
        m_app.settle();
        QCOMPARE(boxesText(dataset, "Added pictures/more/c.png"), "dot 2,2,6,6");
        QCOMPARE(boxesText(dataset, "images/a.png"), "disc 24,16,48,32");
        leave();
    }

    void theModelProposesAfterAFewImages() {
        if (Job job; !canFetch(backboneNamed("resnet18"), job)) {
            QSKIP("The pretrained weights cannot be had.");
        }
        const Folder folder;
        putObjects(folder, 6, 4, {128, 128});
        m_app.openAndWait(folder.path());
        m_app.click("drawBoxes");
        awaitEditor();
        QVERIFY(QTest::qWaitFor([&] { return !m_app.find<ui::Annotator>().isWorking(); }, patience));
        QCOMPARE(saved("images/4.png"), "?");
        m_app.click("acceptBoxes");
        m_app.click("closeCanvas");
        m_app.settle();
        const Item& item = m_app.bench.data.dataset().items[4];
        QCOMPARE(item.origin, Origin::Suggestion);
        BoxComparison image{.found = item.boxes};
        for (const NamedBox& box : drawObjects({128, 128}, 5).boxes) {
            image.truth.append({.label = box.name == u"disc" ? 0 : 1, .area = box.area});
        }
        const QList<ObjectOutcome> outcomes = outcomesOf(image, 0);
        QVERIFY(4 * std::ranges::count(outcomes, ObjectOutcome::Kind::Hit, &ObjectOutcome::kind) >=
                3 * outcomes.size());
        leave();
    }

    void aForgottenBoxIsFoundFixedAndCounted() {
        const Folder folder;
        putObjects(folder, 44, 44);
        for (int i = 0; i < 44; ++i) {
            const QString split = i < 40 ? "train" : "val";
            folder.put(fill("%1/%2.png", split, i),
                       readFile(folder.filePath(fill("images/%1.png", i)), 1 << 20));
            const QByteArray lines = readFile(folder.filePath(fill("labels/%1.txt", i)), 1 << 20);
            folder.put(fill("%1/%2.txt", split, i), i < 41 ? lines : lines.sliced(lines.indexOf('\n') + 1));
        }
        QVERIFY(QDir(folder.filePath("images")).removeRecursively() &&
                QDir(folder.filePath("labels")).removeRecursively());
        m_app.openAndWait(folder.path());
        m_app.bench.project.setSettings(
            withJson(m_app.bench.project.settings(),
                     {{"weights", "none"}, {"size", 96}, {"height", 64}, {"epochs", 14}}));
        m_app.goTo(Step::Train);
        m_app.bench.training.train();
        m_app.finishTraining();
        m_app.goTo(Step::Evaluate);
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.shownText("objectTally").isEmpty(), patience);
        m_app.choose("mistakeKind", "False objects (3)");
        const auto boxes = [&] {
            qsizetype count = 0;
            for (const Item& item : m_app.bench.data.dataset().items) {
                count += item.boxes.size();
            }
            return count;
        };
        const qsizetype before = boxes();
        m_app.click("fixMistake");
        m_app.settle();
        QCOMPARE(boxes(), before + 1);

        m_app.goTo(Step::Predict);
        m_app.window.openPaths({folder.filePath("val/43.png")});
        m_app.settle();
        const qsizetype drawn = drawObjects({96, 64}, 44).boxes.size();
        QCOMPARE(m_app.shownText("objectTotal"), fill("Objects: %1. Images: 1.", drawn));
        QCOMPARE(m_app.find<ui::BoxView>("objectView").shown().size(), drawn);
        QTest::keyClick(&m_app.find<QSlider>("predictThreshold"), Qt::Key_End);
        QCOMPARE(m_app.shownText("objectTotal"), "Objects: 0. Images: 1.");
        QTRY_COMPARE_WITH_TIMEOUT(m_app.bench.model.as<Detector>()->card().threshold, 0.99, patience);
        QCOMPARE(openModelAs<Detector>(m_app.bench.model.path(), {}).card().threshold, 0.99);
        QCOMPARE(m_app.cells("foundObjects", 0), QStringList{"43.png"});

        m_app.click("exportObjectModel");
        QVERIFY(m_app.find<QRadioButton>("forProgram").isChecked());
        QVERIFY(!m_app.find<QRadioButton>("forPyTorch").isEnabled());
        auto& dialog = m_app.find<ui::ExportDialog>();
        dialog.exportTo(folder.filePath("finder.onnx"));
        m_app.settle();
        VERIFY_CONTAINS(m_app.find<QPlainTextEdit>("pythonLines").toPlainText(), R"("boxes")");
        QVERIFY(QFile::exists(folder.filePath("finder.onnx")));
        delete &dialog;
        leave();
    }
};

PUPIL_SUITE(BoxesTest);

} // namespace

#include "boxes_test.moc"
