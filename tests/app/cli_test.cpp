#include "app/cli/json.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/project/project.h"
#include "tests/support/archives.h"
#include "tests/support/command_line.h"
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
        VERIFY_CONTAINS(outcome.json["unreadable"][0]["reason"].toString(), "JPEG");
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
            folder.putColoured(name, 5, {});
        }
        VERIFY_CONTAINS(run({"scan", folder.path()}).output, R"("classes":{"1":5,"2":5,"10":5})");
        const Folder out;
        const Outcome trained =
            run(QStringList{"train", folder.path(), "--out", out.path(), "--epochs", "1"} + m_quick);
        VERIFY_CONTAINS(trained.output, QRegularExpression(R"("per_class":{"1":{[^}]+},"2":{[^}]+},"10":)"));
        VERIFY_CONTAINS(run({"predict", trained.json["model"].toString(), m_data + "/stray.png"}).output,
                        QRegularExpression(R"("probabilities":{"1":[^,]+,"2":[^,]+,"10":)"));
    }

    void figuresAndTextStayAsTheyAreInJson() {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        QCOMPARE(
            cli::jsonText(QJsonArray{1e6, 4'000'000'000LL, 0.1, infinity, std::nan(""), QJsonValue(), true}),
            "[1000000,4000000000,0.1,null,null,null,true]");
        const QJsonObject nested{{"\"猫\"\n", QJsonArray{"a\\b", QJsonObject(), QJsonArray()}}, {"", ""}};
        QCOMPARE(QJsonDocument::fromJson(cli::jsonText(nested)).object(), nested);
    }

    void aRunSaysWhatWasChosenAndWhatHadNoEffect() {
        const Folder out;
        const Outcome trained = run(
            QStringList{"train", m_data, "--out", out.path(), "--epochs", "1", "--factors", "3"} + m_quick);
        QCOMPARE(trained.errors.split(u'\n').filter("Warning: --").size(), 1);
        VERIFY_CONTAINS(trained.errors, QRegularExpression("Warning: --factors .*image classification"));
        QHash<QString, QJsonValue> choices;
        for (const QJsonValue choice : trained.json["choices"].toArray()) {
            QVERIFY(!choice["reason"].toString().isEmpty());
            choices[choice["setting"].toString()] = choice["value"];
        }
        QCOMPARE(choices["lr"], readJson(out.filePath("config.json"), 1 << 20).value("lr"));
        QVERIFY(!choices.contains("epochs") && !choices.contains("size"));
        QCOMPARE(run({"train", "--resume", out.path()}).json["choices"], trained.json["choices"]);
    }

    void preview() {
        const Folder out;
        const QString image = m_data + "/stray.png";
        const QString file = out.filePath("out.png");
        QCOMPARE(run({"preview", image, "--out", file, "--augment", "none"}).status, 0);
        QCOMPARE(meanDifference(decodeImage(file).pixels, gradient({30, 20})), 0);
        QCOMPARE(run({"preview", image, "--out", file, "--augment", "none", "--size", "16"}).status, 0);
        QCOMPARE_LT(meanDifference(decodeImage(file).pixels, gradient({16, 16})), 4);
        VERIFY_COMMAND_REFUSED(run({"preview", image, "--out", image, "--size", "16"}), WouldOverwrite,
                               image);
        QCOMPARE(decodeImage(image).fullSize, QSize(30, 20));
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
        VERIFY_COMMAND_REFUSED(run({"train", "--resume", first, "--epochs", "9"}), Invalid, "--resume",
                               "--epochs");
        VERIFY_COMMAND_REFUSED(run({"train", "--out", first}), Invalid, "DATA");

        const Outcome exported = run({"export", model, "--onnx", out.filePath("m.onnx")});
        QCOMPARE(exported.json["path"], out.filePath("m.onnx"));
        QCOMPARE_LE(exported.json["max_difference"].toDouble(1), 1e-4);
        VERIFY_COMMAND_REFUSED(run({"export", model}), Invalid, "--onnx");
        QCOMPARE(run({"report", first, "--out", out.filePath("r.html")}).status, 0);
        QVERIFY(readFile(out.filePath("r.html"), 1 << 30).contains("<h1>mine</h1>"));
        const QString image = m_data + "/x/red_1.png";
        QCOMPARE(run({"explain", model, image, "--out", out.filePath("heat.png"), "--class", "blue"})
                     .json["class"],
                 "blue");
        QCOMPARE(decodeImage(out.filePath("heat.png")).fullSize, decodeImage(image).fullSize);
        VERIFY_COMMAND_REFUSED(run({"explain", model, image, "--out", image}), WouldOverwrite, image);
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
        VERIFY_COMMAND_REFUSED(run(command), WouldOverwrite, out.filePath("run"));

        const QString model = trained.json["model"].toString();
        const QJsonValue answers =
            run({"predict", model, m_data + "/x/red_1.png", m_data + "/y"}).json["predictions"];
        QCOMPARE(answers.toArray().size(), 16);
        QCOMPARE(answers[0]["label"], "x");
        QCOMPARE(answers[1]["path"], m_data + "/y/blue_1.png");
        QCOMPARE(answers[1]["probabilities"]["x"].toDouble() + answers[1]["probabilities"]["y"].toDouble(),
                 1.0);
        VERIFY_COMMAND_REFUSED(run({"predict", model, m_data + "/x/broken.jpg"}), Unsupported, "broken.jpg");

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
        VERIFY_CONTAINS(quick.errors, "Linear probe");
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
        VERIFY_CONTAINS(run({"scan", photos.path()}).errors, QFileInfo(project).fileName());
        QCOMPARE(run({"scan", project, "--label-none"}).classes(), QStringList{"=odd"});

        const Outcome trained =
            run(QStringList{"train", project, "--out", out.filePath("run"), "--epochs", "1"} + m_quick);
        Job job;
        const Project held(project, Project::Access::Edit, job);
        QCOMPARE(held.data().runs.value(0), trained.json["model"].toString());
        QCOMPARE(held.dataset().count(Split::Valid), 5);
        VERIFY_COMMAND_REFUSED(run({"project", project, "--seed", "1"}), InUse, project);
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
        using enum Error::Kind;
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<Error::Kind>("kind");
        QTest::addColumn<QStringList>("facts");
        const auto row = [](const char* name, const QStringList& flags, Error::Kind kind,
                            const QStringList& facts) { QTest::newRow(name) << flags << kind << facts; };
        row("bad regex", {"--label-regex", "(a"}, Invalid, {"(a"});
        row("one class", {"--label-regex", "(red)"}, TooLittleData, {"\"red\""});
        row("two rules", {"--label-regex", "(a)", "--label-folder"}, Invalid,
            {"--label-regex", "--label-folder"});
        row("size", {"--size", "4"}, Invalid, {"size", " 4."});
        row("not a number", {"--epochs", "many"}, Invalid, {"--epochs", "many"});
        row("absent device", {"--device", "cuda:99"}, Missing, {"cuda:99"});
        row("absent weights", {"--weights", "absent.safetensors"}, Missing, {"absent.safetensors"});
        row("unknown flag", {"--fast"}, Invalid, {"--fast"});
        row("a flag for tables", {"--target", "y"}, Mismatch, {"--target"});
        row("a task for tables", {"--task", "table"}, Mismatch, {m_data, "CSV"});
    }
    void wrongInputGivesStatusTwoAndNamesTheCause() {
        QFETCH(const QStringList, flags);
        QFETCH(const Error::Kind, kind);
        QFETCH(const QStringList, facts);
        const Folder out;
        const Outcome outcome = run(QStringList{"train", m_data, "--out", out.path()} + flags);
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.unlessRefused(kind, facts), QString());
        VERIFY_CONTAINS(outcome.errors, outcome.json["error"].toString());
    }

    void anEmptyFolderIsNamed() {
        const Folder empty;
        const Outcome outcome = run({"train", empty.path(), "--out", empty.filePath("run")});
        VERIFY_COMMAND_REFUSED(outcome, TooLittleData, empty.path());
        QCOMPARE(outcome.json["file"], empty.path());
    }

    void aRunThatIsRefusedOverwritesNothing() {
        const Folder out;
        const QString own = out.put("config.json", "mine");
        VERIFY_COMMAND_REFUSED(
            run({"train", m_data, "--out", out.path(), "--overwrite", "--label-regex", "(red)"}),
            TooLittleData, "red");
        QCOMPARE(readFile(own, 100), "mine");
    }

    void itRunsSeveralTimesInOneProcess() {
        const Outcome refused = runInProcess({"scan", m_data, "--fast"});
        VERIFY_COMMAND_REFUSED(refused, Invalid, "--fast");
        QVERIFY(refused.json["file"].isUndefined());
        QCOMPARE(runInProcess({"scan", m_data, "--label-name-regex", "^(.)"}).classes(),
                 QStringList({"b", "r", "s"}));
        const Outcome here = runInProcess({"scan", m_data});
        const Outcome child = run({"scan", m_data});
        QCOMPARE(here.output, child.output);
        QCOMPARE(here.errors, child.errors);
        VERIFY_CONTAINS(runInProcess({"train", "--help"}).output, "--label-smoothing");
    }
};

PUPIL_SUITE(CliTest);

} // namespace

#include "cli_test.moc"
