#include "core/base/files.h"
#include "core/report/methods.h"
#include "core/report/report.h"
#include "core/runs/planning.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/run_files.h"
#include "core/task/table_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QDir>
#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class ReportTest : public QObject {
    Q_OBJECT
    Job m_job;

    TrainingResult train(const DataPointer& data, const Settings& settings, const QString& run) {
        return trainModel(data, settings, run, m_job, [](const Event& /*event*/) {});
    }

    QString reportOn(const QString& run, FileNames names = FileNames::Hidden) {
        const Folder out;
        writeRunReport(out.filePath("r.html"), run, m_job, names);
        return QString::fromUtf8(readFile(out.filePath("r.html"), 1 << 30));
    }

private Q_SLOTS:
    void theMethodsSayWhichEpochWasKept() {
        const Folder data;
        data.putRedAndBlue(20);
        const auto trainedWith = [&](double tuning) {
            const QString run = data.filePath(".run" + toText(tuning));
            train(imageData(data.dataset()),
                  quickConfig({{"epochs", 3}, {"batch_size", 4}, {"tuning_pct", tuning}, {"keep", "best"}}),
                  run);
            return run;
        };
        VERIFY_CONTAINS(methodsOf(readPlan(trainedWith(0.1), m_job)),
                        "beat the last by more than one standard error");
        const QString run = trainedWith(0);
        VERIFY_CONTAINS(methodsOf(readPlan(run, m_job)), "The last epoch was kept.");

        // As the first release wrote it.
        QJsonObject settings = readJson(run + run_files::config, 1 << 20);
        settings.remove("tuning_pct");
        writeFile(run + run_files::config, QJsonDocument(settings).toJson());
        QVERIFY(QFile::remove(run + run_files::plan));
        VERIFY_CONTAINS(methodsOf(readPlan(run, m_job)), "best validation score was kept");
    }

    void aRunOutlivesItsImages() {
        const Folder data;
        data.putRedAndBlue(6);
        const Folder run;
        const TrainingResult result =
            train(imageData(data.dataset()), quickConfig({{"batch_size", QJsonValue()}}), run.path());
        const QString whole = reportOn(run.path());
        QVERIFY(whole.contains("<h2>Confusion matrix</h2>") && !result.choices.isEmpty());
        for (const PlanChoice& choice : result.choices) {
            VERIFY_CONTAINS(whole, fill("<td>%1</td><td>%2</td><td>", choice.setting, choice.value));
        }

        QVERIFY(QDir(data.path()).removeRecursively());
        const QString rest = reportOn(run.path());
        QVERIFY(!rest.contains("<h2>Confusion matrix</h2>") && !rest.contains(data.path()));
        for (const char* part :
             {"class=\"warning\"", "<h2>Methods</h2>", "<polyline", "<td>weight_decay</td>"}) {
            VERIFY_CONTAINS(rest, part);
        }
    }

    void aTablesCellsAndColumnsAreNamedOnlyIfAsked() {
        const Folder home;
        QByteArray table = "Titre,Ward,Outcome\n";
        for (int i = 0; i < 80; ++i) {
            table += QByteArray::number(i % 17) + (i % 3 == 0 ? ",Oak" : ",Elm") +
                     (i % 17 > 8 ? ",Relapse\n" : ",Remission\n");
        }
        const QString file = home.put("Hospice.csv", table);
        const TablePointer rows = makeTableData(readSheet(file, m_job), {.target = "Outcome"}, m_job);
        const QString run = home.filePath("run");
        const TrainingResult result =
            train(tableData(rows), withJson({.task = rows->choices.task}, {{"epochs", 1}}), run);

        const QString hidden = reportOn(run);
        const QString shown = reportOn(run, FileNames::Shown);
        VERIFY_CONTAINS(hidden, fill("<h2>%1</h2>", titledScoreText(result.outcome.metrics)));
        for (const char* name :
             {"Titre", "Ward", "Oak", "Elm", "Outcome", "Relapse", "Remission", "Hospice"}) {
            QVERIFY2(!hidden.contains(name), name);
        }
        QVERIFY(shown.contains("<td>Relapse</td>") && shown.contains("Hospice.csv") &&
                !shown.contains(home.path()));

        QVERIFY(QFile::remove(file));
        const QString rest = reportOn(run);
        QVERIFY(rest.contains("<polyline") && rest.contains("<td>weight_decay</td>") &&
                !rest.contains("Hospice"));
    }
};

PUPIL_SUITE(ReportTest);

} // namespace

#include "report_test.moc"
