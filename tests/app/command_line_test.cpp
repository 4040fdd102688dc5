#include "core/base/random.h"
#include "core/export/command_line.h"
#include "core/platform/system.h"
#include "core/records/run_files.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// Small, and with nothing that Pupil would fill in.
TrainingConfig randomConfig(Random& random) {
    TrainingConfig config = quickConfig();
    config.head = headChoices.at(random.below(headChoices.size())).value;
    config.resize = resizeChoices.at(random.below(resizeChoices.size())).value;
    config.schedule = scheduleChoices.at(random.below(scheduleChoices.size())).value;
    config.region = {random.between(0, 0.2), 0.125, 0.75, random.between(0.7, 0.8)};
    config.epochs = 1;
    config.rate = {.low = random.between(1e-6, 1e-5), .high = random.between(1e-4, 1e-3)};
    config.weightDecay = random.between(0, 0.1);
    config.balance = random.below(2) == 1;
    config.progressive = random.below(2) == 1;
    config.keep = Keep::Last;
    config.seed = 4'000'000'000U + random.below(1000);
    config.cacheMegabytes = 1'000'000;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        config.augmentation.*knob.strength = random.below(2) * random.between(0, knob.maximum);
    }
    return config;
}

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void defaultsAreNotNamed() {
        QCOMPARE(trainingArguments("photos", {}, "run"), QStringList({"train", "photos", "--out", "run"}));
        const TrainingConfig config{
            .augmentation = {.rotation = 5, .zoom = 0.25}, .epochs = 3, .freeze = true};
        QCOMPARE(trainingArguments("photos", config, "-run").join(u' '),
                 "train photos --augment rotation=5,zoom=0.25 --epochs 3 --freeze --out=-run");
    }

    void theRunGetsTheSameSettings() {
        const Folder pictures;
        pictures.putRedAndBlue(6);
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            Random random{seed};
            TrainingConfig config = randomConfig(random);
            config.progressive = false; // a run this short has no early steps, and records that
            const Folder out;
            const Outcome outcome = run(trainingArguments(pictures.path(), config, out.path()));
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            const QJsonObject wanted = toJson(config);
            const QJsonObject used = toJson(readConfig(out.path() + run_files::config));
            for (const QString& key : wanted.keys()) {
                QVERIFY2(used[key] == wanted[key] || wanted[key].isNull() || wanted[key] == "auto",
                         qPrintable(key));
            }
        }
    }

    void aTableGetsTheSameColumnsAndSplit() {
        const Folder files;
        Job job;
        const TablePointer table = makeTableData(
            readSheet(files.put("doses.csv", doseTable(200)), job),
            {.target = "verdict", .kinds = {{"price", ColumnKind::Ignore}}, .validShare = 0.35, .seed = 7},
            job);
        const QStringList arguments = trainingArguments(
            *table, {.task = TaskKind::Table, .epochs = 1, .seed = 7}, files.filePath("run"));
        QCOMPARE(arguments.count("--column"), 1);
        QCOMPARE(run(arguments).json["fingerprint"].toString(), table->fingerprint);
    }

    void strengthsMustBeKnownNumbers() {
        VERIFY_CONTAINS(errorOf([] { std::ignore = withJson({}, {{"augment", "zoom=much"}}); }),
                        "rotation=10");
        VERIFY_CONTAINS(errorOf([] { std::ignore = withJson({}, {{"augment", "zoom=0,5"}}); }),
                        "rotation=10");
        VERIFY_CONTAINS(errorOf([] { std::ignore = withJson({}, {{"augment", "spin=1"}}); }),
                        "no setting \"spin\"");
    }

    void theShellHandsOnEveryWordAsItIs() {
        if (QSysInfo::kernelType() == u"winnt") {
            QSKIP("It needs sh.");
        }
        const QString letters = "ab1 '\"\\$`!*?~#&;|<>(){}[]=%-\n\tß图";
        Random random{1};
        QStringList words{QString()};
        for (int i = 0; i < 300; ++i) {
            QString& word = words.emplace_back();
            for (int length = 1 + random.below(5); length > 0; --length) {
                word += letters[random.below(static_cast<int>(letters.size()))];
            }
        }
        const Folder empty;
        QProcess shell;
        shell.setWorkingDirectory(empty.path());
        shell.start("sh", {"-c", shellLine(QStringList{"printf", "%s\\0"} + words)});
        QCOMPARE(outcomeOf(shell).output.chopped(1).split(u'\0'), words);
    }
};

PUPIL_SUITE(CommandLineTest);

} // namespace

#include "command_line_test.moc"
