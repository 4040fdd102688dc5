#include "core/runs/catalogue.h"
#include "core/runs/planning.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/tasks/generate/predictor.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

class GenerateTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_runs;
    Job m_job;

private Q_SLOTS:
    void initTestCase() {
        for (int i = 0; i < 48; ++i) {
            cv::Mat image(8, 8, CV_8UC3, cv::Scalar::all(i));
            image.colRange(4, 8) = cv::Scalar::all(250 - i);
            m_files.put(fill("%1.png", i), image);
        }
    }

    void aGeneratorComesNearItsImages() {
        QList<Event> events;
        const TrainingResult result =
            trainModel(imageData(m_files.dataset()),
                       withJson(Settings{.task = "generate"}, {{"size", 8}, {"epochs", 80}}),
                       m_runs.filePath("run"), m_job, [&](const Event& event) { events << event; });
        const RunLog log = readLog(runOf(result.modelPath));
        QCOMPARE_LT(result.outcome.metrics.score, 0.6 * log.epochs.first().valid.score);
        QVERIFY(log.steps.last().rivalLoss > 0);
        QCOMPARE_GT(
            std::ranges::count_if(
                events, [](const Event& event) { return std::holds_alternative<SampleEvent>(event); }),
            20);
        const auto generator = openModelAs<ImageGenerator>(result.modelPath, "images");
        QVERIFY(result.evaluation.isEmpty());
        QVERIFY(generator.card().isGrey);
        const std::vector<cv::Mat> samples = generator.samples(3, 5, m_job);
        QCOMPARE_GT(cv::mean(samples[0].colRange(4, 8) - samples[0].colRange(0, 4))[0], 100);
        const std::vector<cv::Mat> steps = generator.between(3, 7, 9, m_job);
        QCOMPARE_LT(meanDifference(steps.front(), samples.front()), 0.5);
        QCOMPARE_LT(meanDifference(steps.back(), samples.back()), 0.5);
        QCOMPARE_LT(meanDifference(steps[0], steps[1]), meanDifference(steps[0], steps[8]));
    }

    void itsSizeIsAPowerOfTwo() {
        const auto planFor = [this](const QJsonObject& settings) {
            return makePlan(imageData(m_files.dataset()), withJson(Settings{.task = "generate"}, settings),
                            m_job);
        };
        const Plan chosen = planFor({});
        QCOMPARE(toJson(chosen.settings)["size"], 32);
        QVERIFY(std::ranges::contains(chosen.choices, "size", &PlanChoice::setting));
        const Plan rounded = planFor({{"size", 40}});
        QCOMPARE(toJson(rounded.settings)["size"], 64);
        VERIFY_CONTAINS(rounded.warnings.join(u' '), "64");
    }

    void itTrainsAndGeneratesFromTheCommandLine() {
        const QString generator = run({"train", m_files.path(), "--task", "generate", "--size", "8",
                                       "--epochs", "1", "--out", m_runs.filePath("cli")})
                                      .json["model"]
                                      .toString();
        const QStringList saving{
            "generate", generator, "--between", "1", "2", "--count", "3", "--out", m_runs.filePath("steps")};
        QCOMPARE(run(saving).json["paths"].toArray().size(), 3);
        QCOMPARE(QDir(m_runs.filePath("steps")).entryList(QDir::Files).size(), 3);
        QCOMPARE(run(saving).status, 0);
        VERIFY_COMMAND_REFUSED(run({"predict", generator, m_files.path()}), Unsupported, "model.safetensors");
    }
};

PUPIL_SUITE(GenerateTest);

} // namespace

#include "generate_test.moc"
