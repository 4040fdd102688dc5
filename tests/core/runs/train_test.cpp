#include "core/base/files.h"
#include "core/records/catalogue.h"
#include "core/runs/train.h"
#include "core/tasks/images/held_out.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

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

    TrainingResult train(const Dataset& dataset, const TrainingConfig& config) {
        m_events.clear();
        return trainModel(subjectOf(dataset), config, m_runs.filePath(toText(++m_runCount)), m_job,
                          [this](const Event& event) { m_events << event; });
    }

    QByteArray modelFrom(const TrainingConfig& config) {
        return readFile(train(m_colours.dataset(), config).modelPath, 1 << 30);
    }

private Q_SLOTS:
    void initTestCase() { m_colours.putRedAndBlue(15); }

    void theSavedModelAnswersAsTheRunDid() {
        TrainingConfig config = quickConfig();
        config.epochs = 5;
        config.resize = Resize::Pad;
        const TrainingResult result = train(m_colours.dataset({.seed = 9}), config);
        QCOMPARE(result.findings.assessment.evaluation.accuracy(), 1.0);

        const Classifier model = Classifier::open(result.modelPath);
        QCOMPARE(model.card().classes, QStringList({"blue", "red"}));
        QCOMPARE(model.card().framing, Framing({.size = 32, .resize = Resize::Pad}));
        // With another seed, the model's own split must still be used.
        Dataset again = m_colours.dataset({.seed = 1});
        restoreSplits(again, model.card(), m_job);
        QCOMPARE(evaluate(result.modelPath, again, Split::Valid).loss(),
                 result.findings.assessment.evaluation.loss());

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
        TrainingConfig config = quickConfig();
        config.augmentation.noise = 0.1;
        config.augmentation.erasing = 0.5;
        config.loaderThreads = 1;
        const QByteArray first = modelFrom(config);
        config.loaderThreads = 5;
        QVERIFY(modelFrom(config) == first);
        config.seed = 1;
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
        TrainingConfig config = withJson(quickConfig(), QJsonDocument::fromJson(settings).object());
        config.epochs = 1;
        const TrainingResult result = train(dataset, config);
        QCOMPARE(evaluate(result.modelPath, dataset, Split::Valid).loss(),
                 result.findings.assessment.evaluation.loss());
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
        QCOMPARE(std::get<Classifier>(result.model).card().classes, QStringList({"red", "single"}));
        QCOMPARE(result.findings.assessment.evaluation.total(), 2);
    }

    void aLossThatTurnsNanIsExplained() {
        TrainingConfig config = quickConfig();
        config.rate = parseRate("1e30");
        VERIFY_CONTAINS(errorOf([&] { train(m_colours.dataset(), config); }), "Lower the learning rate");
        QVERIFY(!QFile::exists(m_runs.filePath(toText(m_runCount) + "/model.safetensors")));
    }

    void aDiskWithNoRoomForTheModelIsRefusedBeforeTraining() {
        const FullDisk disk(100'000);
        VERIFY_CONTAINS(errorOf([&] { train(m_colours.dataset(), quickConfig()); }),
                        "The file cannot be written");
        QVERIFY(std::ranges::none_of(
            m_events, [](const Event& event) { return std::holds_alternative<StepEvent>(event); }));
        VERIFY_CONTAINS(errorOf([&] { requireFreeSpace(m_runs.path(), qint64{1} << 60); }),
                        "The disk is too full");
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
            trainModel(subjectOf(m_colours.dataset()), quickConfig(), path, m_job, [&](const Event& event) {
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
            std::get<Classifier>(result.model).save(result.modelPath);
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
        TrainingConfig config = quickConfig();
        config.size = largestSize;
        config.batchSize = batchLimit;
        const Setup setup =
            setUp(subjectOf(datasetOf(numbered("a/%1.jpg", 10'000) << "b/1.jpg")), config, m_job);
        VERIFY_CONTAINS(setup.warnings.join(u' '), "8001 pictures of size 2048 at a time need about");
        QCOMPARE_LT(setup.config.microBatch.value_or(8001), 8001);
        QCOMPARE(setUp(setup.subject, setup.config, m_job).config, setup.config);
    }

    void aPictureThatVanishesIsNamed() {
        const Folder folder;
        folder.putRedAndBlue(4);
        const Dataset dataset = folder.dataset();
        QVERIFY(QFile::remove(folder.filePath("red/2.png")));
        VERIFY_CONTAINS(errorOf([&] { train(dataset, quickConfig()); }), "2.png: There is no such file");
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

    void severalLabelsPerPictureAreLearnt() {
        Folder folder;
        folder.putColoured("red/", 15, {180, 0, 0});
        folder.putColoured("blue/", 15, {0, 0, 180});
        folder.putColoured("red+blue/", 15, {180, 0, 180});
        TrainingConfig config = quickConfig();
        config.epochs = 12;
        config.threshold = 0.45;
        const Dataset dataset = folder.dataset({.labels = LabelRule{.delimiter = "+"}});
        const TrainingResult result = train(dataset, config);
        QCOMPARE(result.findings.assessment.evaluation.tallies(), QList<Evaluation::Tally>(2, {.found = 6}));

        const Classifier model = Classifier::open(result.modelPath);
        QCOMPARE(model.card().threshold, 0.45);
        const auto answers =
            model.predict({folder.filePath("red+blue/1.png"), folder.filePath("red/1.png")}, m_job).answers;
        QCOMPARE(answers[0].labels, QStringList({"blue", "red"}));
        QCOMPARE_GT(answers[0].probabilities[0] + answers[0].probabilities[1], 1.2);
        QCOMPARE(answers[1].labels, QStringList{"red"});
        VERIFY_CONTAINS(
            errorOf([&] { std::ignore = Classifier(modelFrom(quickConfig())).study(dataset, {}, m_job); }),
            "several labels");
    }

    void balancingKeepsARareClassFromBeingIgnored() {
        // The classes look the same, so the model can learn only how common each is.
        Folder folder;
        folder.putColoured("common/", 45, {});
        folder.putColoured("rare/", 5, {});
        const auto chanceOfRare = [&](bool balance) {
            TrainingConfig config = quickConfig();
            config.head = Head::Plain;
            config.freeze = true;
            config.epochs = 4;
            config.batchSize = 40;
            config.rate = {.low = 3e-3, .high = 3e-3};
            config.balance = balance;
            config.keep = Keep::Last;
            double sum = 0;
            for (const Prediction& answer : std::get<Classifier>(train(folder.dataset(), config).model)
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
        const auto problem = [&](const QByteArray& bytes) {
            return errorOf([&] { std::ignore = Classifier::open(m_runs.put("m.bin", bytes)); });
        };
        VERIFY_CONTAINS(problem(model.chopped(9)), "m.bin: The file is damaged");
        for (const qsizetype length : {0, 5, 9, 2000}) {
            VERIFY_CONTAINS(problem(model.first(length)), "m.bin: Th");
        }
        QVERIFY(QFile::resize(m_runs.put("huge.bin", model), qint64{3} << 30));
        VERIFY_CONTAINS(errorOf([&] { std::ignore = Classifier::open(m_runs.filePath("huge.bin")); }),
                        "huge.bin: The file is larger than the limit");
        model.replace("pupil_checksum", "other_checksum");
        VERIFY_CONTAINS(problem(QByteArray(model).replace("resnet18", "resnet34")),
                        "m.bin: These are not the weights of a ResNet-34");
        VERIFY_CONTAINS(problem("\x80\x04"
                                "cos\nsystem\n(S'true'\ntR."),
                        "m.bin: This is not a safetensors file");
        VERIFY_CONTAINS(problem("PK\3\4 a pickled model"), "m.bin: This is not a safetensors file");
        VERIFY_CONTAINS(problem(model.replace(R"("pupil_version":"7")", R"("pupil_version":"8")")),
                        "Update Pupil");
        VERIFY_CONTAINS(problem(model.replace("pupil_version", "other_version")),
                        "not a model that Pupil trained");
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
        QCOMPARE_GE(train(folder.dataset(), {}).findings.assessment.evaluation.accuracy(), 0.9);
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
        TrainingConfig config{.size = 32, .epochs = 1, .device = "cpu", .precision = Precision::Fp32};
        const auto problem = [&] { return errorOf([&] { train(m_colours.dataset(), config); }); };
        VERIFY_CONTAINS(problem(), "mobilenetv3");

        std::filesystem::copy(QDir(usual).filesystemPath(),
                              QDir(repositoryFolder(weights.repository)).filesystemPath(),
                              std::filesystem::copy_options::recursive);
        QCOMPARE(train(m_colours.dataset(), config).config.model, "resnet18");
        QVERIFY(std::ranges::any_of(m_events, [](const Event& event) {
            const auto* notice = std::get_if<NoticeEvent>(&event);
            return notice != nullptr && notice->text.contains("MobileNetV3-Large cannot be downloaded");
        }));
        config.model = "mobilenetv3-large";
        VERIFY_CONTAINS(problem(), "HF_HUB_OFFLINE is set");
    }
};

PUPIL_SUITE(TrainTest);

} // namespace

#include "train_test.moc"
