#include "app/cli/run.h"
#include "core/base/files.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "tests/support/brightness_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QtWidgets>

#include <sstream>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

/// A task that only the tests' folder knows goes through all of Pupil.
class OwnTaskTest : public QObject {
    Q_OBJECT
    Folder m_images;
    Folder m_out;
    QString m_errors;
    static constexpr double goodError = 0.02; // always giving the mean is 0.17 off

    QJsonValue command(const QStringList& arguments) {
        std::ostringstream out;
        std::ostringstream errors;
        const int status = cli::run(arguments + QStringList{"--json"}, out, errors);
        m_errors = QString::fromStdString(errors.str());
        return status == 0
                   ? QJsonValue(QJsonDocument::fromJson(QByteArray::fromStdString(out.str())).object())
                   : QJsonValue();
    }

    [[nodiscard]] QString textOf(const QString& path) const {
        return QString::fromUtf8(readFile(m_out.filePath(path), 1 << 26));
    }

private Q_SLOTS:
    void initTestCase() {
        registerBrightnessTask();
        for (int i = 0; i < 60; ++i) {
            const int level = 40 + 3 * i;
            cv::Mat pixels(24, 24, CV_8UC3);
            cv::RNG(i + 1).fill(pixels, cv::RNG::UNIFORM, level - 30, level + 31);
            m_images.put(fill("%1/%2.png", QString::number(level / 255.0, 'f', 3),
                              QChar(u'a' + i % 26) + toText(i * 37)),
                         pixels);
        }
        m_out.put("new.png", cv::Mat(24, 24, CV_8UC3, cv::Scalar::all(0.7 * 255)));
    }

    void itTrainsPredictsAndReportsOnTheCommandLine() {
        const QJsonValue trained =
            command({"train", m_images.path(), "--label-number", "--task", "brightness", "--power", "1.01",
                     "--size", "64", "--out", m_out.filePath("run")});
        QVERIFY2(trained.isObject(), qPrintable(m_errors));
        VERIFY_CONTAINS(m_errors, "--size");
        QCOMPARE(trained["task"], "brightness");
        QCOMPARE(trained["headline"]["measure"], "mean_error");
        QCOMPARE_LT(trained["metrics"]["mean_error"].toDouble(1), goodError);

        const QString model = trained["model"].toString();
        QCOMPARE_LT(
            std::abs(command({"predict", model, m_out.filePath("new.png")})["predictions"][0].toDouble() -
                     0.7),
            goodError);
        const QJsonValue evaluated = command({"evaluate", model, m_images.path()});
        QCOMPARE(evaluated["headline"], trained["headline"]);
        QCOMPARE(evaluated["top_losses"].toArray().size(), trained["headline"]["count"].toInt());
        const QJsonValue listed = command({"runs", m_out.filePath("run")})["runs"][0];
        QCOMPARE(listed["settings"]["power"], 1.01);
        QCOMPARE(listed["outcome"]["mean_error"], trained["metrics"]["mean_error"]);

        QVERIFY2(command({"report", m_out.filePath("run"), "--out", m_out.filePath("run.html")}).isObject(),
                 qPrintable(m_errors));
        for (const char* part :
             {"Mean error", "The &lt;line&gt;", "A line was fitted in", "data:image/jpeg", "<svg"}) {
            VERIFY_CONTAINS(textOf("run.html"), part);
        }
    }

    void itsSettingsAndItsLabelsAreChecked() {
        const QStringList train{"train",      m_images.path(), "--task",
                                "brightness", "--out",         m_out.filePath("refused")};
        QVERIFY(command(train + QStringList{"--label-number", "--power", "11"}).isNull());
        VERIFY_CONTAINS(m_errors, "0.1 to 10");
        const Folder classes;
        classes.putRedAndBlue(10);
        Job job;
        VERIFY_REFUSED(trainModel(imageData(classes.dataset()), {.task = "brightness"},
                                  m_out.filePath("refused"), job, {}),
                       Mismatch, "reading brightness");
    }

    void itResumesToTheSameModel() {
        const DataPointer data = imageData(m_images.dataset({.isNumeric = true}));
        const Settings settings =
            withJson(Settings(), {{"task", "brightness"}, {"checkpoint_seconds", 0}, {"device", "cpu"}});
        Job whole;
        std::ignore =
            trainModel(data, settings, m_out.filePath("whole"), whole, [](const Event& /*event*/) {});
        Job cut;
        const EventSink cutOff = [&](const Event& event) {
            if (const auto* step = std::get_if<StepEvent>(&event); step != nullptr && step->step == 20) {
                cut.cancel();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, std::ignore = trainModel(data, settings, m_out.filePath("cut"), cut, cutOff));
        QVERIFY(QFile::exists(m_out.filePath("cut/checkpoint.safetensors")));
        QVERIFY2(command({"train", "--resume", m_out.filePath("cut")}).isObject(), qPrintable(m_errors));
        QVERIFY(readFile(m_out.filePath("cut/model.safetensors"), 1 << 20) ==
                readFile(m_out.filePath("whole/model.safetensors"), 1 << 20));
    }

    void itCrossValidates() {
        const QJsonValue result =
            command({"cross-validate", m_images.path(), "--label-number", "--task", "brightness", "--folds",
                     "3", "--report", m_out.filePath("folds.html")});
        QVERIFY2(result.isObject(), qPrintable(m_errors));
        QCOMPARE(result["measure"], "mean_error");
        QCOMPARE_LT(result["mean"].toDouble(1), goodError);
        QCOMPARE(result["folds"].toArray().size(), 3);
        QCOMPARE(result["folds"][2]["paths"].toArray().size(), 20);
        VERIFY_CONTAINS(textOf("folds.html"), "A line was fitted in");
    }

    void itWorksInTheWindow() {
        WindowDriver app;
        app.openAndWait(m_images.path());
        app.choose("goal", "Reading brightness");
        app.settle();
        app.goTo(Step::Train);
        app.type("power", "1.02");
        app.click("train");
        app.finishTraining();
        QCOMPARE(app.shownText("trainFailure"), "");
        VERIFY_CONTAINS(app.shownText("trainSuccess"), "mean error");
        QCOMPARE(app.bench.runs.runs().value(0).settings.value("power"), 1.02);

        app.showTab("Cross-validation");
        app.type("foldCount", "2");
        app.click("crossValidate");
        app.finishTraining();
        QCOMPARE(app.cells("folds", 1), QStringList({"30", "30"}));

        app.goTo(Step::Evaluate);
        app.settle();
        QCOMPARE_LT(app.shownText("evaluationScore").toDouble(), goodError);
        QCOMPARE(app.cells("worstItems", 0).size(), 12);
        QCOMPARE(app.cells("sectionRows", 0), QStringList{"1.02"});

        app.goTo(Step::Predict);
        app.drop({m_out.filePath("new.png")});
        app.settle();
        QCOMPARE(app.find<QPlainTextEdit>("predictionLines").toPlainText(), "new.png is 0.7 bright");
    }
};

PUPIL_SUITE(OwnTaskTest);

} // namespace

#include "own_task_test.moc"
