#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/project/project.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

using namespace pupil;
using namespace pupil::test;

namespace {

class CliTest : public QObject {
    Q_OBJECT
    Folder m_folder;
    const QString m_data = m_folder.filePath("données 猫");
    const QStringList m_quick{"--weights", "none",     "--size", "32",          "--batch-size",
                              "8",         "--device", "cpu",    "--precision", "fp32"};

private Q_SLOTS:
    void initTestCase() {
        m_folder.putColoured("données 猫/x/red_", 15, {180, 0, 0});
        m_folder.putColoured("données 猫/y/blue_", 15, {0, 0, 180});
        m_folder.put("données 猫/stray.png", gradient({30, 20}));
        m_folder.put("données 猫/x/broken.jpg", "text");
    }

    void scan() {
        const Outcome outcome =
            run({"scan", m_data, "--label-regex", R"(\\([^\\]+)_\d+.png$)", "--valid-pct", "0.4"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.json["classes"], QJsonObject({{"blue", 15}, {"red", 15}}));
        QCOMPARE(outcome.json["items"][0]["path"], "x/red_1.png");
        QCOMPARE(outcome.json["items"][0]["labels"], QJsonArray{"red"});
        const QJsonArray items = outcome.json["items"].toArray();
        QCOMPARE(std::count_if(items.begin(), items.end(),
                               [](const QJsonValue& item) { return item["split"] == "valid"; }),
                 12);
        QCOMPARE(outcome.json["unlabelled"], QJsonArray{"stray.png"});
        QCOMPARE(outcome.json["unreadable"][0]["path"], "x/broken.jpg");
        VERIFY_CONTAINS(outcome.json["unreadable"][0]["reason"].toString(), "not a JPEG");
    }

    void labelFlags() {
        const QStringList folders{"x", "y"};
        QCOMPARE(run({"scan", m_data}).classes(), folders);
        QCOMPARE(run({"scan", m_data, "--label-folder"}).classes(), folders);
        QCOMPARE(run({"scan", m_folder.path(), "--label-folder"}).classes(),
                 QStringList({"données 猫", "x", "y"}));
        QCOMPARE(run({"scan", m_folder.path(), "--label-folder", "2"}).classes(), folders);
        QCOMPARE(run({"scan", m_data, "--label-name-regex", "^(.)"}).classes(), QStringList({"b", "r", "s"}));
    }

    void classesKeepTheirOrderInJson() {
        const Folder folder;
        for (const char* name : {"10/", "2/", "1/"}) {
            folder.putColoured(name, 1, {});
        }
        VERIFY_CONTAINS(run({"scan", folder.path()}).output, R"("classes":{"1":1,"2":1,"10":1})");
    }

    void preview() {
        const Folder out;
        const QString picture = m_data + "/stray.png";
        const QString file = out.filePath("out.png");
        QCOMPARE(run({"preview", picture, "--out", file, "--augment", "none"}).status, 0);
        QCOMPARE(meanDifference(decodePicture(file).pixels, gradient({30, 20})), 0);
        QCOMPARE(run({"preview", picture, "--out", file, "--augment", "none", "--size", "16"}).status, 0);
        QCOMPARE_LT(meanDifference(decodePicture(file).pixels, gradient({16, 16})), 4);
        QCOMPARE(run({"preview", picture, "--out", picture, "--size", "16"}).status, 2);
        QCOMPARE(decodePicture(picture).fullSize, QSize(30, 20));
    }

    void lrFind() {
        const Outcome outcome = run(QStringList{"lr-find", m_data, "--steps", "20"} + m_quick);
        QCOMPARE(outcome.status, 0);
        QCOMPARE_GE(outcome.json["lrs"].toArray().size(), 10);
        QCOMPARE(outcome.json["losses"].toArray().size(), outcome.json["lrs"].toArray().size());
        for (const char* kind : {"minimum", "steep", "valley"}) {
            QCOMPARE_GE(outcome.json["suggestions"][kind].toDouble(), 1e-7);
        }
    }

    void runsAreContinuedListedReportedAndExported() {
        const Folder out;
        const QString first = out.filePath("first");
        const QString model = first + "/model.safetensors";
        const QStringList labels{"--label-name-regex", "^(red|blue)"};
        QCOMPARE(run(QStringList{"train", m_data, "--out", first, "--epochs", "5", "--seed", "4"} + labels +
                     m_quick)
                     .status,
                 0);
        const Outcome more =
            run({"train", m_data, "--continue", first, "--out", out.filePath("more"), "--epochs", "1"});
        QCOMPARE(more.json["classes"], QJsonArray({"blue", "red"}));
        QCOMPARE(run({"runs", first, "--rename", "mine"}).json["runs"][0]["name"], "mine");
        const Outcome list = run({"runs", out.path()});
        QCOMPARE(list.json["runs"][1]["fingerprint"], more.json["fingerprint"]);
        QCOMPARE(list.json["differences"]["epochs"], QJsonArray({"1", "5"}));
        VERIFY_CONTAINS(run({"train", "--resume", first, "--epochs", "9"}).errors,
                        "--resume cannot be given with --epochs");
        QCOMPARE(run({"train", "--out", first}).status, 2);

        const Outcome exported = run({"export", model, "--onnx", out.filePath("m.onnx")});
        QCOMPARE(exported.json["path"], out.filePath("m.onnx"));
        QCOMPARE_LE(exported.json["max_difference"].toDouble(1), 1e-4);
        QCOMPARE(run({"export", model}).status, 2);
        QCOMPARE(run({"report", first, "--out", out.filePath("r.html")}).status, 0);
        QVERIFY(readFile(out.filePath("r.html"), 1 << 30).contains("<h1>mine</h1>"));
        const QString picture = m_data + "/x/red_1.png";
        QCOMPARE(run({"explain", model, picture, "--out", out.filePath("heat.png"), "--class", "blue"})
                     .json["class"],
                 "blue");
        QCOMPARE(decodePicture(out.filePath("heat.png")).fullSize, decodePicture(picture).fullSize);
        QCOMPARE(run({"explain", model, picture, "--out", picture}).status, 2);
        const Outcome sorted = run({"predict", model, m_data + "/y", "--tta", "--csv", out.filePath("p.csv"),
                                    "--folders", out.filePath("sorted")});
        QCOMPARE(sorted.json["rows"], 15);
        QCOMPARE(QDir(out.filePath("sorted/blue")).entryList(QDir::Files).size(), 15);
        QCOMPARE(run({"runs", first, "--delete"}).status, 0);
        QVERIFY(!QFile::exists(first));
    }

    void trainThenPredictAndEvaluate() {
        const Folder out;
        const QStringList command =
            QStringList{"train", m_data, "--out", out.filePath("run"), "--epochs", "5", "--seed", "3"} +
            m_quick;
        const Outcome trained = run(command);
        QCOMPARE(trained.status, 0);
        QCOMPARE(trained.json["metrics"]["accuracy"], 1);
        QCOMPARE(trained.json["device"], "cpu");
        QCOMPARE(trained.json["precision"], "fp32");
        QVERIFY(trained.json["data_wait"].toDouble() > 0 && trained.json["data_wait"].toDouble() < 1);
        QVERIFY(trained.json["seconds"].toDouble() > 0 && trained.json["images_per_second"].toDouble() > 0);
        VERIFY_CONTAINS(trained.errors, "Epoch 5 of 5");
        VERIFY_CONTAINS(run(command).errors, "already holds a trained model");

        const QString model = trained.json["model"].toString();
        const QJsonValue answers =
            run({"predict", model, m_data + "/x/red_1.png", m_data + "/y"}).json["predictions"];
        QCOMPARE(answers.toArray().size(), 16);
        QCOMPARE(answers[0]["label"], "x");
        QCOMPARE(answers[1]["path"], m_data + "/y/blue_1.png");
        QCOMPARE(answers[1]["probabilities"]["x"].toDouble() + answers[1]["probabilities"]["y"].toDouble(),
                 1.0);
        QCOMPARE(run({"predict", model, m_data + "/x/broken.jpg"}).status, 2);

        const QJsonValue evaluated = run({"evaluate", model, m_data}).json;
        QCOMPARE(evaluated["confusion"], QJsonArray({QJsonArray{3, 0}, QJsonArray{0, 3}}));
        QCOMPARE(evaluated["learnt"]["count"], 24);
        QCOMPARE(run({"evaluate", model, m_data, "--only", "valid"}).json["metrics"],
                 trained.json["metrics"]);

        // A run's settings, saved again by an editor that adds a byte-order mark, repeat the run.
        const QString config =
            out.put("config.json", "\xef\xbb\xbf" + readFile(out.filePath("run/config.json"), 1 << 20));
        const Outcome repeated = run({"train", m_data, "--out", out.filePath("again"), "--config", config});
        QVERIFY(readFile(repeated.json["model"].toString(), 1 << 30) == readFile(model, 1 << 30));
    }

    void aPresetOverrulesWhatAConfigFileHadFixed() {
        const Folder runs;
        const QString weights = run(QStringList{"train", m_data, "--out", runs.filePath("1"), "--epochs", "1",
                                                "--head", "concat"} +
                                    m_quick)
                                    .json["model"]
                                    .toString();
        const Outcome quick =
            run({"train", m_data, "--out", runs.filePath("2"), "--config", runs.filePath("1/config.json"),
                 "--weights", weights, "--preset", "quick", "--progressive", "off"});
        QCOMPARE(quick.status, 0);
        VERIFY_CONTAINS(quick.errors, "Solved head");
        QVERIFY(!quick.errors.contains("Epoch 1"));
        QCOMPARE_GT(quick.json["images_per_second"].toDouble(), 0);
        QVERIFY(quick.json["data_wait"].isNull());
    }

    void aTableOfSeveralLabelsIsScannedTrainedAndEvaluated() {
        const Folder out;
        QByteArray rows = "image;labels\r\ngone.png;red\r\n";
        for (int i = 1; i <= 15; ++i) {
            rows += fill("red_%1;red\r\nC:\\y\\blue_%1.png;%2\r\n", i,
                         i > 3 ? "blue cold" : std::array{"blue", "cold"}.at(i % 2))
                        .toUtf8();
        }
        const QStringList data{m_data, "--label-table", out.put("labels.csv", rows)};
        const QJsonValue scan = run(QStringList{"scan"} + data).json;
        QCOMPARE(scan["classes"], QJsonObject({{"blue", 13}, {"cold", 14}, {"red", 15}}));
        QCOMPARE(scan["items"][29]["labels"], QJsonArray({"blue", "cold"}));
        QCOMPARE(scan["rows_without_file"], QJsonArray{"gone.png"});
        QCOMPARE(scan["files_without_row"], QJsonArray{"stray.png"});

        const QJsonValue trained =
            run(QStringList{"train", "--out", out.filePath("run"), "--epochs", "1", "--threshold", "0"} +
                data + m_quick)
                .json;
        const QString model = trained["model"].toString();
        QCOMPARE(run({"predict", model, m_data + "/stray.png"}).json["predictions"][0]["labels"],
                 QJsonArray({"blue", "cold", "red"}));
        // At a threshold of 0 every answer is yes. Three red images and three cold blue ones are held out.
        const QJsonValue evaluated = run(QStringList{"evaluate", model} + data).json;
        QCOMPARE(evaluated["metrics"]["accuracy"], 9.0 / 18);
        QCOMPARE(evaluated["headline"]["score"], 2.0 / 3);
        QCOMPARE(evaluated["confusion"][0], QJsonArray({QJsonArray{0, 3}, QJsonArray{0, 3}}));
    }

    void aProjectIsMadeAddedToTrainedAndExported() {
        const Folder photos;
        const Folder out;
        photos.putRedAndBlue(5);
        const QString zip = out.put(
            "more.zip", zipOf({{"a.png", encode(scene(1), ".png")}, {"b.png", encode(scene(2), ".png")}}));
        const QString project =
            run({"project", photos.path(), "--valid-pct", "0.4", "--add", zip, "--class", "=odd"})
                .json["project"]
                .toString();
        const QJsonValue scan = run({"scan", project}).json;
        QCOMPARE(scan["classes"], QJsonObject({{"=odd", 2}, {"blue", 5}, {"red", 5}}));
        QCOMPARE(scan["items"][11]["origin"], "hand");
        VERIFY_CONTAINS(run({"scan", photos.path()}).errors, "without its project");
        QCOMPARE(run({"scan", project, "--label-none"}).classes(), QStringList{"=odd"});

        const Outcome trained =
            run(QStringList{"train", project, "--out", out.filePath("run"), "--epochs", "1"} + m_quick);
        Job job;
        const Project held(project, Project::Access::Edit, job);
        QCOMPARE(held.data().runs.value(0).model, trained.json["model"].toString());
        QCOMPARE(held.dataset().count(Split::Valid), 5);
        const Outcome second = run({"project", project, "--seed", "1"});
        QCOMPARE(second.status, 2);
        VERIFY_CONTAINS(second.errors, "open in another Pupil");
        QCOMPARE(run({"export-labels", project, "--csv", out.filePath("l.csv"), "--folders",
                      out.filePath("sorted")})
                     .json,
                 QJsonObject({{"rows", 12}, {"copies", 12}}));
        QVERIFY(QFile::exists(out.filePath("sorted/=odd/b.png")));
    }

    void healthAndSuggestions() {
        const Folder photos;
        photos.putRedAndBlue(25);
        QVERIFY(QFile::rename(photos.filePath("red/25.png"), photos.filePath("blue/wrong.png")));
        QVERIFY(QFile::rename(photos.filePath("red/24.png"), photos.filePath("loose.png")));
        QVERIFY(QFile::copy(photos.filePath("red/1.png"), photos.filePath("red/copy.png")));
        const QStringList data{photos.path(), "--weights", "none", "--size", "32"};
        const QJsonValue health = run(QStringList{"health"} + data).json;
        QCOMPARE(health["wrong_labels"].toArray().size(), 1);
        QCOMPARE(health["wrong_labels"][0]["path"], "blue/wrong.png");
        QCOMPARE(health["wrong_labels"][0]["suggested"], "red");
        QCOMPARE(health["duplicates"].toArray().size(), 1);
        QCOMPARE(health["duplicates"][0], QJsonArray({"red/1.png", "red/copy.png"}));
        QVERIFY(health["outliers"].isArray());
        const QJsonValue suggested = run(QStringList{"suggest"} + data).json;
        QCOMPARE(suggested["suggestions"][0]["labels"], QJsonArray{"red"});
        QCOMPARE(suggested["next"], QJsonArray{"loose.png"});
    }

    void wrongInputGivesStatusTwoAndNamesTheCause_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("expected");
        QTest::newRow("bad regex") << QStringList{"--label-regex", "(a"} << "is not valid";
        QTest::newRow("one class") << QStringList{"--label-regex", "(red)"} << "only one class";
        QTest::newRow("two rules") << QStringList{"--label-regex", "(a)", "--label-folder"} << "excludes";
        QTest::newRow("size") << QStringList{"--size", "4"} << "picture size cannot be 4";
        QTest::newRow("not a number") << QStringList{"--epochs", "many"} << "--epochs";
        QTest::newRow("absent device") << QStringList{"--device", "cuda:99"} << "cuda:99";
        QTest::newRow("absent weights")
            << QStringList{"--weights", "absent.safetensors"} << "absent.safetensors: There is no such file";
        QTest::newRow("unknown flag") << QStringList{"--fast"} << "--fast";
    }
    void wrongInputGivesStatusTwoAndNamesTheCause() {
        QFETCH(const QStringList, flags);
        QFETCH(const QString, expected);
        const Folder out;
        const Outcome outcome = run(QStringList{"train", m_data, "--out", out.path()} + flags);
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, expected);
        VERIFY_CONTAINS(outcome.json["error"].toString(), expected);
    }

    void anEmptyFolderIsNamed() {
        const Folder empty;
        const Outcome outcome = run({"train", empty.path(), "--out", empty.filePath("run")});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, empty.path() + ": There are no pictures");
    }
};

PUPIL_SUITE(CliTest);

} // namespace

#include "cli_test.moc"
