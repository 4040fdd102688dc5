#include "core/base/random.h"
#include "core/platform/system.h"
#include "core/report/command_line.h"
#include "core/task/image_task.h"
#include "core/task/run_files.h"
#include "core/task/table_task.h"
#include "core/tasks/classify/settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// Small, and with nothing that Pupil would fill in.
Settings randomSettings(Random& random) {
    const auto oneOf = [&](const auto& choices) { return choices.at(random.below(choices.size())).value; };
    Settings settings = quickConfig({{"epochs", 1}, {"keep", "last"}, {"cache_mb", 1'000'000}});
    settings.training.schedule = oneOf(scheduleChoices);
    settings.training.rate = {.low = random.between(1e-6, 1e-5), .high = random.between(1e-4, 1e-3)};
    settings.training.weightDecay = random.between(0, 0.1);
    settings.training.seed = 4'000'000'000U + random.below(1000);
    // A run this short has no early steps, and records that it is not progressive.
    settings.setPart(
        ClassifySettings{.head = oneOf(headChoices), .progressive = false, .balance = random.below(2) == 1});
    settings.editPart<ImageSettings>([&](ImageSettings& input) {
        input.resize = oneOf(resizeChoices);
        input.region = {random.between(0, 0.2), 0.125, 0.75, random.between(0.7, 0.8)};
    });
    Augmentation strengths;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        strengths.*knob.strength = random.below(2) * random.between(0, knob.maximum);
    }
    settings.setPart(AugmentSettings{.augmentation = strengths});
    return settings;
}

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void defaultsAreNotNamed() {
        const DataPointer data = imageData({});
        QCOMPARE(trainingArguments("photos", *data, {}, "run"),
                 QStringList({"train", "photos", "--out", "run"}));
        const Settings settings =
            withJson(Settings(), {{"augment", "rotation=5,zoom=0.25"}, {"epochs", 3}, {"freeze", true}});
        QCOMPARE(trainingArguments("photos", *data, settings, "-run").join(u' '),
                 "train photos --augment rotation=5,zoom=0.25 --epochs 3 --freeze --out=-run");
    }

    void theRunGetsTheSameSettings() {
        const Folder images;
        images.putRedAndBlue(6);
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            Random random{seed};
            const Settings settings = randomSettings(random);
            const Folder out;
            const Outcome outcome =
                run(trainingArguments(images.path(), *imageData(images.dataset()), settings, out.path()));
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            const QJsonObject wanted = toJson(settings);
            const QJsonObject used = toJson(readSettings(out.path() + run_files::config));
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
        const QStringList arguments =
            trainingArguments(table->sheet->path, *tableData(table),
                              {.task = "table", .training = {.epochs = 1, .seed = 7}}, files.filePath("run"));
        QCOMPARE(arguments.count("--column"), 1);
        QCOMPARE(run(arguments).json["fingerprint"].toString(), table->fingerprint);
    }

    void strengthsMustBeKnownNumbers() {
        VERIFY_REFUSED(withJson(Settings(), {{"augment", "zoom=much"}}), Invalid, "augment", "rotation=10");
        VERIFY_REFUSED(withJson(Settings(), {{"augment", "zoom=0,5"}}), Invalid, "augment", "rotation=10");
        VERIFY_REFUSED(withJson(Settings(), {{"augment", "spin=1"}}), Invalid, "\"spin\"");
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
        if (QStandardPaths::findExecutable("printf").isEmpty()) {
            QSKIP("There is no printf to show what the shell has read.");
        }
        const Folder empty;
        QProcess shell;
        shell.setWorkingDirectory(empty.path());
        startInShell(shell, shellLine(QStringList{"printf", "%s\\0"} + words));
        QCOMPARE(outcomeOf(shell).output.chopped(1).split(u'\0'), words);
    }
};

PUPIL_SUITE(CommandLineTest);

} // namespace

#include "command_line_test.moc"
