#include "core/base/files.h"
#include "core/project/location.h"
#include "tests/support/archives.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_list.h"
#include "ui/pages/label/image_mime.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"

#include <QAbstractItemModelTester>
#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

class LabellingTest : public QObject {
    Q_OBJECT
    std::unique_ptr<Folder> m_photos;
    std::unique_ptr<WindowDriver> m_app;
    Folder m_outside;

    [[nodiscard]] QStringList labels(int count = 4) const { return m_app->cells("images", 1).mid(0, count); }
    [[nodiscard]] QStringList classes() const {
        return m_app->cells("classes", 0).mid(ClassModel::FirstClassRow);
    }

    void createClasses() const {
        m_app->type("newClass", "blue");
        m_app->type("newClass", "red");
        m_app->settle();
    }
    void dragSelectionTo(const QString& className) const {
        m_app->drop(*std::unique_ptr<QMimeData>(mimeFor(m_app->find<ImageGrid>("grid").selectedIds())),
                    className);
        m_app->settle();
    }
    void show(const QString& className) const {
        QTest::mouseClick(m_app->window.windowHandle(), Qt::LeftButton, {}, m_app->placeOf(className));
        m_app->settle();
    }
    void fromClassMenu(const QString& className, const QStringList& path) const {
        QWidget* list = m_app->find<ClassList>("classTable").viewport();
        QContextMenuEvent event(QContextMenuEvent::Mouse,
                                list->mapFrom(&m_app->window, m_app->placeOf(className)), {});
        QApplication::sendEvent(list, &event);
        m_app->trigger("classMenu", path);
    }
    void clickAndWait(const QString& button) const {
        m_app->click(button);
        m_app->settle();
    }

private Q_SLOTS:
    /// A heap: 1.png to 30.png, the odd ones blue and the even ones red.
    void init() {
        m_photos = std::make_unique<Folder>();
        for (int i = 1; i <= 30; ++i) {
            cv::Mat image;
            cv::add(noise({24, 20}, i) / 4, i % 2 == 1 ? cv::Scalar(0, 0, 180) : cv::Scalar(180, 0, 0),
                    image);
            m_photos->put(toText(i) + ".png", image);
        }
        m_app = std::make_unique<WindowDriver>();
        for (const char* name : {"images", "classes", "findings", "groups", "problems"}) {
            new QAbstractItemModelTester(&m_app->find<QAbstractItemModel>(name), &m_app->window);
        }
        m_app->openAndWait(m_photos->path());
    }
    void cleanup() { m_app.reset(); }

    void draggingKeysAndUndo() {
        createClasses();
        m_app->select({0, 2});
        dragSelectionTo("blue");
        QCOMPARE(labels(), QStringList({"blue", "no label", "blue", "no label"}));
        QCOMPARE(m_app->cells("images", 2).first(), "by hand");
        QCOMPARE(m_app->find<ImageGrid>("grid").selectedRows(), QList({0, 2}));
        VERIFY_CONTAINS(m_app->shownText("saveStatus"), "Saved in");

        // A key moves on to the next image without waiting for the disk.
        m_app->select({1});
        QTest::keyClicks(QApplication::focusWidget(), "212");
        m_app->settle();
        QCOMPARE(labels(), QStringList({"blue", "red", "blue", "red"}));
        QCOMPARE(m_app->find<QAction>("undo").text(), "&Undo label 1 image \"red\"");
        m_app->press(QKeySequence::Undo);
        QCOMPARE(labels().last(), "no label");
        m_app->press(Qt::CTRL | Qt::Key_Y);
        QCOMPARE(labels().last(), "red");

        m_app->press(QKeySequence::SelectAll);
        dragSelectionTo("red");
        QCOMPARE(m_app->cells("classes", 2), QStringList({"30", "0", "0", "0", "30"}));
        m_app->select({0});
        m_app->press(Qt::Key_Delete);
        m_app->press(Qt::Key_Backspace);
        QCOMPARE(describe(m_app->bench.data.dataset()).first(3),
                 QStringList({"1.png:red!", "2.png:", "3.png:red"}));
    }

    void workingThroughTheUnlabelledKeepsThePlace() {
        createClasses();
        show("No label");
        m_app->select({5});
        m_app->press(Qt::Key_2);
        m_app->press(Qt::Key_1);
        QCOMPARE(m_app->cells("images", 0).size(), 28);
        Q_EMIT m_app->find<QWidget>("grid").customContextMenuRequested({});
        m_app->trigger("imageMenu", {"Label as", "red"});
        show("red");
        QCOMPARE(m_app->cells("images", 0), QStringList({"6.png", "8.png"}));
        m_app->select({1});
        Q_EMIT m_app->find<QWidget>("grid").customContextMenuRequested({});
        m_app->trigger("imageMenu", {"Move to test"});
        m_app->click("showFilters");
        m_app->choose("filterSplit", "Test");
        m_app->settle();
        QCOMPARE(m_app->cells("images", 0), QStringList{"8.png"});
    }

    void classesAreEditedFromTheirMenu() {
        createClasses();
        m_app->type("newClass", "red");
        QTRY_VERIFY(m_app->shownText("windowProblem").contains("\"red\""));
        m_app->select({0});
        m_app->press(Qt::Key_1);
        fromClassMenu("blue", {"Rename"});
        auto* editor = m_app->find<ClassList>("classTable").findChild<QLineEdit*>();
        QTest::keyClicks(editor, "<b>navy");
        QTest::keyClick(editor, Qt::Key_Return);
        QTRY_COMPARE(classes(), QStringList({"<b>navy", "red"}));
        fromClassMenu("red", {"Change the colour…"});
        m_app->find<QColorDialog>().setCurrentColor(Qt::red);
        m_app->find<QColorDialog>().accept();
        QTRY_COMPARE(m_app->bench.data.dataset().classes[1].style.colour, 0xff0000);
        fromClassMenu("<b>navy", {"Merge into", "red"});
        QCOMPARE(labels(1), QStringList{"red"});
        fromClassMenu("red", {"Delete the class"});
        QCOMPARE(classes(), QStringList());
    }

    void filesFoldersZipsAndPastedImagesAreAdded() {
        createClasses();
        m_outside.put("owl/a.png", scene(1));
        m_app->drop({m_outside.put("b.png", scene(2))}, "red");
        m_app->drop({m_outside.put("c.zip", zipOf({{"c.png", encode(scene(3), ".png")}}))});
        m_app->drop({m_outside.filePath("owl")});
        clickAndWait("addFolder");
        show("blue");
        QGuiApplication::clipboard()->setImage(toImage(scene(4)));
        m_app->press(QKeySequence::Paste);
        const QStringList added = describe(m_app->bench.data.dataset()).mid(30);
        QCOMPARE(added.mid(0, 3), QStringList({"Added pictures/b.png:red",
                                               "Added pictures/c.png:", "Added pictures/owl/a.png:owl"}));
        QVERIFY(added.value(3).startsWith("Added pictures/Pasted") && added[3].endsWith(":blue"));
        QCOMPARE(m_app->shownText("windowOutcome"), "Images added: 1.");

        m_app->drop({m_outside.put("bad.zip", zipOf({{"../x.png", "x"}}))}, "red");
        QTRY_VERIFY(m_app->shownText("windowProblem").contains("bad.zip"));
        VERIFY_CONTAINS(m_app->shownText("windowProblem"), "../x.png");
    }

    void aZipOnAnEmptyWindowStartsAProject() {
        WindowDriver fresh;
        fresh.drop({m_outside.put("birds.zip", zipOf({{"owl/1.png", encode(scene(1), ".png")},
                                                      {"jay/1.png", encode(scene(2), ".png")}}))});
        fresh.settle();
        QCOMPARE(fresh.bench.data.dataset().classNames(), QStringList({"jay", "owl"}));
        QVERIFY(fresh.bench.data.folder().endsWith("/Pupil/birds"));
    }

    void aLabelFileIsPreviewedImportedTrainedOnAndExported() {
        QByteArray rows = "id,tags,note\ngone,red,\n";
        for (int i = 2; i <= 30; ++i) {
            rows += fill("%1,%2,x\n", i, i % 2 == 1 ? "blue;cold" : "red").toUtf8();
        }
        m_app->drop({m_outside.put("labels.csv", rows)});
        m_app->settle();
        QCOMPARE(m_app->shownText("tableSummary"), "The labels are in column \"tags\", joined by \";\".");
        QCOMPARE(m_app->cells("rowsWithoutFile", 0), QStringList{"gone"});
        QCOMPARE(m_app->cells("filesWithoutRow", 0), QStringList{"1.png"});
        clickAndWait("importTable");
        m_app->select({1});
        dragSelectionTo("cold");
        QCOMPARE(labels(), QStringList({"no label", "cold, red", "blue, cold", "red"}));
        QCOMPARE(m_app->cells("images", 2).mid(1, 2), QStringList({"by hand", "from a label file"}));

        m_app->bench.exports.exportLabelFile(m_outside.filePath("out.csv"));
        m_app->settle();
        VERIFY_CONTAINS(QString::fromUtf8(readFile(m_outside.filePath("out.csv"), 1 << 20)),
                        R"("2.png","0","1","1",)");
        m_app->bench.project.setSettings(quickConfig());
        m_app->goTo(Step::Train);
        m_app->click("train");
        QTRY_VERIFY_WITH_TIMEOUT(m_app->bench.model.classifier() != nullptr, patience);
        m_app->goTo(Step::Evaluate);

        QTRY_COMPARE_WITH_TIMEOUT(m_app->cells("tallies", 0).mid(0, 3), QStringList({"blue", "cold", "red"}),
                                  patience);
    }

    void theAssistantClustersSuggestsAndLearns() {
        createClasses();
        clickAndWait("startAssistant");
        const auto& groups = m_app->find<QTableView>("groupTable");
        QTest::mouseClick(groups.viewport(), Qt::LeftButton, {},
                          groups.visualRect(groups.model()->index(0, 0)).center());
        m_app->settle();
        QCOMPARE(toText(m_app->cells("images", 0).size()), m_app->cells("groups", 1).first());
        clickAndWait("showAll");

        m_app->select({0});
        clickAndWait("findSimilar");
        for (const QString& path : m_app->cells("images", 0).first(15)) {
            QCOMPARE(path.chopped(4).toInt() % 2, 1);
        }
        clickAndWait("showAll");
        m_app->select({0});
        QTest::keyClicks(QApplication::focusWidget(), "121212");
        m_app->settle();
        QVERIFY(labels(8)[6].startsWith("blue? ") && labels(8)[7].startsWith("red? "));
        m_app->press(Qt::Key_Space);
        QCOMPARE(m_app->cells("images", 2)[6], "accepted suggestion");

        clickAndWait("labelNext");
        QVERIFY(!m_app->shownText("onlyTitle").isEmpty() && !m_app->cells("images", 0).isEmpty());
        m_app->find<QSlider>("acceptThreshold").setValue(99);
        QVERIFY(!m_app->find<QPushButton>("acceptAll").isEnabled());
        m_app->find<QSlider>("acceptThreshold").setValue(60);
        clickAndWait("acceptAll");
        QCOMPARE(m_app->cells("classes", 2), QStringList({"30", "0", "0", "15", "15"}));
    }

    void classKeysLabelOnTheCanvas() {
        createClasses();
        show("No label");
        m_app->select({0});
        m_app->press(Qt::Key_Return);
        QVERIFY(m_app->find<QWidget>("canvas").hasFocus() && !m_app->find<QWidget>("grid").isVisible());
        for (const Qt::Key key : {Qt::Key_1, Qt::Key_2, Qt::Key_Delete, Qt::Key_Right, Qt::Key_1}) {
            m_app->press(key);
        }
        QCOMPARE(describe(m_app->bench.data.dataset()).first(5),
                 QStringList({"1.png:blue", "2.png:red", "3.png:!", "4.png:", "5.png:blue"}));
        m_app->press(QKeySequence::Undo);
        QCOMPARE(describe(m_app->bench.data.dataset())[4], "5.png:");
        m_app->press(Qt::Key_Escape);
        QVERIFY(m_app->find<QWidget>("grid").hasFocus());
    }

    void itLearnsFromFiveLabelsOfEachClassAndDisputesAWrongOne() {
        createClasses();
        clickAndWait("startAssistant");
        m_app->select({0});
        QTest::keyClicks(QApplication::focusWidget(), "121212121");
        m_app->settle();
        QCOMPARE(m_app->shownText("learntScore"), "");
        VERIFY_CONTAINS(m_app->shownText("learntAdvice"), "1 more of \"red\"");

        QTest::keyClicks(QApplication::focusWidget(), "21212121212");
        m_app->settle();
        QCOMPARE(m_app->cells("classes", ClassModel::AccuracyColumn).last(2), QStringList({"100%", "100%"}));
        const auto& images = m_app->find<ImageListModel>("images");
        QVERIFY(images.opinion(0).value_or(ImageListModel::Opinion()).agrees && !images.opinion(20));

        m_app->press(Qt::Key_2); // a blue one
        QCOMPARE(images.opinion(20).value_or(ImageListModel::Opinion()).answer, "blue");
        QCOMPARE(m_app->cells("classes", ClassModel::AccuracyColumn).last(), "90%");
        VERIFY_CONTAINS(m_app->shownText("learntAdvice"), "\"red\" needs");
        auto& grid = m_app->find<ImageGrid>("grid");
        grid.scrollTo(images.index(20, 0));
        const QRect tile = grid.visualRect(images.index(20, 0));
        QCOMPARE(grid.viewport()->grab().toImage().pixelColor(tile.right() - 6, tile.center().y()),
                 colours::wrong);
    }

    void theAssistantSaysWhyItCannotStartAndLabellingGoesOn() {
        m_app->bench.assistant.config.weights = m_outside.filePath("absent.safetensors");
        clickAndWait("startAssistant");
        VERIFY_CONTAINS(m_app->shownText("assistantProblem"), "absent.safetensors");
        createClasses();
        QCOMPARE(classes(), QStringList({"blue", "red"}));
    }

    void theHealthPageFixesWhatTheUserPicks() {
        for (int id = 0; id < 30; ++id) {
            m_app->bench.data.apply(
                edits::label({id}, (id % 2 == 0) != (id == 4 || id == 7) ? "blue" : "red"));
        }
        QVERIFY(QFile::copy(m_photos->filePath("1.png"), m_photos->filePath("copy.png")));
        m_app->press(Qt::Key_F5);
        clickAndWait("startAssistant");
        m_app->click("showFilters");
        m_app->choose("filterProblem", "Duplicates");
        m_app->settle();
        QCOMPARE(m_app->cells("images", 0), QStringList({"1.png", "copy.png"}));

        clickAndWait("toHealth");
        QCOMPARE(m_app->cells("problems", 1).first(2), QStringList({"2", "1"}));
        m_app->select({static_cast<int>(m_app->cells("findings", 0).indexOf("5.png"))}, "findingGrid");
        clickAndWait("remedy");
        QCOMPARE(describe(m_app->bench.data.dataset())[4], "5.png:blue");
        QCOMPARE(m_app->cells("findings", 0), QStringList{"8.png"});
        clickAndWait("dismiss");
        QCOMPARE(describe(m_app->bench.data.dataset())[7], "8.png:blue");
        QTest::keyClick(&m_app->find<QWidget>("problemTable"), Qt::Key_Down);
        clickAndWait("remedy");
        QCOMPARE(m_app->cells("problems", 1).first(2), QStringList({"0", "0"}));
        QCOMPARE(m_app->bench.data.dataset().pathsWhere(&Item::excluded), QStringList{"copy.png"});
    }

    void theRemedyForARareClassBalancesTraining() {
        for (int id = 0; id < 30; ++id) {
            m_app->bench.data.apply(edits::label({id}, id < 27 ? "common" : "rare"));
        }
        clickAndWait("toHealth");
        m_app->find<QTableView>("problemTable").selectRow(static_cast<int>(Problem::Imbalance));
        QCOMPARE(m_app->cells("findings", 1), QStringList(3, "rare"));
        QCOMPARE(toJson(m_app->bench.project.settings()).value("balance"), false);

        clickAndWait("remedy");
        QCOMPARE(toJson(m_app->bench.project.settings()).value("balance"), true);
        QVERIFY(!m_app->find<QPushButton>("remedy").isEnabled());
    }

    void aSecondWindowIsToldAndLaterFindsTheProjectAmongTheRecent() {
        createClasses();
        m_app->select({0});
        m_app->press(Qt::Key_1);
        WindowDriver second;
        second.openAndWait(m_photos->path());
        VERIFY_CONTAINS(second.shownText("windowProblem"), "open in another Pupil");
        // Closing does not wait to be told that the last change is saved.
        m_app->bench.data.apply(edits::label({1}, "red"));
        m_app.reset();

        const auto& recent = second.find<QTableView>("recentTable");
        QTest::mouseClick(recent.viewport(), Qt::LeftButton, {},
                          recent.visualRect(recent.model()->index(0, 0)).center());
        second.settle();
        QCOMPARE(second.bench.data.view().file, usualProjectPath(m_photos->path()));
        QCOMPARE(second.cells("images", 1).first(2), QStringList({"blue", "red"}));
    }
};

PUPIL_SUITE(LabellingTest);

} // namespace

#include "labelling_test.moc"
