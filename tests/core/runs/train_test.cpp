#include "core/base/files.h"
#include "core/runs/catalogue.h"
#include "core/runs/planning.h"
#include "core/runs/run_log.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/vision/classifier.h"
#include "core/vision/held_out.h"
#include "core/vision/image_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class TrainTest : public QObject {
    Q_OBJECT
    Folder m_colours;
    Folder m_runs;
    int m_runCount = 0;
    QList<Event> m_events;
    Job m_job;

    TrainingResult train(const Dataset& dataset, const Settings& config) {
        m_events.clear();
        return trainModel(imageData(dataset), config, m_runs.filePath(toText(++m_runCount)), m_job,
                          [this](const Event& event) { m_events << event; });
    }

    QByteArray modelFrom(const Settings& config) {
        return readFile(train(m_colours.dataset(), config).modelPath, 1 << 30);
    }

private Q_SLOTS:
    void initTestCase() { m_colours.putRedAndBlue(15); }

    void theSavedModelAnswersAsTheRunDid() {
        const Settings config = quickConfig({{"epochs", 5}, {"resize", "pad"}});
        const TrainingResult result = train(m_colours.dataset({.seed = 9}), config);
        QCOMPARE(result.evaluation.headline.score, 1.0);

        const Classifier model = Classifier::open(result.modelPath);
        QCOMPARE(model.card().classes, QStringList({"blue", "red"}));
        QCOMPARE(model.card().framing, Framing({.size = 32, .resize = Resize::Pad}));
        // With another seed, the model's own split must still be used.
        Dataset again = m_colours.dataset({.seed = 1});
        restoreSplits(again, model.card(), m_job);
        QCOMPARE(evaluate(result.modelPath, again, Split::Valid).loss(), result.evaluation.headline.loss);

        const Folder fresh;
        fresh.put("a.jpg", cv::Mat(50, 60, CV_8UC3, cv::Scalar(210, 30, 30)));
        fresh.put("b.jpg", "broken");
        const Predictions predictions = model.predict({fresh.path()}, m_job);
        QCOMPARE(predictions.answers.size(), 1);
        QCOMPARE(predictions.answers[0].best(), 1);
        QCOMPARE(predictions.unreadable.value(0).path, fresh.filePath("b.jpg"));

        const QByteArray log = readFile(QFileInfo(result.modelPath).path() + "/events.jsonl", 1 << 20);
        QCOMPARE(log.count('\n'), m_events.size());
        QCOMPARE(QJsonDocument::fromJson(log.trimmed().split('\n').last())["accuracy"], 1);
    }

    void theSameSeedGivesTheSameModelWhateverTheLoaderThreads() {
        Settings config = quickConfig();
        config.editPart<AugmentSettings>([](AugmentSettings& part) {
            Augmentation& strengths = part.augmentation.emplace(part.orUsual());
            strengths.noise = 0.1;
            strengths.erasing = 0.5;
        });
        config.machine.loaderThreads = 1;
        const QByteArray first = modelFrom(config);
        config.machine.loaderThreads = 5;
        QVERIFY(modelFrom(config) == first);
        config.training.seed = 1;
        QVERIFY(modelFrom(config) != first);
    }

    void awkwardSettingsTrain_data() {
        QTest::addColumn<QByteArray>("settings");
        for (const char* settings :
             {R"({"batch_size": 5000})", R"({"batch_size": 23})", R"({"batch_size": 2, "size": 8})",
              R"({"size": 225})", R"({"schedule": "sgdr", "head": "plain"})",
              R"({"schedule": "flat-cos", "model": "resnet34"})",
              R"({"schedule": "constant", "model": "resnet50", "freeze": true})"}) {
            QTest::newRow(settings) << QByteArray(settings);
        }
    }
    void awkwardSettingsTrain() {
        QFETCH(const QByteArray, settings);
        const Dataset dataset = m_colours.dataset();
        QCOMPARE(dataset.count(Split::Train), 24); // so that batches of 23 would leave one
        Settings config = withJson(quickConfig(), QJsonDocument::fromJson(settings).object());
        config.training.epochs = 1;
        const TrainingResult result = train(dataset, config);
        QCOMPARE(evaluate(result.modelPath, dataset, Split::Valid).loss(), result.evaluation.headline.loss);
    }

    void oddClassesAreNamedBeforeTrainingStarts() {
        const Folder folder;
        folder.putColoured("train/red/", 4, {180, 0, 0});
        folder.putColoured("train/single/", 1, {0, 180, 0});
        folder.putColoured("valid/red/", 2, {180, 0, 0}, 1);
        folder.putColoured("valid/zebra/", 2, {0, 0, 180});
        const TrainingResult result = train(folder.dataset(), quickConfig());
        VERIFY_CONTAINS(std::get<NoticeEvent>(m_events[0]).text, "zebra");
        VERIFY_CONTAINS(std::get<NoticeEvent>(m_events[1]).text, "single");
        QCOMPARE(dynamic_cast<const Classifier&>(*result.model).card().classes,
                 QStringList({"red", "single"}));
        QCOMPARE(result.evaluation.headline.count, 2);
    }

    void aLossThatTurnsNanIsExplained() {
        Settings config = quickConfig();
        config.training.rate = parseRate("1e30");
        VERIFY_REFUSED(train(m_colours.dataset(), config), Diverged, "NaN");
        QVERIFY(!QFile::exists(m_runs.filePath(toText(m_runCount) + "/model.safetensors")));
    }

    void aDiskWithNoRoomForTheModelIsRefusedBeforeTraining() {
        const FullDisk disk(100'000);
        VERIFY_REFUSED(train(m_colours.dataset(), quickConfig()), Disk, "model.reserve");
        QVERIFY(std::ranges::none_of(
            m_events, [](const Event& event) { return std::holds_alternative<StepEvent>(event); }));
        VERIFY_REFUSED(requireFreeSpace(m_runs.path(), qint64{1} << 60), Disk, m_runs.path());
    }

    void aRunWhoseFolderFailsKeepsItsModel_data() {
        QTest::addColumn<QString>("fault");
        for (const char* fault : {"vanishes", "is locked", "all disks fill"}) {
            QTest::newRow(fault) << fault;
        }
    }

    void aRunWhoseFolderFailsKeepsItsModel() {
        QFETCH(const QString, fault);
        const QString path = m_runs.filePath(fault);
        QFile::setPermissions(m_colours.path(), QFile::Permissions(0x7755)); // ReadOnly changes the user
        std::optional<ReadOnly> locked;
        std::optional<FullDisk> full;
        const TrainingResult result =
            trainModel(imageData(m_colours.dataset()), quickConfig(), path, m_job, [&](const Event& event) {
                if (const auto* step = std::get_if<StepEvent>(&event); step == nullptr || step->step != 2) {
                    return;
                }
                if (fault == u"vanishes") {
                    QDir(path).removeRecursively();
                } else if (fault == u"is locked") {
                    locked.emplace(path);
                } else {
                    full.emplace(1500);
                }
            });
        locked.reset();
        full.reset();
        QCOMPARE(result.saveError.has_value(), fault == u"all disks fill");
        QCOMPARE(result.modelPath.startsWith(path), fault != u"is locked");
        if (result.saveError) {
            result.model->save(result.modelPath);
        } else {
            const QString run = QFileInfo(result.modelPath).path();
            QCOMPARE(readRun(run).state, RunState::Finished);
            QCOMPARE(readLog(run).epochs.size(), 2);
            QCOMPARE(Classifier::open(result.modelPath).card().provenance.run, run);
        }
        QCOMPARE(evaluate(result.modelPath, m_colours.dataset(), Split::Valid).loss(),
                 result.outcome.metrics.loss);
        QVERIFY(QFileInfo(result.modelPath).dir().removeRecursively());
    }

    void aBatchThatCannotFitInMemoryIsSplit() {
        const Settings config = quickConfig({{"size", largestSize}, {"batch_size", batchLimit}});
        const Plan plan =
            makePlan(imageData(datasetOf(numbered("a/%1.jpg", 10'000) << "b/1.jpg")), config, m_job);
        VERIFY_CONTAINS(plan.machineWarnings.join(u' '), "8001 images");
        QCOMPARE_LT(plan.settings.machine.microBatch.value_or(8001), 8001);
        QCOMPARE(placePlan(plan, plan.settings.machine, m_job).settings, plan.settings);
    }

    void thePlanGivesAReasonForWhatWasLeftOpenAndNoneForWhatWasSet() {
        const TrainingResult result = train(m_colours.dataset(), quickConfig({{"size", QJsonValue()}}));
        QMap<QString, QString> values;
        for (const PlanChoice& choice : result.choices) {
            QVERIFY(!choice.reason.isEmpty());
            values[choice.setting] = choice.value;
        }
        QCOMPARE(values.value("size"), "64");
        QCOMPARE(values.value("lr"), "0.002");
        QVERIFY(!values.contains("epochs") && !values.contains("batch_size"));
        QCOMPARE(readPlan(QFileInfo(result.modelPath).path(), m_job).choices, result.choices);
    }

    void anImageThatVanishesIsNamed() {
        const Folder folder;
        folder.putRedAndBlue(4);
        const Dataset dataset = folder.dataset();
        QVERIFY(QFile::remove(folder.filePath("red/2.png")));
        VERIFY_REFUSED(train(dataset, quickConfig()), Missing, "2.png");
    }

    void aCardOfFormatOneReadsAsItWasWritten() {
        const ModelCard card = cardFromMetadata(
            {{"format", "pt"},
             {"pupil_version", "1"},
             {"pupil",
              R"json({"classes":["a","b"],"head":"plain","label_rule":{"kind":"name-regex","level":1,"pattern":"^(.)"},
                "mean":[0.485,0.456,0.406],"model":"resnet50","resize":"pad","size":64,
                "splits":{"test":[],"train":["a1.png"],"valid":["b1.png"]},"std":[0.229,0.224,0.225],"task":"images"})json"}});
        QCOMPARE(card,
                 ModelCard(
                     {.backbone = "resnet50",
                      .head = Head::Plain,
                      .classes = {"a", "b"},
                      .framing = {.size = 64, .resize = Resize::Pad, .exposure = {.isLiteral = true}},
                      .labelRule = {.kind = LabelRule::Kind::NameRegex, .pattern = "^(.)", .isLiteral = true},
                      .provenance = {.paths = {{"a1.png", Split::Train}, {"b1.png", Split::Valid}}}}));
    }

    void severalLabelsPerImageAreLearnt() {
        Folder folder;
        folder.putColoured("red/", 15, {180, 0, 0});
        folder.putColoured("blue/", 15, {0, 0, 180});
        folder.putColoured("red+blue/", 15, {180, 0, 180});
        const Settings config = quickConfig({{"epochs", 12}, {"threshold", 0.45}});
        const Dataset dataset = folder.dataset({.labels = LabelRule{.delimiter = "+"}});
        const TrainingResult result = train(dataset, config);
        QCOMPARE(evaluate(result.modelPath, dataset, Split::Valid).tallies(),
                 QList<ClassEvaluation::Tally>(2, {.found = 6}));

        const Classifier model = Classifier::open(result.modelPath);
        QCOMPARE(model.card().threshold, 0.45);
        const auto answers =
            model.predict({folder.filePath("red+blue/1.png"), folder.filePath("red/1.png")}, m_job).answers;
        QCOMPARE(answers[0].labels, QStringList({"blue", "red"}));
        QCOMPARE_GT(answers[0].probabilities[0] + answers[0].probabilities[1], 1.2);
        QCOMPARE(answers[1].labels, QStringList{"red"});
        VERIFY_REFUSED(Classifier(modelFrom(quickConfig())).infer(dataset, {}, m_job), Mismatch,
                       folder.path());
    }

    void balancingKeepsARareClassFromBeingIgnored() {
        // The classes look the same, so the model can learn only how common each is.
        Folder folder;
        folder.putColoured("common/", 45, {});
        folder.putColoured("rare/", 5, {});
        const auto chanceOfRare = [&](bool balance) {
            const Settings config = quickConfig({{"head", "plain"},
                                                 {"freeze", true},
                                                 {"epochs", 4},
                                                 {"batch_size", 40},
                                                 {"lr", 3e-3},
                                                 {"balance", balance},
                                                 {"keep", "last"}});
            double sum = 0;
            for (const Prediction& answer : Classifier::open(train(folder.dataset(), config).modelPath)
                                                .predict({folder.path()}, m_job)
                                                .answers) {
                sum += answer.probabilities[1];
            }
            return sum / 50;
        };
        QCOMPARE_LT(chanceOfRare(false), 0.25);
        QCOMPARE_GT(chanceOfRare(true), 0.35);
    }

    void wrongModelFilesAreRefusedByName() {
        QByteArray model = modelFrom(quickConfig());
        const auto open = [&](const QByteArray& bytes) {
            return Classifier::open(m_runs.put("m.bin", bytes));
        };
        for (const qsizetype length : {model.size() - 9, qsizetype{2000}}) {
            VERIFY_REFUSED(open(model.first(length)), Damaged, "m.bin");
        }
        for (const qsizetype length : {0, 5, 9}) {
            VERIFY_CONTAINS(errorOf([&] { std::ignore = open(model.first(length)); }), "m.bin");
        }
        QVERIFY(QFile::resize(m_runs.put("huge.bin", model), qint64{3} << 30));
        VERIFY_REFUSED(Classifier::open(m_runs.filePath("huge.bin")), OverLimit, "huge.bin");
        model.replace("pupil_checksum", "other_checksum");
        VERIFY_REFUSED(open(QByteArray(model).replace("resnet18", "resnet34")), Mismatch, "m.bin",
                       "ResNet-34");
        VERIFY_REFUSED(open("\x80\x04"
                            "cos\nsystem\n(S'true'\ntR."),
                       Unsupported, "m.bin", "safetensors");
        VERIFY_REFUSED(open("PK\3\4 a pickled model"), Unsupported, "m.bin", "safetensors");
        VERIFY_REFUSED(open(model.replace(R"("pupil_version":"8")", R"("pupil_version":"9")")), NewerFormat,
                       "m.bin");
        VERIFY_REFUSED(open(model.replace("pupil_version", "other_version")), Unsupported, "m.bin",
                       "model.safetensors");
    }

    void stripsThatDifferOnlyAtTheLeftEdgeAreLearntWithDefaultSettings() {
        if (const QString problem =
                errorOf([&] { std::ignore = fetchWeights(backboneOf({}).weights, m_job); });
            !problem.isEmpty()) {
            QSKIP(qPrintable(problem));
        }
        const Folder folder;
        for (int i = 0; i < 60; ++i) {
            const cv::Mat strip = noise({640, 120}, i + 1);
            strip.colRange(0, 40) = i % 2 == 0 ? cv::Scalar(200, 40, 40) : cv::Scalar(40, 40, 200);
            folder.put(fill("%1/%2.png", i % 2, i), strip);
        }
        QCOMPARE_GE(train(folder.dataset(), {}).evaluation.headline.score, 0.9);
    }

    void autoTrainsOfflineWithOnlyResNet18InTheCache() {
        const HubWeights& weights = backboneNamed("resnet18").weights;
        if (const QString problem = errorOf([&] { std::ignore = fetchWeights(weights, m_job); });
            !problem.isEmpty()) {
            QSKIP(qPrintable(problem));
        }
        const QString usual = repositoryFolder(weights.repository);
        const Folder hub;
        const auto restore =
            qScopeGuard([cache = qgetenv("HF_HUB_CACHE"), offline = qgetenv("HF_HUB_OFFLINE")] {
                qputenv("HF_HUB_CACHE", cache);
                qputenv("HF_HUB_OFFLINE", offline);
            });
        qputenv("HF_HUB_CACHE", hub.path().toUtf8());
        qputenv("HF_HUB_OFFLINE", "1");
        Settings config =
            withJson(Settings(), {{"size", 32}, {"epochs", 1}, {"device", "cpu"}, {"precision", "fp32"}});
        VERIFY_REFUSED(train(m_colours.dataset(), config), Network, "mobilenetv3");

        std::filesystem::copy(QDir(usual).filesystemPath(),
                              QDir(repositoryFolder(weights.repository)).filesystemPath(),
                              std::filesystem::copy_options::recursive);
        QCOMPARE(train(m_colours.dataset(), config).settings.part<ImageSettings>().model, "resnet18");
        QVERIFY(std::ranges::any_of(m_events, [](const Event& event) {
            const auto* notice = std::get_if<NoticeEvent>(&event);
            return notice != nullptr && notice->text.contains("MobileNetV3-Large");
        }));
        config = withJson(config, {{"model", "mobilenetv3-large"}});
        VERIFY_REFUSED(train(m_colours.dataset(), config), Network, "HF_HUB_OFFLINE");
    }
};

PUPIL_SUITE(TrainTest);

} // namespace

#include "train_test.moc"
