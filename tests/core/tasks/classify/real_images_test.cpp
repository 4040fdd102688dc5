// Short runs on real images. Each floor lies well under what is measured, and well over chance.
#include "core/runs/train.h"
#include "core/task/data_source.h"
#include "core/task/image_task.h"
#include "core/vision/image_settings.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class RealImagesTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void aShortRunReachesItsFloor_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<int>("oneIn"); // of its images is used
        QTest::addColumn<QJsonObject>("changes");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<double>("floor");
        QTest::newRow("a linear probe on 37 breeds")
            << "pets/images" << 3 << QJsonObject{{"preset", "quick"}, {"size", 128}} << "accuracy" << 0.45;
        QTest::newRow("a linear probe on several labels")
            << "scenes" << 1 << QJsonObject{{"preset", "quick"}, {"size", 96}} << "f1" << 0.65;
        QTest::newRow("fine-tuning a new head on 10 kinds of land")
            << "eurosat" << 4 << QJsonObject{{"head", "concat"}, {"size", 64}, {"epochs", 1}} << "accuracy"
            << 0.4;
        QTest::newRow("from scratch on 10 digits")
            << "digits" << 4
            << QJsonObject{{"weights", "none"}, {"size", 32}, {"epochs", 2}, {"augment", "digits"}}
            << "accuracy" << 0.6;
        QTest::newRow("anomaly detection on toothbrushes")
            << "toothbrush" << 1 << QJsonObject{{"task", "anomaly"}, {"size", 128}} << "roc_auc" << 0.75;
    }

    void aShortRunReachesItsFloor() {
        SKIP_WITHOUT_REAL_DATA();
        QFETCH(const QString, folder);
        QFETCH(const int, oneIn);
        QFETCH(const QJsonObject, changes);
        QFETCH(const QString, metric);
        QFETCH(const double, floor);
        const Settings settings =
            withJson(Settings{.machine = {.device = "cpu", .precision = Precision::Fp32}}, changes);
        const QString lack = settings.training.isFromScratch() ? QString() : errorOf([&] {
            std::ignore = fetchWeights(backboneOf(settings).weights, m_job);
        });
        if (!lack.isEmpty()) {
            QSKIP(qPrintable("The pretrained weights cannot be had. " + lack));
        }

        Dataset dataset = DataSource({.path = realData(folder)}, DataSource::Use::Read, m_job).images();
        dataset.items.removeIf([&](const Item& item) { return item.id % oneIn != 0; });
        dataset.recount();
        const QTemporaryDir run;
        const TrainingResult result =
            trainModel(imageData(dataset), settings, run.path(), m_job, [](const Event& /*event*/) {});
        QCOMPARE_GT(summaryOf(result.evaluation).json["metrics"].toObject()[metric].toDouble(), floor);
    }
};

PUPIL_SUITE(RealImagesTest);

} // namespace

#include "real_images_test.moc"
