#include "core/tasks/generate/predictor.h"
#include "core/vision/image_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"
#include "tests/support/window_driver.h"
#include "ui/app/rail.h"
#include "ui/widgets/images.h"
#include "ui/widgets/plots/plot.h"

#include <QtTest/qtest_widgets.h>
#include <QtWidgets>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

/// One window takes each kind of project from the drop to a prediction.
class KindsTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_greys;
    WindowDriver m_app;

    void train() {
        m_app.goTo(Step::Train);
        m_app.click("train");
        QTRY_VERIFY_WITH_TIMEOUT(
            !(m_app.shownText("trainSuccess") + m_app.shownText("trainFailure")).isEmpty(), patience);
        QCOMPARE(m_app.shownText("trainFailure"), "");
        m_app.settle();
    }

    [[nodiscard]] QStringList steps() const {
        const auto& rail = m_app.find<Rail>();
        QStringList titles;
        std::ranges::transform(rail.steps(), std::back_inserter(titles),
                               [&](Step step) { return rail.titleOf(step); });
        return titles;
    }

    /// Of the page that is in view, since several have a row editor.
    template <class Widget>
    [[nodiscard]] Widget& shown(const QString& name) const {
        for (Widget* widget : m_app.window.findChildren<Widget*>(name)) {
            if (widget->isVisible()) {
                return *widget;
            }
        }
        throw std::runtime_error("No " + name.toStdString() + " is in view");
    }

    QString answerAfterTyping(const QString& column, const QString& text) {
        auto& cell = shown<QLineEdit>("cell " + column);
        cell.selectAll();
        QTest::keyClicks(&cell, text);
        m_app.settle();
        return shown<QLabel>("rowAnswer").text();
    }

private Q_SLOTS:
    void aTable() {
        const QString doses = m_files.put("doses.csv", doseTable(400));
        m_app.drop({doses});
        m_app.settle();
        QCOMPARE(steps(), QStringList({"Data", "Train", "Evaluate", "Predict"}));
        QCOMPARE(m_app.cells("columns", 1),
                 QStringList({"Number", "Category", "Number", "Number", "Category (target)"}));
        m_app.find<QTableView>("columnTable").selectRow(1);
        m_app.click("number");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("tableObstacle"), "Column \"colour\", line 2");
        m_app.click("category");
        m_app.find<QTableView>("columnTable").selectRow(3);
        m_app.click("ignore");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("tableOutcome"),
                        "one of 2 classes. 320 rows for training, 80 for validation");

        train();
        QVERIFY(!m_app.find<QWidget>("model").isVisible());
        VERIFY_CONTAINS(m_app.shownText("trainSuccess"), "of the validation rows right");
        m_app.click("toEvaluate");
        m_app.settle();
        QCOMPARE(m_app.cells("importance", 0).first(), "dose");
        QCOMPARE(m_app.cells("reviewedRows", 0).size(), 80);
        QCOMPARE(answerAfterTyping("dose", "9"), "high");
        QCOMPARE(answerAfterTyping("dose", "0,5"), "low");
        QCOMPARE(answerAfterTyping("colour", "<b>mauve"), "low");
        VERIFY_CONTAINS(shown<QLabel>("rowNote").text(), "has not learnt this value of \"colour\"");
        QCOMPARE(answerAfterTyping("dose", "x"), "–");

        m_app.goTo(Step::Predict);
        m_app.drop({m_files.put("new.csv", "colour,noise,dose\nred,0,8\nblue,0,2\n")});
        m_app.settle();
        QCOMPARE(m_app.cells("rowAnswers", 1).join(u' ').remove(QRegularExpression(R"( \(.*?\))")),
                 "high low");
        m_app.drop({m_files.put("lacking.csv", "colour,noise\nred,0\n")});
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("rowPredictProblem"), "lacking.csv: There is no column \"dose\"");

        m_app.goTo(Step::Data);
        m_app.choose("target", "noise");
        m_app.settle();
        WindowDriver later;
        later.drop({doses});
        later.settle();
        QCOMPARE(later.cells("columns", 1),
                 QStringList({"Number", "Category", "Number (target)", "Ignore", "Category"}));
        QCOMPARE(later.bench.runs.runs().size(), 1);
    }

    void ratings() {
        m_app.goTo(Step::Data);
        m_app.drop({m_files.put("tastes.csv", tasteTable())});
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("tableOutcome"), "40 users and 20 items");
        m_app.choose("tableTask", "Predict a column");
        m_app.settle();
        QCOMPARE(m_app.bench.project.settings().task, "table");
        QVERIFY(!m_app.find<QWidget>("userColumn").isVisible());
        m_app.choose("tableTask", "Recommend from ratings");
        m_app.settle();
        QCOMPARE(shown<QComboBox>("userColumn").currentText(), "user");
        QVERIFY(shown<QComboBox>("tableTask").hasFocus());
        m_app.drop({m_files.put("names.csv", "item,name\ni0,<i>The favourite\ni7,Seventh\ni15,Fifteenth\n")});
        m_app.settle();
        QCOMPARE(m_app.find<QPushButton>("itemNames").text(), "Remove names.csv");
        train();
        VERIFY_CONTAINS(m_app.shownText("trainSuccess"), "has RMSE 0.");
        m_app.goTo(Step::Predict);
        m_app.type("recommendedField", "u1");
        m_app.settle();
        QCOMPARE(m_app.cells("recommended", 0).size(), 4);
        QVERIFY(QStringList({"Seventh", "Fifteenth"}).contains(m_app.cells("recommended", 0).first()));
        m_app.type("recommendedField", "nobody");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("recommendedNote"), "rated best by everyone");
        QCOMPARE(m_app.cells("biases", 0).first(), "<i>The favourite");
        QCOMPARE(m_app.cells("similar", 0).size(), 19);
        answerAfterTyping("user", "u1");
        QCOMPARE_GT(answerAfterTyping("item", "i7").toDouble(), 3.5);
    }

    void aNumberFromImages() {
        for (int i = 0; i < 30; ++i) {
            m_greys.put(fill("%1_grey.png", 20 + 6 * i),
                        noise({32, 32}, i) / 16 + cv::Scalar::all(20 + 6 * i));
        }
        m_app.goTo(Step::Data);
        m_app.openAndWait(m_greys.path());
        QVERIFY(!m_app.bench.table.isOpen() && !m_app.bench.model.current());
        QCOMPARE(steps().size(), 5);
        m_app.find<QTabWidget>("sideTabs").setCurrentIndex(0);
        m_app.choose("goal", "Regression");
        m_app.choose("labelKind", "Regex on the name");
        m_app.type("labelPattern", R"(^(\d+))");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("splitOutcome"), "24 for training, 6 for validation");
        QCOMPARE(m_app.cells("classes", 0), QStringList({"All images", "No label", "Excluded"}));
        const auto bars = shown<Plot>("numberPlot").graph(0)->data();
        QCOMPARE(std::transform_reduce(bars->begin(), bars->end(), 0.0, std::plus(),
                                       [](const QCPGraphData& bar) { return bar.value; }),
                 30);
        m_app.bench.project.setSettings(quickConfig());
        train();
        m_app.click("toEvaluate");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("accuracy"), "RMSE");
        QCOMPARE(shown<Plot>("answerPlot").graph(0)->dataCount(), 6);
        m_app.drop({m_greys.filePath("110_grey.png")});
        m_app.settle();
        QVERIFY(parseNumber(m_app.shownText("verdict"), DecimalMark::Point));
    }

    void generation() {
        m_app.goTo(Step::Data);
        m_app.choose("labelKind", "No rule");
        m_app.choose("goal", "Image generation");
        m_app.settle();
        QCOMPARE(steps(), QStringList({"Data", "Train", "Generate"}));
        m_app.goTo(Step::Train);
        m_app.type("epochs", "4");
        train();
        const auto& losses = m_app.find<Plot>("lossPlot");
        QCOMPARE(losses.graph(0)->name() + losses.graph(2)->name(), "GeneratorDiscriminator");
        QCOMPARE(losses.graph(2)->dataCount(), 8);
        QCOMPARE(dynamic_cast<ImageBox&>(shown<QWidget>("liveSamples")).image().width(), 8 * 34 - 2);

        m_app.click("toEvaluate");
        m_app.settle();
        auto& samples = shown<QListWidget>("samples");
        QCOMPARE(samples.count(), 64);
        for (const int row : {3, 5}) {
            QTest::mouseClick(samples.viewport(), Qt::LeftButton, {},
                              samples.visualItemRect(samples.item(row)).center());
        }
        m_app.settle();
        QCOMPARE(m_app.shownText("blendEnds"), "From sample 3 to sample 5.");
        QTest::keyClick(&m_app.find<QSlider>("blendSlider"), Qt::Key_End);
        Job job;
        const QImage last = dynamic_cast<ImageBox&>(shown<QWidget>("blend")).image();
        QCOMPARE_LE(
            std::abs(last.pixelColor(9, 9).red() -
                     m_app.bench.model.as<ImageGenerator>()->samples(5, 1, job)[0].at<cv::Vec3b>(9, 9)[0]),
            1);
        QVERIFY(QDir().mkpath(m_files.filePath("samples")));
        QTimer::singleShot(0, this, [this] {
            auto& dialog = m_app.find<QFileDialog>();
            dialog.setDirectory(m_files.filePath("samples"));
            static_cast<QDialog&>(dialog).accept();
        });
        m_app.click("saveSamples");
        m_app.settle();
        QCOMPARE(QDir(m_files.filePath("samples")).entryList(QDir::Files).size(), 64);
    }

    void theModelPickerTimesAndChooses() {
        m_app.goTo(Step::Data);
        m_app.choose("goal", "Image classification");
        m_app.goTo(Step::Train);
        m_app.click("compareModels");
        QCOMPARE(m_app.cells("backbones", 0).size(), std::ssize(backbones()));
        QCOMPARE(m_app.cells("backbones", 1).first(), "11 million weights, 45 MB");
        QTRY_VERIFY_WITH_TIMEOUT(m_app.cells("backbones", 3).first().toDouble() > 0, patience);
        m_app.find<QTableView>("backboneTable")
            .selectRow(static_cast<int>(m_app.cells("backbones", 0).indexOf("ConvNeXt-Tiny")));
        m_app.click("useModel");
        QCOMPARE(m_app.bench.project.settings().part<ImageSettings>().model, "convnext-tiny");
        QVERIFY(!m_app.bench.training.timer().isRunning());
    }
};

PUPIL_SUITE(KindsTest);

} // namespace

#include "kinds_test.moc"
