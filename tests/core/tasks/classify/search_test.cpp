// The search for a recipe, on drawn images whose evidence is known.

#include "core/api/project_settings.h"
#include "core/base/files.h"
#include "core/base/random.h"
#include "core/quality/health.h"
#include "core/report/methods.h"
#include "core/runs/planning.h"
#include "core/runs/train.h"
#include "core/search/label_scores.h"
#include "core/task/image_task.h"
#include "core/tasks/classify/recipe.h"
#include "core/vision/classifier.h"
#include "core/vision/image_settings.h"
#include "core/vision/vision_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat ground(int seed, int level = 90, int side = 32) {
    cv::Mat pixels(side, side, CV_8UC3);
    cv::RNG(seed + 1).fill(pixels, cv::RNG::NORMAL, cv::Scalar::all(level), cv::Scalar::all(10));
    return pixels;
}

cv::Mat arrow(int seed, bool pointsLeft) {
    Random random{static_cast<std::uint64_t>(seed)};
    cv::Mat pixels = ground(seed);
    const int y = 13 + random.below(6);
    const int tip = 25 + random.below(4);
    const int tail = 3 + random.below(4);
    cv::arrowedLine(pixels, {tail, y}, {tip, y}, cv::Scalar::all(240), 2, cv::LINE_AA, 0, 0.4);
    if (pointsLeft) {
        cv::flip(pixels, pixels, 1);
    }
    return pixels;
}

class SearchTest : public QObject {
    Q_OBJECT

    Folder m_arrows;
    Folder m_grain; ///< Its classes overlap, so there is always something to gain.
    Folder m_runs;
    int m_runCount = 0;
    QList<Event> m_events;
    Job m_job;
    bool m_hasWeights = true;

    static Settings settingsWith(const QJsonObject& changes) {
        return withJson(Settings{.machine = {.device = "cpu", .precision = Precision::Fp32}}, changes);
    }
    static Dataset datasetIn(const Folder& folder) { return folder.dataset({.autoGroups = false}); }
    QString newRun() { return m_runs.filePath(toText(++m_runCount)); }
    TrainingResult train(const Dataset& dataset, const QJsonObject& changes = {}) {
        m_events.clear();
        return trainModel(imageData(dataset), settingsWith(changes), newRun(), m_job,
                          [this](const Event& event) { m_events << event; });
    }
    static const ModelCard& cardIn(const TrainingResult& result) {
        return dynamic_cast<const Classifier&>(*result.model).card();
    }
    static PlanChoice choiceOf(const QList<PlanChoice>& choices, const QString& setting) {
        const auto found = std::ranges::find(choices, setting, &PlanChoice::setting);
        return found == choices.end() ? PlanChoice() : *found;
    }
    static void verifyItsFileAnswersAsTheRunSaid(const Dataset& dataset, const TrainingResult& result) {
        QCOMPARE_LT(std::abs(evaluate(result.modelPath, dataset, Split::Valid).loss() -
                             result.evaluation.headline.loss),
                    2e-3);
    }
    void verifyItExports(const TrainingResult& result) {
        QCOMPARE_LT(result.model->exportTo({.path = newRun() + ".onnx"}, m_job)
                        .json.value("max_difference")
                        .toDouble(1),
                    1e-3);
    }

private Q_SLOTS:
    void initTestCase() {
        for (const char* key : {"mobilenetv3-large", "efficientnet-b0", "resnet18", "dinov2-small"}) {
            m_hasWeights = m_hasWeights && canFetch(backboneNamed(key), m_job);
        }
        for (int i = 0; i < 80; ++i) {
            m_arrows.put(fill("%1/%2.png", QString(i % 2 == 0 ? "left" : "right"), i), arrow(i, i % 2 == 0));
            cv::Mat grain = ground(i);
            cv::circle(grain, {16, 16}, 4 + i / 2 % 7 + 3 * (i % 2), cv::Scalar::all(200), cv::FILLED);
            m_grain.put(fill("%1/%2.png", QString(i % 2 == 0 ? "small" : "large"), i), grain);
        }
    }
    void init() {
        if (!m_hasWeights) {
            QSKIP("The pretrained weights cannot be had.");
        }
    }

    void aSettingOfStepsAsksForTheClassicRun() {
        for (const QJsonObject& kept :
             {QJsonObject(),
              QJsonObject{{"model", "resnet50"}, {"size", 96}, {"balance", true}, {"minutes", 2}}}) {
            QVERIFY(searches(settingsWith(kept)));
        }
        const QJsonObject classic{{"epochs", 3},       {"lr", "1e-3"},       {"head", "concat"},
                                  {"mixup", 0.2},      {"schedule", "sgdr"}, {"search", false},
                                  {"weights", "none"}, {"tile", 64}};
        for (const QString& key : classic.keys()) {
            QVERIFY2(!searches(settingsWith({{key, classic[key]}})), qPrintable(key));
        }
    }

    void arrowsAreLearntAndNeverMirrored() {
        const Dataset dataset = datasetIn(m_arrows);
        const TrainingResult result = train(dataset);
        QCOMPARE(result.evaluation.headline.score, 1.0);
        QCOMPARE(cardIn(result).augmentation.flipHorizontal, 0.0);
        QCOMPARE(cardIn(result).augmentation.flipVertical, 0.5);
        VERIFY_CONTAINS(choiceOf(result.choices, "flip_horizontal").reason, "\"left\"");
        QVERIFY(std::holds_alternative<TrialEvent>(m_events.first()));
        verifyItsFileAnswersAsTheRunSaid(dataset, result);
        verifyItExports(result);
        const Plan stored = readPlan(QFileInfo(result.modelPath).path(), m_job);
        QVERIFY(!stored.isOpen && stored.choices == result.choices);
        VERIFY_CONTAINS(methodsOf(stored), "timm/mobilenetv3_large_100.ra_in1k");

        const TrainingResult classic = train(dataset, {{"epochs", 1}, {"size", 32}});
        QVERIFY(cardIn(classic).ensemble.isEmpty());
        QCOMPARE(cardIn(classic).augmentation.flipHorizontal, 0.0);

        const Settings further = continuing(settingsWith({}), result.modelPath);
        const TrainingResult continued = trainModel(imageData(dataset), withJson(further, {{"epochs", 1}}),
                                                    newRun(), m_job, [](const Event& /*event*/) {});
        QVERIFY(cardIn(continued).ensemble == cardIn(result).ensemble &&
                cardIn(continued).augmentation == cardIn(result).augmentation);
        QCOMPARE(continued.evaluation.headline.score, 1.0);
        QCOMPARE(train(dataset,
                       {{"weights", result.modelPath}, {"model", "mobilenetv3-large"}, {"preset", "quick"}})
                     .outcome.epochs,
                 0);
    }

    void brightnessThatIsTheEvidenceIsLeftAlone() {
        const Folder folder;
        for (int i = 0; i < 120; ++i) {
            folder.put(fill("%1/%2.png", QString(i % 2 == 0 ? "dim" : "bright"), i),
                       ground(i, 120 + 10 * (i % 2)));
        }
        const TrainingResult result = train(datasetIn(folder), {{"size", 32}});
        QCOMPARE(cardIn(result).augmentation.brightness, 0.0);
        QCOMPARE(cardIn(result).augmentation.flipHorizontal, 0.5);
    }

    void whatIsCountedIsNotCropped() {
        const Folder folder;
        for (int i = 0; i < 200; ++i) {
            cv::Mat pixels = ground(i, 30, 64);
            const int count = 1 + i % 25;
            for (const int place :
                 Random{static_cast<std::uint64_t>(i)}.order(36) | std::views::take(count)) {
                cv::circle(pixels, {4 + place % 6 * 11, 4 + place / 6 * 11}, 2, cv::Scalar::all(230),
                           cv::FILLED);
            }
            folder.put(fill("%1/%2.png", count, i), pixels);
        }
        const TrainingResult result = train(folder.dataset({.isNumeric = true, .autoGroups = false}),
                                            {{"size", 64}, {"model", "mobilenetv3-large"}});
        QCOMPARE_LT(result.evaluation.headline.score, 1.5); // the counts' own deviation is 7
        QCOMPARE(cardIn(result).augmentation.crop, 0.0);
    }

    void aTinyMarkInLargeImagesGetsTiles() {
        const Folder folder;
        for (int i = 0; i < 50; ++i) {
            cv::Mat pixels = ground(i, 110, 680);
            Random random{static_cast<std::uint64_t>(i)};
            // A chequer of single pixels, which shrinking turns into the ground's own grey.
            const cv::Point corner(20 + random.below(620), 20 + random.below(620));
            for (int cell = 0; i % 2 == 1 && cell < 144; ++cell) {
                pixels.at<cv::Vec3b>(corner + cv::Point(cell % 12, cell / 12)) =
                    cv::Vec3b::all((cell + cell / 12) % 2 == 0 ? 0 : 220);
            }
            folder.put(fill("%1/%2.bmp", QString(i % 2 == 0 ? "plain" : "marked"), i), pixels);
        }
        const Plan plan = settled(makePlan(imageData(datasetIn(folder)), settingsWith({}), m_job), 0, m_job,
                                  [](const Event& /*event*/) {});
        QCOMPARE(cardOf(plan).framing.tile, 224);
        QCOMPARE(choiceOf(plan.choices, "tile").value, "224");
    }

    void validationLabelsDecideNothingAndNamedSettingsStay() {
        Dataset dataset = datasetIn(m_grain);
        const QJsonObject named{{"size", 48}, {"resize", "pad"}, {"augment", "none"}};
        const TrainingResult first = train(dataset, named);
        QCOMPARE_GT(cardIn(first).ensemble.size(), 1);
        QCOMPARE(cardIn(first).framing, Framing({.size = 48, .resize = Resize::Pad}));
        QCOMPARE(cardIn(first).augmentation, Augmentation());
        for (Item& item : dataset.items) {
            item.labels = {item.split == Split::Valid ? 1 - item.labels[0] : item.labels[0]};
        }
        const TrainingResult second = train(dataset, named);
        QCOMPARE(second.evaluation.headline.score, 1 - first.evaluation.headline.score);
        const auto weightsOf = [](const TrainingResult& result) {
            return dynamic_cast<const Classifier&>(*result.model).weightBytes({});
        };
        QVERIFY(weightsOf(first) == weightsOf(second));
    }

    void stoppingKeepsTheBestSoFar() {
        Job job;
        int trials = 0;
        const TrainingResult result =
            trainModel(imageData(datasetIn(m_grain)), settingsWith({{"preset", "best"}, {"size", 48}}),
                       newRun(), job, [&](const Event& event) {
                           trials += std::holds_alternative<TrialEvent>(event) ? 1 : 0;
                           job.finishEarly();
                       });
        QCOMPARE(trials, 1);
        QCOMPARE(result.outcome.epochs, 0);
        verifyItsFileAnswersAsTheRunSaid(datasetIn(m_grain), result);
    }

    void aBlendResumesToTheSameModelAndExports() {
        const Dataset dataset = datasetIn(m_grain);
        const QJsonObject changes{{"size", 32}, {"augment", "top-down"}, {"checkpoint_seconds", 1000}};
        const TrainingResult whole = train(dataset, changes);
        QCOMPARE_GE(whole.outcome.epochs, 3);
        QCOMPARE(whole.outcome.epoch, whole.outcome.epochs);
        QCOMPARE(cardIn(whole).ensemble.last().taps.size(), 1);
        verifyItsFileAnswersAsTheRunSaid(dataset, whole);
        verifyItExports(whole);

        const QString path = newRun();
        const auto failLate = [](const Event& event) {
            if (const auto* step = std::get_if<StepEvent>(&event); step != nullptr && step->step == 6) {
                throw Cancelled();
            }
        };
        Settings often = settingsWith(changes);
        often.training.checkpointSeconds = 0;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 std::ignore = trainModel(imageData(dataset), often, path, m_job, failLate));
        writeFile(path + "/config.json", QJsonDocument(toJson(withJson(readSettings(path + "/config.json"),
                                                                       {{"checkpoint_seconds", 1000}})))
                                             .toJson());
        QList<Event> events;
        const TrainingResult resumed = resumeRun(path, m_job, [&](const Event& event) { events << event; });
        QCOMPARE(events.size() - std::ranges::count(events, Event(Profile()).index(), &Event::index),
                 m_events.size() - std::ranges::count(m_events, Event(Profile()).index(), &Event::index));
        QVERIFY(readFile(resumed.modelPath, 1 << 30) == readFile(whole.modelPath, 1 << 30));
    }

    void workersShareTheSearchAndTheSteps() {
        const Outcome outcome =
            run({"train", m_grain.path(), "--auto-groups", "off", "--size", "32", "--model",
                 "mobilenetv3-large", "--augment", "digits", "--workers", "2", "--out", newRun()});
        QCOMPARE(outcome.json["workers"], 2);
        QCOMPARE_GE(outcome.json["epochs"].toInt(), 3);
        QCOMPARE(outcome.json["choices"][0]["setting"], "pooling");
    }

    void planTellsWhatTrainThenChooses() {
        const QStringList flags{m_arrows.path(), "--auto-groups", "off"};
        const Outcome planned = run(QStringList{"plan"} + flags);
        QCOMPARE_GT(planned.json["estimated_seconds"].toDouble(), 0);
        QCOMPARE_GT(planned.json["choices"].toArray().size(), 8);
        QCOMPARE(planned.json["choices"],
                 run(QStringList{"train", "--out", newRun()} + flags).json["choices"]);
        VERIFY_COMMAND_REFUSED(run(QStringList{"plan", "--minutes", "0"} + flags), Invalid, "minutes");
    }

    void aBudgetOfMinutesTimesTheStepsOnANewMachine() {
        QFile::remove(cacheFolder() + "/pace.ini");
        const Outcome planned = run({"plan", m_grain.path(), "--minutes", "60", "--model",
                                     "mobilenetv3-large", "--size", "32", "--auto-groups", "off"});
        int epochs = 0;
        for (const QJsonValue choice : planned.json["choices"].toArray()) {
            epochs += choice["setting"] == "epochs" ? choice["value"].toString().toInt() : 0;
        }
        QCOMPARE_GE(epochs, 3);
    }

    void flippedLabelsAreFoundByTheSearchedFeatures() {
        Dataset dataset = datasetIn(m_arrows);
        Ids flipped;
        for (Item& item : dataset.items) {
            if (item.id % 10 == 3) {
                item.labels = {1 - item.labels[0]};
                flipped << item.id;
            }
        }
        QVERIFY(isWorthSearching(dataset, {}));
        const Features blind = scatter(dataset, [](const Item& /*item*/) { return QList{0}; }, 1);
        const Health health = checkHealth(dataset, blind, neighboursIn(blind, m_job), m_job,
                                          searchedLabelScores(dataset, "cpu", m_job));
        Ids found;
        for (const Finding& finding : health.findings.value(Problem::WrongLabel)) {
            found << finding.ids;
        }
        QVERIFY(std::ranges::all_of(found, [&](int id) { return flipped.contains(id); }));
        QCOMPARE_GE(found.size(), flipped.size() - 1);
    }

    void aProjectsOldDefaultsAreLeftToTheSearch() {
        QJsonObject saved = savedSettings(settingsWith({{"augment", "photos"}, {"resize", "squish"}}), true);
        QCOMPARE(projectSettings({}, "images", 0, saved).added.size(), 2);
        saved.remove("minutes");
        QCOMPARE(projectSettings({}, "images", 0, saved).added, QJsonObject());
        saved["resize"] = "pad";
        QCOMPARE(projectSettings({}, "images", 0, saved).added, QJsonObject({{"resize", "pad"}}));
    }

    void fourGoodImagesAreEnoughForAnomalies() {
        const Folder folder;
        for (int i = 0; i < 16; ++i) {
            cv::Mat pixels = ground(i, 120, 112);
            if (i >= 10) {
                cv::line(pixels, {10 + 4 * i, 30}, {30 + 4 * i, 60}, cv::Scalar::all(20), 2);
            }
            folder.put(
                fill("%1/%2.png", QString(i < 4 ? "train/good" : (i < 10 ? "test/good" : "test/scratch")), i),
                pixels);
        }
        const TrainingResult result = train(datasetIn(folder), {{"task", "anomaly"}});
        QCOMPARE(cardIn(result).backbone, "dinov2-small");
        QCOMPARE(cardIn(result).framing.size, 224);
        const QJsonObject metrics = summaryOf(result.evaluation).json.value("metrics").toObject();
        QCOMPARE(metrics["caught"], 6);
        QCOMPARE_LE(metrics["false_alarms"].toInt(), 1);
    }
};

PUPIL_SUITE(SearchTest);

} // namespace

#include "search_test.moc"
