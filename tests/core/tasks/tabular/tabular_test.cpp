#include "core/base/csv.h"
#include "core/runs/catalogue.h"
#include "core/runs/train.h"
#include "core/task/table_task.h"
#include "core/tasks/tabular/table_review.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

class TabularTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_runs;
    Job m_job;
    QString m_doses = m_files.put("doses.csv", doseTable(600));
    int m_runCount = 0;

    TrainingResult train(const QString& file, const TableChoices& choices, const QJsonObject& settings = {}) {
        const TablePointer table = makeTableData(readSheet(file, m_job), choices, m_job);
        return trainModel(tableData(table), withJson(Settings{.task = table->choices.task}, settings),
                          m_runs.filePath(toText(++m_runCount)), m_job, [](const Event&) {});
    }

private Q_SLOTS:
    void aTablesClassesAreLearntAndExplained() {
        const TrainingResult result = train(m_doses, {.kinds = {{"price", ColumnKind::Ignore}}});
        QCOMPARE_GT(result.outcome.metrics.score, 0.95);
        const auto model = openModelAs<TableModel>(result.modelPath, "rows");
        const TableReview review = reviewTable(model, readSheet(m_doses, m_job), Split::Valid, m_job);
        QCOMPARE(review.assessment.evaluation.accuracy(), result.outcome.metrics.score);
        QCOMPARE(review.importance.first().column, "dose");
        QCOMPARE_GT(review.importance.first().score, 0.35);
        QCOMPARE_LT(review.importance[1].score, 0.03);

        QCOMPARE(model.answer({"9,5", "red", "0.5"}, m_job).labels, QStringList{"high"});
        const RowAnswer unseen = model.answer({"1", "mauve", ""}, m_job);
        QCOMPARE(unseen.labels, QStringList{"low"});
        QCOMPARE(unseen.unknown, QStringList{"colour"});
        QCOMPARE_LT(std::ranges::max(model.answer({"", "red", "0.5"}, m_job).probabilities), 0.99);
        VERIFY_REFUSED(model.answer({"lots", "red", "0"}, m_job), Mismatch, "dose", "\"lots\"");
        const SheetPointer other = readSheet(m_files.put("other.csv", doseTable(50)), m_job);
        VERIFY_REFUSED(reviewTable(model, other, Split::Valid, m_job), Mismatch, "other.csv");
        VERIFY_REFUSED(Classifier::open(result.modelPath), Mismatch, model.task().title());
    }

    void aTablesNumberIsLearnt() {
        const TrainingResult result = train(m_doses, {.target = "price"});
        const QJsonValue metrics = summaryOf(result.evaluation).json["metrics"];
        QCOMPARE(result.outcome.metrics.measure, measures::rmse);
        QCOMPARE_LT(metrics["rmse"].toDouble(1e9), metrics["baseline"].toDouble() / 10);
        const double price = dynamic_cast<const TableModel&>(*result.model)
                                 .answer({"3", "red", "0.5", "low"}, m_job)
                                 .value.value_or(0);
        QCOMPARE_LT(std::abs(price - 800), 60);
        QVERIFY(result.outcome.diagnoses.isEmpty());
        QCOMPARE(train(m_doses, {.target = "noise"}, {{"preset", "quick"}}).outcome.diagnoses.last().kind,
                 Diagnosis::Kind::NoBetterThanBaseline);
    }

    void aChangedTableIsNotResumed() {
        const QString file = m_files.put("moving.csv", doseTable(60));
        const QString run = runOf(train(file, {}, {{"epochs", 1}}).modelPath);
        m_files.put("moving.csv", doseTable(60).replace(',', ';'));
        QCOMPARE(resumeRun(run, m_job, [](const Event&) {}).settings.task, "table");
        m_files.put("moving.csv", doseTable(61));
        VERIFY_REFUSED(resumeRun(run, m_job, [](const Event&) {}), Changed, "moving.csv");
    }

    void itTrainsAndPredictsFromTheCommandLine() {
        const QJsonValue classes = run({"train", m_doses, "--task", "table", "--target", "Verdict",
                                        "--column", "price=ignore", "--out", m_runs.filePath("cli")})
                                       .json;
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
            run({"evaluate", classes["model"].toString(), m_doses, "--only", "valid"}).json;
        QCOMPARE(judged["metrics"]["accuracy"], classes["metrics"]["accuracy"]);
        QCOMPARE(judged["importance"][0]["column"], "dose");
        VERIFY_COMMAND_REFUSED(run({"train", m_doses, "--task", "table", "--out", m_runs.filePath("none")}),
                               Invalid, "--target", "\"dose\"");
    }
};

PUPIL_SUITE(TabularTest);

} // namespace

#include "tabular_test.moc"
