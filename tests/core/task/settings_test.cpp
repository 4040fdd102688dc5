#include "core/task/registry.h"
#include "core/task/settings.h"
#include "core/vision/image_settings.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

Settings parsed(const QByteArray& json) {
    return withJson(Settings(), QJsonDocument::fromJson(json).object());
}

Recipe recipeFor(const QByteArray& json) {
    const Settings settings = parsed(json);
    return settings.definition().recipe(settings, {.trainingCount = 100});
}

class SettingsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void everySettingSurvivesJson() {
        const QJsonObject json =
            QJsonDocument::fromJson(R"({"task": "anomaly", "preset": "best", "model": "resnet50",
            "weights": "my weights.safetensors", "head": "plain", "size": 225, "resize": "pad", "batch_size": 7,
            "epochs": 9, "lr": "1.2345678e-06:1e-04", "schedule": "sgdr", "pct_start": 0.1, "freeze_epochs": 2,
            "freeze": true, "progressive": false, "weight_decay": 0.3, "device": "mps", "precision": "bf16",
            "seed": 4000000000, "threads": 3, "loader_threads": 5, "cache_mb": 9, "factors": 3, "normal": "ok"})")
                .object();
        const Settings settings = withJson(withJson(Settings(), json), {{"augment", "hue=12,erasing=0.5"}});
        for (const QString& key : json.keys()) {
            QCOMPARE(toJson(settings).value(key), json[key]);
        }
        QCOMPARE(settings.training.rate, RateRange({.low = 1.2345678e-6, .high = 1e-4}));
        QCOMPARE(settings.part<AugmentSettings>().augmentation, Augmentation({.hue = 12, .erasing = 0.5}));
        QCOMPARE(parsed(QJsonDocument(toJson(settings)).toJson()), settings);
        QCOMPARE(withJson(settings, toJson(Settings())), Settings());
    }

    void tasksAgreeOnTheSettingsThatTheyShare() {
        for (const SettingInfo& first : allSettings()) {
            for (const TaskDefinition* task : allTasks()) {
                for (const SettingInfo& own : task->info().settings) {
                    QVERIFY2(own.key != first.key || (own.usual == first.usual && own.flag == first.flag),
                             qPrintable(own.key));
                }
            }
        }
    }

    void aTaskHeedsItsOwnSettingsAndNoOtherTasks() {
        const Settings ratings = parsed(R"({"task": "ratings"})");
        QVERIFY(ratings.heeds("factors") && ratings.heeds("batch-size") && !ratings.heeds("model"));
        QVERIFY(Settings().heeds("epochs") && !Settings().heeds("factors"));
        QVERIFY(!parsed(R"({"tile": 64})").heeds("epochs"));
        QVERIFY(heededJson(ratings).contains("filter") && !heededJson(ratings).contains("weights"));
    }

    void aPresetFreesWhatItDecidesInEveryTask() {
        const Settings earlier = parsed(R"({"task": "anomaly", "freeze_epochs": 2, "progressive": true})");
        const QJsonObject json{{"task", "images"}, {"preset", "quick"}};
        QCOMPARE(overruled(earlier, json), withJson(Settings(), json));
    }

    void fineTuneFreezesFirstThenHalvesAndSpreads() {
        const Recipe recipe = recipeFor(R"({"head": "concat", "batch_size": 10, "epochs": 3, "lr": 2e-3})");
        QCOMPARE(recipe.totalEpochs(), 4);
        QVERIFY(recipe.phases.at(0).frozen && !recipe.phases.at(1).frozen);
        QCOMPARE(recipe.phases[0].steps, 10);
        QCOMPARE(recipe.phases[0].rates.high, 2e-3);
        QCOMPARE(recipe.phases[1].rates, parseRate("1e-4:1e-3"));
        QCOMPARE(recipeFor(R"({"lr": "1e-6:1e-4"})").phases.back().rates, parseRate("1e-6:1e-4"));
    }

    void randomWeightsAreNeverFineTuned() {
        const Recipe recipe = recipeFor(R"({"weights": "none"})");
        QCOMPARE(recipe.phases.size(), 1);
        QVERIFY(!recipe.phases[0].frozen);
    }

    void takesShortForms() {
        const Settings settings = parsed(R"({"lr": 0.001, "augment": "NONE"})");
        QCOMPARE(settings.training.rate, RateRange());
        QCOMPARE(settings.part<AugmentSettings>().augmentation, Augmentation());
        QCOMPARE(parseRate(" 0,001 "), RateRange{});
    }

    void wrongSettingsAreNamed_data() {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* json, const char* expected) {
            QTest::newRow(json) << QByteArray(json) << expected;
        };
        add(R"({"size": 7})", "7");
        add(R"({"size": 1e12})", "\"size\"");
        add(R"({"batch_size": 1})", "batch size");
        add(R"({"epochs": 0})", "epochs");
        add(R"({"epochs": 2.5})", "\"epochs\"");
        add(R"({"epoch": 2})", "\"epoch\"");
        add(R"({"lr": "1e-3:1e-5"})", "1e-3:1e-5");
        add(R"({"lr": "nan"})", "\"nan\"");
        add(R"({"preset": "fastest"})", "balanced");
        add(R"({"cache_mb": -1})", "-1");
        add(R"({"lr": -1})", "\"-1\"");
        add(R"({"pct_start": 25})", "pct-start");
        add(R"({"schedule": "fast"})", "one-cycle");
        add(R"({"model": "vgg"})", "resnet34");
        add(R"({"augment": {"zoom": 9}})", "\"zoom\"");
        add(R"({"augment": {"zom": 0.1}})", "\"zom\"");
    }
    void wrongSettingsAreNamed() {
        QFETCH(const QByteArray, json);
        QFETCH(const QString, expected);
        VERIFY_REFUSED(parsed(json), Invalid, expected);
    }
};

PUPIL_SUITE(SettingsTest);

} // namespace

#include "settings_test.moc"
