#include "core/base/files.h"
#include "core/tasks/images/train.h"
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
        return trainClassifier(dataset, config, m_runs.filePath(toText(++m_runCount)), m_job,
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
        QCOMPARE(result.evaluation.accuracy(), 1.0);

        const Classifier model = Classifier::open(result.modelPath);
        QCOMPARE(model.card().classes, QStringList({"blue", "red"}));
        QCOMPARE(model.card().framing, Framing({.size = 32, .resize = Resize::Pad}));
        // With another seed, the model's own split must still be used.
        const Dataset again =
            datasetFor(model.card(), scanFolder(m_colours.path(), m_job), {.seed = 1}, m_job);
        QCOMPARE(model.evaluate(again, Split::Valid, m_job).loss(), result.evaluation.loss());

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
        QCOMPARE(Classifier::open(result.modelPath).evaluate(dataset, Split::Valid, m_job).loss(),
                 result.evaluation.loss());
    }

    void oddClassesAreNamedBeforeTrainingStarts() {
        const Folder folder;
        folder.putColoured("train/red/", 4, {180, 0, 0});
        folder.putColoured("train/single/", 1, {0, 180, 0});
        folder.putColoured("valid/red/", 2, {180, 0, 0});
        folder.putColoured("valid/zebra/", 2, {0, 0, 180});
        const TrainingResult result = train(folder.dataset(), quickConfig());
        VERIFY_CONTAINS(std::get<NoticeEvent>(m_events[0]).text, "zebra");
        VERIFY_CONTAINS(std::get<NoticeEvent>(m_events[1]).text, "single");
        QCOMPARE(result.classifier.card().classes, QStringList({"red", "single"}));
        QCOMPARE(result.evaluation.total(), 2);
    }

    void aLossThatTurnsNanIsExplained() {
        TrainingConfig config = quickConfig();
        config.rate = parseRate("1e30");
        VERIFY_CONTAINS(errorOf([&] { train(m_colours.dataset(), config); }), "Lower the learning rate");
        QVERIFY(!QFile::exists(m_runs.filePath(toText(m_runCount) + "/model.safetensors")));
    }

    void aFullDiskCostsNeitherTheRunNorTheModel() {
        auto disk = std::make_unique<FullDisk>(1000);
        const TrainingResult result = train(m_colours.dataset(), quickConfig());
        disk.reset();
        QCOMPARE(std::ranges::count_if(
                     m_events, [](const Event& event) { return std::holds_alternative<NoticeEvent>(event); }),
                 1);
        VERIFY_CONTAINS(result.saveError.value_or(Error({}, {})).message(),
                        "model.safetensors: The file cannot be written");
        QVERIFY(!QFile::exists(result.modelPath));
        result.classifier.save(result.modelPath);
        QCOMPARE(Classifier::open(result.modelPath).card(), result.classifier.card());
        VERIFY_CONTAINS(errorOf([&] { requireFreeSpace(m_runs.path(), qint64{1} << 60); }),
                        "The disk is too full");
    }

    void aBatchThatCannotFitInMemoryIsRefused() {
        TrainingConfig config = quickConfig();
        config.size = largestSize;
        config.batchSize = batchLimit;
        VERIFY_CONTAINS(errorOf([&] { train(datasetOf(numbered("a/%1.jpg", 10'000) << "b/1.jpg"), config); }),
                        "A batch of 8001 pictures of size 2048 needs about");
    }

    void aPictureThatVanishesIsNamed() {
        const Folder folder;
        folder.putRedAndBlue(4);
        const Dataset dataset = folder.dataset();
        QVERIFY(QFile::remove(folder.filePath("red/2.png")));
        VERIFY_CONTAINS(errorOf([&] { train(dataset, quickConfig()); }), "2.png: There is no such file");
    }

    void wrongModelFilesAreRefusedByName() {
        QByteArray model = modelFrom(quickConfig());
        const auto problem = [&](const QByteArray& bytes) {
            return errorOf([&] { std::ignore = Classifier::open(m_runs.put("m.bin", bytes)); });
        };
        VERIFY_CONTAINS(problem(model.chopped(9)), "m.bin: The file is damaged");
        VERIFY_CONTAINS(problem("PK\3\4 a pickled model"), "m.bin: This is not a safetensors file");
        VERIFY_CONTAINS(problem(model.replace(R"("pupil_version":"1")", R"("pupil_version":"2")")),
                        "Update Pupil");
        VERIFY_CONTAINS(problem(model.replace("pupil_version", "other_version")),
                        "not a model that Pupil trained");
    }

    void stripsThatDifferOnlyAtTheLeftEdgeAreLearntWithDefaultSettings() {
        if (const QString problem = errorOf(
                [&] { std::ignore = fetchWeights(backboneNamed(TrainingConfig().model).weights, m_job); });
            !problem.isEmpty()) {
            QSKIP(qPrintable(problem));
        }
        const Folder folder;
        for (int i = 0; i < 60; ++i) {
            const cv::Mat strip = noise({640, 120}, i + 1);
            strip.colRange(0, 40) = i % 2 == 0 ? cv::Scalar(200, 40, 40) : cv::Scalar(40, 40, 200);
            folder.put(fill("%1/%2.png", i % 2, i), strip);
        }
        QCOMPARE_GE(train(folder.dataset(), {}).evaluation.accuracy(), 0.9);
    }
};

PUPIL_SUITE(TrainTest);

} // namespace

#include "train_test.moc"
