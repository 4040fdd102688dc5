#include "core/base/files.h"
#include "core/embeddings/embedding.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/table_task.h"
#include "core/vision/classifier.h"
#include "core/vision/export/model_export.h"
#include "core/vision/image_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// What the one trainer does for every task, and regression on images.
class TasksTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_runs;
    Job m_job;
    Folder m_greys;
    int m_runCount = 0;

    static void dismiss(const Event& /*event*/) {}
    Dataset greys() {
        return m_greys.dataset(
            {.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = R"(^(.+)_)"},
             .isNumeric = true});
    }
    TrainingResult train(const DataPointer& data, const Settings& settings) {
        return trainModel(data, settings, m_runs.filePath(toText(++m_runCount)), m_job, dismiss);
    }
    TrainingResult train(const Dataset& dataset, const QJsonObject& settings) {
        return train(imageData(dataset), withJson(Settings(), settings));
    }

    /// Each task's data, with settings for a few steps.
    std::pair<DataPointer, Settings> shortRun(const QString& task) {
        const Settings usual{.task = task};
        if (task == u"generate") {
            return {imageData(m_greys.dataset()),
                    withJson(usual, {{"size", 8}, {"batch_size", 16}, {"epochs", 3}})};
        }
        const TablePointer table =
            task == u"table" ? makeTableData(readSheet(m_files.filePath("doses.csv"), m_job),
                                             {.kinds = {{"price", ColumnKind::Ignore}}}, m_job)
                             : makeTableData(readSheet(m_files.filePath("tastes.csv"), m_job), {}, m_job);
        return {tableData(table), withJson(usual, {{"batch_size", 128},
                                                   {"epochs", 3},
                                                   {"filter", keyOf(filterChoices, Filter::Neural)}})};
    }
    static void addTasks() {
        QTest::addColumn<QString>("task");
        for (const char* key : {"table", "ratings", "generate"}) {
            QTest::newRow(key) << key;
        }
    }

private Q_SLOTS:
    void initTestCase() {
        m_files.put("doses.csv", doseTable(600));
        m_files.put("tastes.csv", tasteTable());
        for (int i = 0; i < 60; ++i) {
            cv::Mat image = scene(i, {32, 32}) / 8;
            cv::transform(image, image, cv::Mat(3, 3, CV_32F, cv::Scalar(1.0 / 3)));
            m_greys.put(fill("%1,5_x.png", 20 + 3 * i), image + cv::Scalar::all(20 + 3 * i));
        }
    }

    void regressionFiguresAreTheTextbooks() {
        const Regression regression{.pairs = {{1, 2}, {2, 2}, {6, 3}},
                                    .scale = {.centre = 2, .deviation = 2}};
        QCOMPARE(regression.rmse(), std::sqrt(10.0 / 3));
        QCOMPARE(regression.meanAbsoluteError(), 4.0 / 3);
        QCOMPARE(regression.baseline(), std::sqrt(17.0 / 3));
        QCOMPARE(regression.explained().value_or(0), 1 - 10.0 / 14);
        QCOMPARE(regression.loss(), 10.0 / 12);
        QCOMPARE(regression.byError(), QList({2, 0, 1}));
    }

    void aNumberIsLearntFromImages() {
        const Dataset dataset = greys();
        QCOMPARE(dataset.count(Split::Valid), 12); // though no two labels are alike
        const TrainingResult first =
            train(dataset, {{"weights", "none"}, {"size", 32}, {"augment", QJsonObject()}, {"epochs", 1}});
        const TrainingResult solved =
            train(dataset, {{"preset", "quick"}, {"weights", first.modelPath}, {"size", 32}});
        const QJsonValue metrics = summaryOf(solved.evaluation).json["metrics"];
        const double rmse = metrics["rmse"].toDouble(1e9);
        QCOMPARE_LT(rmse, metrics["baseline"].toDouble() / 5);
        const auto model = Classifier::open(solved.modelPath);
        QCOMPARE_LT(
            std::abs(model.predict({m_greys.filePath("110,5_x.png")}, m_job).answers[0].value.value_or(0) -
                     110.5),
            15);
        QCOMPARE_LT(exportOnnx(model, m_runs.filePath("number.onnx"), {}, m_job), 0.05);

        // Other numbers have another scale, under which a continued model must begin with the same answers.
        Dataset fewer = dataset;
        fewer.items.removeIf(
            [](const Item& item) { return item.split == Split::Train && item.path.size() > 10; });
        fewer.recount();
        Settings settings = continuing(Settings(), solved.modelPath);
        settings.training.epochs = 1;
        const TrainingResult more = train(imageData(fewer), settings);
        QCOMPARE_LT(std::abs(readLog(runOf(more.modelPath)).epochs.first().valid.score - rmse), 0.05);

        const auto requireReady = [](const QStringList& paths) {
            if (const auto obstacle =
                    checkReadiness(datasetOf(paths, {.labels = LabelRule{}, .isNumeric = true})).obstacle) {
                throw Error(*obstacle);
            }
        };
        VERIFY_REFUSED(requireReady({"1/a.jpg", "2/b.jpg", "old/c.jpg"}), Invalid, "\"old/c.jpg\"",
                       "\"old\"");
        VERIFY_REFUSED(requireReady({"1,500/a.jpg", "2/b.jpg", "3/c.jpg"}), Ambiguous, "1,500");
    }

    void eachFamilyTrainsExplainsAndExports() {
        Folder halves;
        halves.putRedAndBlue(6);
        for (const char* key : {"mobilenetv3-large", "convnext-tiny", "dinov2-small"}) {
            const TrainingResult result =
                train(halves.dataset(), {{"model", key}, {"weights", "none"}, {"size", 40}, {"epochs", 1}});
            const auto& model = dynamic_cast<const Classifier&>(*result.model);
            const cv::Mat heat = model.heatOf(scene(1, {40, 40}), 0) + model.heatOf(scene(1, {40, 40}), 1);
            QVERIFY(heat.rows == heat.cols && cv::checkRange(heat, true, nullptr, 0, 2.001) &&
                    cv::countNonZero(heat) > 0);
            QCOMPARE_LT(exportOnnx(model, m_runs.filePath("family.onnx"), {}, m_job), 1e-4);
        }
        VERIFY_REFUSED(train(halves.dataset(), {{"model", "convnext-tiny"}, {"size", 16}}), Mismatch,
                       "ConvNeXt-Tiny", "16");
    }

    void eachPresetHasItsModelWhereItIsFreeToChoose() {
        const auto modelFor = [](const QJsonObject& settings) {
            return QString(backboneOf(withJson(Settings(), settings)).key);
        };
        QCOMPARE(modelFor({{"preset", "quick"}}), EmbeddingConfig().model);
        QCOMPARE(modelFor({}), "mobilenetv3-large");
        QCOMPARE(modelFor({{"head", keyOf(headChoices, Head::ConcatPool)}}), "resnet18");
        QCOMPARE(modelFor({{"task", "anomaly"}}), "dinov2-small");
        QCOMPARE(modelFor({{"task", "anomaly"}, {"preset", "quick"}}), "resnet18");
        QCOMPARE(modelFor({{"device", "xla"}}), "resnet18");
        QCOMPARE(modelFor({{"preset", "best"}}), "dinov2-small");
        QCOMPARE(modelFor({{"preset", "best"}, {"device", "xla"}}), "resnet18");
        QCOMPARE(modelFor({{"preset", "best"}, {"weights", "own.safetensors"}}), "resnet18");
    }

    void aResumedRunEndsWithTheSameBytes_data() { addTasks(); }
    void aResumedRunEndsWithTheSameBytes() {
        QFETCH(const QString, task);
        const auto plan = shortRun(task);
        const QString run = m_runs.filePath(fill("cut %1", QTest::currentDataTag()));
        Job job;
        const EventSink cut = [&](const Event& event) {
            if (const auto* step = std::get_if<StepEvent>(&event); step != nullptr && step->step == 6) {
                job.cancel();
            }
        };
        Settings settings = plan.second;
        settings.training.checkpointSeconds = 0;
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = trainModel(plan.first, settings, run, job, cut));
        QVERIFY(readRun(run).canResume);
        QCOMPARE(openModel(run + "/checkpoint.safetensors")->task().key(), task);
        const TrainingResult resumed = resumeRun(run, m_job, dismiss);
        QVERIFY(readFile(resumed.modelPath, 1 << 30) ==
                readFile(train(plan.first, settings).modelPath, 1 << 30));
        QCOMPARE(readRun(run).record.outcome.value_or(RunRecord::Outcome()).metrics.measure,
                 resumed.outcome.metrics.measure);
    }

    void workersAndTheRateFinderServeEveryTask_data() { addTasks(); }
    void workersAndTheRateFinderServeEveryTask() {
        QFETCH(const QString, task);
        auto [data, settings] = shortRun(task);
        QCOMPARE_GE(searchForRate(data, settings, {.steps = 30}, m_job, dismiss).rates.size(), 10);
        const RunLog alone = readLog(runOf(train(data, settings).modelPath));
        settings.machine.workers = 2;
        const RunLog shared = readLog(runOf(train(data, settings).modelPath));
        QCOMPARE(shared.start.workers, 2);
        QCOMPARE(shared.steps.size(), alone.steps.size());
        // A generator's norm layers see only each worker's share.
        QCOMPARE_LT(std::abs(shared.steps.last().smoothLoss - alone.steps.last().smoothLoss),
                    task == u"generate" ? 0.2 : 1e-3);
    }
};

PUPIL_SUITE(TasksTest);

} // namespace

#include "tasks_test.moc"
