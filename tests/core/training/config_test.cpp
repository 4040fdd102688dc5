#include "core/training/config.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

TrainingConfig parsed(const QByteArray& json) {
    return withJson({}, QJsonDocument::fromJson(json).object());
}

class ConfigTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void everySettingSurvivesJson() {
        const TrainingConfig config{.preset = Preset::Best,
                                    .model = "resnet50",
                                    .weights = "my weights.safetensors",
                                    .head = Head::Plain,
                                    .size = 225,
                                    .resize = Resize::Pad,
                                    .augmentation = {.hue = 12, .erasing = 0.5},
                                    .batchSize = 7,
                                    .epochs = 9,
                                    .rate = RateRange{.low = 1.2345678e-6, .high = 1e-4},
                                    .schedule = Schedule::Sgdr,
                                    .pctStart = 0.1,
                                    .freezeEpochs = 2,
                                    .freeze = true,
                                    .progressive = false,
                                    .weightDecay = 0.3,
                                    .device = "mps",
                                    .precision = Precision::Bf16,
                                    .seed = 4'000'000'000,
                                    .threads = 3,
                                    .loaderThreads = 5,
                                    .cacheMegabytes = 9};
        QCOMPARE(parsed(QJsonDocument(toJson(config)).toJson()), config);
        QCOMPARE(withJson(config, toJson(TrainingConfig())), TrainingConfig());
    }

    void takesShortForms() {
        QCOMPARE(parsed(R"({"lr": 0.001, "augment": "NONE"})"),
                 TrainingConfig({.augmentation = {}, .rate = RateRange{}}));
        QCOMPARE(parseRate(" 0,001 "), RateRange{});
    }

    void wrongSettingsAreNamed_data() {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* json, const char* expected) {
            QTest::newRow(json) << QByteArray(json) << expected;
        };
        add(R"({"size": 7})", "picture size cannot be 7");
        add(R"({"size": 1e12})", "\"size\"");
        add(R"({"batch_size": 1})", "batch size cannot be 1");
        add(R"({"epochs": 0})", "epochs cannot be 0");
        add(R"({"epochs": 2.5})", "whole number");
        add(R"({"epoch": 2})", "no setting \"epoch\"");
        add(R"({"lr": "1e-3:1e-5"})", "rising range");
        add(R"({"lr": "nan"})", "not a learning rate");
        add(R"({"preset": "fastest"})", "balanced");
        add(R"({"cache_mb": -1})", "cannot be -1");
        add(R"({"lr": -1})", "not a learning rate");
        add(R"({"pct_start": 25})", "pct-start");
        add(R"({"schedule": "fast"})", "one-cycle");
        add(R"({"model": "vgg"})", "resnet34");
        add(R"({"augment": {"zoom": 9}})", "\"zoom\" cannot be 9");
        add(R"({"augment": {"zom": 0.1}})", "\"zom\"");
    }
    void wrongSettingsAreNamed() {
        QFETCH(const QByteArray, json);
        QFETCH(const QString, expected);
        VERIFY_CONTAINS(errorOf([&] { parsed(json); }), expected);
    }
};

PUPIL_SUITE(ConfigTest);

} // namespace

#include "config_test.moc"
