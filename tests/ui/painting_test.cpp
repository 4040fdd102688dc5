#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/base/csv.h"
#include "core/imaging/mask_file.h"
#include "core/nn/sam/sam_weights.h"
#include "core/tasks/segment/stroke_learner.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/canvas/box_view.h"
#include "ui/tasks/segment/mask_canvas.h"

#include <QPushButton>

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;
using ui::Step;

namespace {

class PaintingTest : public QObject {
    Q_OBJECT
    WindowDriver m_app;

    [[nodiscard]] ui::MaskEditor& editor() const { return m_app.find<ui::MaskEditor>("maskEditor"); }
    [[nodiscard]] QPoint at(QPointF place) const { return editor().inWidget(place).toPoint(); }

    void awaitEditor() const {
        m_app.settle();
        QTest::qWait(50);
        QVERIFY(QTest::qWaitFor([&] { return !editor().isLocked(); }, patience));
    }

    void drag(QPointF from, QPointF to) const {
        QTest::mousePress(&editor(), Qt::LeftButton, {}, at(from));
        QTest::mouseMove(&editor(), at((from + to) / 2));
        QTest::mouseRelease(&editor(), Qt::LeftButton, {}, at(to));
    }

    [[nodiscard]] QString saved() const {
        awaitEditor();
        return masksText(m_app.bench.data.dataset(), "images/0.png");
    }

    void beginPainting(const Folder& folder, const QString& goal) {
        m_app.openAndWait(folder.path());
        m_app.click("changeTask");
        m_app.find<QComboBox>("goal").hidePopup();
        m_app.choose("goal", goal);
        m_app.settle();
        m_app.click("drawBoxes");
        awaitEditor();
    }

    void leave() {
        m_app.bench.project.close();
        m_app.settle();
        m_app.goTo(Step::Data);
    }

private Q_SLOTS:
    void everyToolIsSavedAndUndone() {
        const Folder folder;
        putCells(folder, 3, 0);
        beginPainting(folder, "Instance segmentation");
        m_app.click("predictStrokes");
        m_app.find<QSpinBox>("brushWidth").setValue(1);
        drag({5.5, 5.5}, {14.5, 5.5});
        drag({14.5, 5.5}, {14.5, 10.5});
        QCOMPARE(saved(), "object 15");
        m_app.choose("maskTool", "Polygon");
        for (const QPointF corner :
             {QPointF(30, 10), QPointF(50, 10), QPointF(50, 20), QPointF(30, 20), QPointF(30, 10)}) {
            QTest::mouseClick(&editor(), Qt::LeftButton, {}, at(corner));
        }
        QCOMPARE(saved(), "object 15; object 200");
        m_app.choose("maskTool", "Eraser");
        drag({25.5, 10.5}, {60.5, 10.5});
        QCOMPARE(saved(), "object 15; object 180");
        m_app.choose("maskTool", "Fill");
        m_app.find<QComboBox>("boxClass").setCurrentText("dust");
        QTest::mouseClick(&editor(), Qt::LeftButton, {}, at({40, 15}));
        m_app.click("restIsBackground");
        QCOMPARE(saved(), "background 5949!; dust 180; object 15");
        m_app.find<QAction>("undo").trigger();
        QCOMPARE(saved(), "dust 180; object 15");
        QCOMPARE(editor().masks().size(), 2);
        m_app.click("predictStrokes");
        m_app.choose("maskTool", "Brush");
        leave();
        m_app.openAndWait(folder.path());
        QCOMPARE(m_app.shownText("layoutLine"), "1 image with masks: instance segmentation");
        leave();
    }

    void twoStrokesSuggestTheRest() {
        const Folder folder;
        putCells(folder, 3, 0, {192, 128}, 32);
        const cv::Mat1w numbers = drawCells({192, 128}, 1, 32).numbers;
        const QRectF cell = boundsOf(maskOf(cv::Mat1b(numbers == 1)));
        beginPainting(folder, "Semantic segmentation");
        m_app.find<QSpinBox>("brushWidth").setValue(3);
        drag(cell.center() - QPointF(cell.width() / 2 - 2, 0), cell.center());
        m_app.find<QComboBox>("boxClass").setCurrentText("background");
        drag({2, 3}, {190, 3});
        drag({2, 64}, {190, 64});
        drag({92, 3}, {92, 125});
        awaitEditor();
        QTRY_VERIFY_WITH_TIMEOUT(editor().hasGuess(), patience);
        Job job;
        const StrokeGuess guess = StrokeLearner().guess(m_app.bench.data.dataset(), 0, job);
        const Mask truth = maskOf(cv::Mat1b(numbers > 0));
        QCOMPARE_GT(10 * sharedArea(guess.masks.last().mask, truth),
                    6 * areaOf(united(guess.masks.last().mask, truth)));
        cv::Mat edges;
        cv::morphologyEx(numbers > 0, edges, cv::MORPH_GRADIENT, cv::Mat::ones(7, 7, CV_8U));
        QCOMPARE_GT(cv::mean(guess.doubts, edges)[0], 2 * cv::mean(guess.doubts, ~edges)[0]);
        leave();
    }

    void aClickOutlinesAnObject() {
        if (Job job; !errorOf([&] { std::ignore = fetchWeights(samWeights(), job); }).isEmpty()) {
            QSKIP("The weights of SAM cannot be had.");
        }
        const Folder folder;
        putObjects(folder, 1, 0, {192, 128}, 36);
        const QList<NamedBox> drawn = drawObjects({192, 128}, 1, 36).boxes;
        beginPainting(folder, "Instance segmentation");
        m_app.choose("maskTool", "Click to outline");
        QTest::mouseClick(&editor(), Qt::LeftButton, {}, at(drawn.first().area.center()));
        drag(drawn.last().area.topLeft(), drawn.last().area.bottomRight());
        QTest::mouseClick(&editor(), Qt::LeftButton, Qt::ShiftModifier, at(drawn.last().area.center()));
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.find<ui::MaskCanvas>().isWorking(), patience);
        awaitEditor();
        const QList<Box> boxes = m_app.bench.data.dataset().items.first().boxes;
        QCOMPARE(boxes.size(), 2);
        QCOMPARE_GT(std::min(iouOf(boxes.first().area, drawn.first().area),
                             iouOf(boxes.last().area, drawn.last().area)),
                    0.8);
        m_app.choose("maskTool", "Brush");
        leave();
    }

    void errorsAndMeasuresAreShown() {
        const Folder folder;
        putCells(folder, 30, 30);
        beginPainting(folder, "Instance segmentation");
        m_app.click("closeCanvas");
        m_app.bench.project.setSettings(
            withJson(m_app.bench.project.settings(),
                     {{"weights", "none"}, {"size", 96}, {"height", 64}, {"epochs", 10}}));
        m_app.goTo(Step::Train);
        m_app.bench.training.train();
        m_app.finishTraining();
        m_app.goTo(Step::Evaluate);
        m_app.settle();
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.shownText("objectTally").isEmpty(), patience);
        QTRY_COMPARE_WITH_TIMEOUT(m_app.cells("worstMasks", 0).size(),
                                  m_app.bench.data.dataset().count(Split::Valid), patience);
        VERIFY_CONTAINS(m_app.shownText("objectScoreText"), "Match rate on the validation images");
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.find<ui::BoxView>("maskErrors").shown().isEmpty(), patience);
        m_app.goTo(Step::Predict);
        m_app.window.openPaths({folder.filePath("images/3.png")});
        QTRY_VERIFY_WITH_TIMEOUT(!m_app.cells("objectMeasures", 1).isEmpty(), patience);
        const QList<ui::ShownBox> shown = m_app.find<ui::BoxView>("objectView").shown();
        QCOMPARE(m_app.cells("objectMeasures", 1).size(), shown.size());
        QCOMPARE(m_app.cells("objectMeasures", 1).first().toInt(), areaOf(shown.first().mask));
        leave();
    }

    void defectsAreScoredAgainstTheirMasksAndMeasured() {
        const Folder parts;
        const Folder out;
        putPlates(parts);
        m_app.openAndWait(parts.path());
        m_app.bench.data.setRules({.autoGroups = false});
        m_app.settle();
        m_app.bench.project.setSettings(
            withJson(m_app.bench.project.settings(), {{"weights", "none"}, {"size", 256}}));
        m_app.goTo(Step::Train);
        m_app.bench.training.train();
        m_app.finishTraining();
        m_app.goTo(Step::Evaluate);
        m_app.settle();
        m_app.click("scoreMasks");
        QTRY_VERIFY_WITH_TIMEOUT(m_app.shownText("windowOutcome").contains("Against the masks"), patience);
        m_app.goTo(Step::Predict);
        m_app.window.openPaths({parts.filePath("test/spot/1.png")});
        m_app.settle();
        QVERIFY(m_app.find<QPushButton>("saveMasks").isVisible());
        m_app.bench.exports.exportAnswersMasks(out.filePath("masks"));
        m_app.settle();
        const auto rows = parseCsv(readTableText(out.filePath("masks/areas.csv")), ',');
        QCOMPARE(rows.size(), 2);
        QCOMPARE(rows[1].cells[rows[0].cells.indexOf("area")].toInt(),
                 cv::countNonZero(readMaskFile(out.filePath("masks/1.png")).values));
        leave();
    }
};

PUPIL_SUITE(PaintingTest);

} // namespace

#include "painting_test.moc"
