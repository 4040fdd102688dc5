#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/dataset/readiness.h"
#include "core/export/model_export.h"
#include "core/features/embedding.h"
#include "core/insight/recommendations.h"
#include "core/insight/table_review.h"
#include "core/records/catalogue.h"
#include "core/runs/train.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

void dismiss(const Event& /*event*/) {}

/// Tables, ratings, generation and numbers from pictures, through the one trainer.
class TasksTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_greys;
    Folder m_runs;
    Job m_job;
    int m_runCount = 0;

    SubjectPointer table(const QString& name, const TableChoices& choices) {
        return subjectOf(makeTableData(readSheet(m_files.filePath(name), m_job), choices, m_job));
    }
    SubjectPointer verdicts() { return table("doses.csv", {.kinds = {{"price", ColumnKind::Ignore}}}); }
    Dataset greys() {
        return m_greys.dataset(
            {.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = R"(^(.+)_)"},
             .isNumeric = true});
    }
    TrainingResult train(const SubjectPointer& subject, const TrainingConfig& config = {},
                         const EventSink& sink = dismiss) {
        return trainModel(subject, config, m_runs.filePath(toText(++m_runCount)), m_job, sink);
    }

    /// Each task's subject, with settings for a few steps.
    std::pair<SubjectPointer, TrainingConfig> shortRun(TaskKind task) {
        if (task == TaskKind::Generate) {
            return {subjectOf(m_greys.dataset(), task), {.size = 8, .batchSize = 16, .epochs = 3}};
        }
        return {task == TaskKind::Table ? verdicts() : table("tastes.csv", {}),
                {.batchSize = 128, .epochs = 3, .filter = Filter::Neural}};
    }
    static void addTasks() {
        QTest::addColumn<TaskKind>("task");
        for (const auto& choice : std::span(taskChoices).subspan(1, 3)) {
            QTest::newRow(choice.key) << choice.value;
        }
    }

private Q_SLOTS:
    void initTestCase() {
        m_files.put("doses.csv", doseTable(600));
        m_files.put("tastes.csv", tasteTable());
        for (int i = 0; i < 60; ++i) {
            cv::Mat picture = scene(i, {32, 32}) / 8;
            cv::transform(picture, picture, cv::Mat(3, 3, CV_32F, cv::Scalar(1.0 / 3)));
            m_greys.put(fill("%1,5_x.png", 20 + 3 * i), picture + cv::Scalar::all(20 + 3 * i));
        }
    }

    void aTablesClassesAreLearntAndExplained() {
        const TrainingResult result = train(verdicts());
        QCOMPARE_GT(result.outcome.metrics.score, 0.95);
        const auto model = std::get<TableModel>(openModel(result.modelPath));
        const TableReview review =
            reviewTable(model, readSheet(m_files.filePath("doses.csv"), m_job), Split::Valid, m_job);
        QCOMPARE(review.assessment.evaluation.accuracy(), result.outcome.metrics.score);
        QCOMPARE(review.importance.first().column, "dose");
        QCOMPARE_GT(review.importance.first().score, 0.35);
        QCOMPARE_LT(review.importance[1].score, 0.03);

        QCOMPARE(model.predict({"9,5", "red", "0.5"}, m_job).labels, QStringList{"high"});
        const RowAnswer unseen = model.predict({"1", "mauve", ""}, m_job);
        QCOMPARE(unseen.labels, QStringList{"low"});
        QCOMPARE(unseen.unknown, QStringList{"colour"});
        QCOMPARE_LT(std::ranges::max(model.predict({"", "red", "0.5"}, m_job).probabilities), 0.99);
        VERIFY_CONTAINS(errorOf([&] { std::ignore = model.predict({"lots", "red", "0"}, m_job); }),
                        "dose: \"lots\" is not a number");
        const SheetPointer other = readSheet(m_files.put("other.csv", doseTable(50)), m_job);
        VERIFY_CONTAINS(errorOf([&] { std::ignore = reviewTable(model, other, Split::Valid, m_job); }),
                        "not the table that the model was made from");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = Classifier::open(result.modelPath); }),
                        "is for predicting a table's column");
    }

    void aTablesNumberIsLearnt() {
        const TrainingResult result = train(table("doses.csv", {.target = "price"}));
        const Regression& regression = result.findings.assessment.regression;
        QCOMPARE(result.outcome.metrics.measure, Measure::Rmse);
        QCOMPARE_LT(regression.rmse(), regression.baseline() / 10);
        const double price =
            std::get<TableModel>(result.model).predict({"3", "red", "0.5", "low"}, m_job).value.value_or(0);
        QCOMPARE_LT(std::abs(price - 800), 60);
        QVERIFY(result.outcome.diagnoses.isEmpty());
        QCOMPARE(train(table("doses.csv", {.target = "noise"}), {.preset = Preset::Quick})
                     .outcome.diagnoses.last()
                     .kind,
                 Diagnosis::Kind::NoBetterThanBaseline);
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

    void tastesAreLearnt() {
        for (const auto& filter : filterChoices) {
            const TrainingResult result =
                train(table("tastes.csv",
                            {.titles = m_files.put("names.csv", "item,name\ni2,Second\ni4,Fourth\n")}),
                      {.filter = filter.value});
            QCOMPARE_LT(result.outcome.metrics.score, 0.4);
            const auto model = std::get<TableModel>(openModel(result.modelPath));
            QStringList unrated;
            std::ranges::transform(recommendTo(model, "u1", m_job).items, std::back_inserter(unrated),
                                   &RankedItem::item);
            QCOMPARE(unrated.size(), 4);
            QCOMPARE(QSet(unrated.begin(), unrated.begin() + 2), QSet<QString>({"i7", "i15"}));
            for (const RankedItem& like : itemsLike(model, "second", m_job).items.first(9)) {
                QCOMPARE(like.item.sliced(1).toInt() % 2, 0);
            }
            QCOMPARE(itemBiases(model).items.first().item, "i0");
            const ItemList forStranger = recommendTo(model, "nobody", m_job);
            QVERIFY(!forStranger.isKnown && forStranger.items.first().item == "i0");
            const RowAnswer strangers = model.predict({"nobody", "nothing"}, m_job);
            QCOMPARE(strangers.unknown, QStringList({"user", "item"}));
            QCOMPARE_LT(std::abs(strangers.value.value_or(0) - 3), 0.3);
        }
    }

    void aGeneratorComesNearItsPictures() {
        Folder halves;
        for (int i = 0; i < 48; ++i) {
            cv::Mat picture(8, 8, CV_8UC3, cv::Scalar::all(i));
            picture.colRange(4, 8) = cv::Scalar::all(250 - i);
            halves.put(fill("%1.png", i), picture);
        }
        QList<Event> events;
        const TrainingResult result =
            train(subjectOf(halves.dataset(), TaskKind::Generate), {.size = 8, .epochs = 80},
                  [&](const Event& event) { events << event; });
        const RunLog log = readLog(runOf(result.modelPath));
        QCOMPARE_LT(result.outcome.metrics.score, 0.6 * log.epochs.first().valid.score);
        QVERIFY(log.steps.last().rivalLoss > 0);
        QCOMPARE_GT(
            std::ranges::count_if(
                events, [](const Event& event) { return std::holds_alternative<SampleEvent>(event); }),
            20);
        const auto generator = std::get<PictureGenerator>(openModel(result.modelPath));
        QVERIFY(generator.card().isGrey);
        const std::vector<cv::Mat> samples = generator.samples(3, 5, m_job);
        QCOMPARE_GT(cv::mean(samples[0].colRange(4, 8) - samples[0].colRange(0, 4))[0], 100);
        const std::vector<cv::Mat> steps = generator.between(3, 7, 9, m_job);
        QCOMPARE_LT(meanDifference(steps.front(), samples.front()), 0.5);
        QCOMPARE_LT(meanDifference(steps.back(), samples.back()), 0.5);
        QCOMPARE_LT(meanDifference(steps[0], steps[1]), meanDifference(steps[0], steps[8]));
    }

    void aNumberIsLearntFromPictures() {
        const Dataset dataset = greys();
        QCOMPARE(dataset.count(Split::Valid), 12); // though no two labels are alike
        const TrainingResult first =
            train(subjectOf(dataset), {.weights = noWeights, .size = 32, .augmentation = {}, .epochs = 1});
        const TrainingResult solved =
            train(subjectOf(dataset), {.preset = Preset::Quick, .weights = first.modelPath, .size = 32});
        const Regression& regression = solved.findings.assessment.regression;
        QCOMPARE_LT(regression.rmse(), regression.baseline() / 5);
        const auto model = std::get<Classifier>(openModel(solved.modelPath));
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
        TrainingConfig config = continuing({}, solved.modelPath);
        config.epochs = 1;
        const TrainingResult more = train(subjectOf(fewer), config);
        QCOMPARE_LT(std::abs(readLog(runOf(more.modelPath)).epochs.first().valid.score - regression.rmse()),
                    0.05);

        const auto obstacleFor = [](const QStringList& paths) {
            return checkReadiness(datasetOf(paths, {.labels = LabelRule{}, .isNumeric = true}))
                .obstacle.value_or(Error({}, {}))
                .message();
        };
        VERIFY_CONTAINS(obstacleFor({"1/a.jpg", "2/b.jpg", "old/c.jpg"}),
                        "\"old/c.jpg\" is \"old\", which is not a number");
        VERIFY_CONTAINS(obstacleFor({"1,500/a.jpg", "2/b.jpg", "3/c.jpg"}),
                        "decimal mark or a thousands mark");
    }

    void eachFamilyTrainsExplainsAndExports() {
        Folder halves;
        halves.putRedAndBlue(6);
        for (const char* key : {"mobilenetv3-large", "convnext-tiny", "dinov2-small"}) {
            const TrainingResult result = train(
                subjectOf(halves.dataset()), {.model = key, .weights = noWeights, .size = 40, .epochs = 1});
            const auto model = std::get<Classifier>(result.model);
            const cv::Mat heat = model.heatOf(scene(1, {40, 40}), 0) + model.heatOf(scene(1, {40, 40}), 1);
            QVERIFY(heat.rows == heat.cols && cv::checkRange(heat, true, nullptr, 0, 2.001) &&
                    cv::countNonZero(heat) > 0);
            QCOMPARE_LT(exportOnnx(model, m_runs.filePath("family.onnx"), {}, m_job), 1e-4);
        }
        VERIFY_CONTAINS(
            errorOf([&] { train(subjectOf(halves.dataset()), {.model = "convnext-tiny", .size = 16}); }),
            "too small for a ConvNeXt-Tiny");
    }

    void eachPresetHasItsModelWhereItIsFreeToChoose() {
        QCOMPARE(backboneOf({.preset = Preset::Quick}).key, EmbeddingConfig().model);
        QCOMPARE(backboneOf({}).key, "mobilenetv3-large");
        QCOMPARE(backboneOf({.head = Head::ConcatPool}).key, "resnet18");
        QCOMPARE(backboneOf({.task = TaskKind::Anomaly}).key, "resnet18");
        QCOMPARE(backboneOf({.device = "xla"}).key, "resnet18");
        QCOMPARE(backboneOf({.preset = Preset::Best}).key, "dinov2-small");
        QCOMPARE(backboneOf({.preset = Preset::Best, .device = "xla"}).key, "resnet18");
        QCOMPARE(backboneOf({.preset = Preset::Best, .weights = "own.safetensors"}).key, "resnet18");
    }

    void aResumedRunEndsWithTheSameBytes_data() { addTasks(); }
    void aResumedRunEndsWithTheSameBytes() {
        QFETCH(const TaskKind, task);
        const auto plan = shortRun(task);
        const QString run = m_runs.filePath(fill("cut %1", QTest::currentDataTag()));
        Job job;
        const EventSink cut = [&](const Event& event) {
            if (const auto* step = std::get_if<StepEvent>(&event); step != nullptr && step->step == 6) {
                job.cancel();
            }
        };
        TrainingConfig config = plan.second;
        config.checkpointSeconds = 0;
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = trainModel(plan.first, config, run, job, cut));
        QVERIFY(readRun(run).canResume);
        QCOMPARE(taskOf(openModel(run + "/checkpoint.safetensors")), task);
        const TrainingResult resumed = resumeRun(run, m_job, dismiss);
        QVERIFY(readFile(resumed.modelPath, 1 << 30) ==
                readFile(train(plan.first, config).modelPath, 1 << 30));
        QCOMPARE(readRun(run).record.outcome.value_or(RunRecord::Outcome()).metrics.measure,
                 resumed.outcome.metrics.measure);
    }

    void workersAndTheRateFinderServeEveryTask_data() { addTasks(); }
    void workersAndTheRateFinderServeEveryTask() {
        QFETCH(const TaskKind, task);
        auto [subject, config] = shortRun(task);
        QCOMPARE_GE(searchForRate(subject, config, {.steps = 30}, m_job, dismiss).rates.size(), 10);
        const RunLog alone = readLog(runOf(train(subject, config).modelPath));
        config.workers = 2;
        const RunLog shared = readLog(runOf(train(subject, config).modelPath));
        QCOMPARE(shared.start.workers, 2);
        QCOMPARE(shared.steps.size(), alone.steps.size());
        // A generator's norm layers see only each worker's share.
        QCOMPARE_LT(std::abs(shared.steps.last().smoothLoss - alone.steps.last().smoothLoss),
                    task == TaskKind::Generate ? 0.2 : 1e-3);
    }

    void aChangedTableIsNotResumed() {
        const QString file = m_files.put("moving.csv", doseTable(60));
        const QString run = runOf(train(table("moving.csv", {}), {.epochs = 1}).modelPath);
        m_files.put("moving.csv", doseTable(60).replace(',', ';'));
        QCOMPARE(resumeRun(run, m_job, dismiss).config.task, TaskKind::Table);
        m_files.put("moving.csv", doseTable(61));
        VERIFY_CONTAINS(errorOf([&] { std::ignore = resumeRun(run, m_job, dismiss); }),
                        "moving.csv: The table has changed");
    }

    void eachTrainsAndPredictsFromTheCommandLine() {
        const auto trained = [&](const QString& name, const QStringList& flags) {
            const Outcome outcome = run(QStringList{"train", "--out", m_runs.filePath(name)} << flags);
            return outcome.status == 0 ? outcome.json
                                       : throw std::runtime_error(outcome.errors.toStdString());
        };
        const QString doses = m_files.filePath("doses.csv");
        const QJsonValue classes = trained(
            "cli table", {doses, "--task", "table", "--target", "Verdict", "--column", "price=ignore"});
        QCOMPARE_GT(classes["metrics"]["accuracy"].toDouble(), 0.95);
        const QString fresh = m_files.put("fresh.csv", "noise;COLOUR;dose\n-0,5;=red;8,5\n0,1;blue;1\n");
        const QJsonValue answers =
            run({"predict", classes["model"].toString(), fresh, "--csv", m_runs.filePath("answers.csv")})
                .json["predictions"];
        QCOMPARE(answers[0]["label"], "high");
        QCOMPARE(answers[0]["unknown"], QJsonArray{"colour"});
        QCOMPARE(answers[1]["line"], 3);
        QCOMPARE(parseCsv(readTableText(m_runs.filePath("answers.csv")), ',')[1].cells.first(4),
                 QStringList({"-0,5", "'=red", "8,5", "high"}));
        QCOMPARE(run({"predict", classes["model"].toString(), fresh, "--csv", fresh}).status, 2);
        const QJsonValue judged =
            run({"evaluate", classes["model"].toString(), doses, "--only", "valid"}).json;
        QCOMPARE(judged["metrics"]["accuracy"], classes["metrics"]["accuracy"]);
        QCOMPARE(judged["importance"][0]["column"], "dose");
        VERIFY_CONTAINS(run({"train", doses, "--task", "table", "--out", m_runs.filePath("none")}).errors,
                        "Give --target one of \"dose\"");

        const QJsonValue ratings =
            trained("cli ratings", {m_files.filePath("tastes.csv"), "--task", "ratings"});
        QCOMPARE_LT(ratings["metrics"]["rmse"].toDouble(9), 0.4);
        QCOMPARE_GT(
            run({"predict", ratings["model"].toString(), m_files.put("pairs.csv", "user,item\nu1,i7\n")})
                .json["predictions"][0]["value"]
                .toDouble(),
            3.5);
        QCOMPARE(run({"recommend", ratings["model"].toString(), "--biases"}).json["items"][0]["item"], "i0");

        const QString generator = trained("cli generate", {m_greys.path(), "--task", "generate", "--size",
                                                           "8", "--epochs", "1"})["model"]
                                      .toString();
        const QStringList saving{
            "generate", generator, "--between", "1", "2", "--count", "3", "--out", m_runs.filePath("steps")};
        QCOMPARE(run(saving).json["paths"].toArray().size(), 3);
        QCOMPARE(QDir(m_runs.filePath("steps")).entryList(QDir::Files).size(), 3);
        QCOMPARE(run(saving).status, 0);
    }
};

PUPIL_SUITE(TasksTest);

} // namespace

#include "tasks_test.moc"
