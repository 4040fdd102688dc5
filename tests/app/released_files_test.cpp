#include "core/base/files.h"
#include "core/dataset/relations.h"
#include "core/project/project.h"
#include "core/runs/train.h"
#include "core/tabular/table_project.h"
#include "core/task/table_task.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

/// A copy of tests/released.
class Released : public Folder {
public:
    Released() {
        std::filesystem::copy(PUPIL_RELEASED_FILES, QDir(path()).filesystemPath(),
                              std::filesystem::copy_options::recursive);
        constexpr qint64 modelBytes = 46'914'328;
        put("images/run/model.safetensors",
            readFile(filePath("images/run/model.safetensors.head"), 1 << 20).leftJustified(modelBytes, 0));
    }
};

class ReleasedFilesTest : public QObject {
    Q_OBJECT

    Job m_job;

private Q_SLOTS:
    void aProjectOpensWithItsLabelsAndKeepsItsClipsWhole() {
        const Released files;
        QMap<QString, Split> splits;
        {
            Project project(files.filePath("images/images.pupil"), Project::Access::Edit, m_job);
            QCOMPARE(project.data().rules.seed, 3);
            QCOMPARE(project.data().runs.size(), 1);
            QCOMPARE(project.dataset().total(), 24);
            VERIFY_CONTAINS(groupingText(project.dataset()), "24 images in 6 groups");
            QCOMPARE(project.dataset().count(Split::Valid) % 4, 0);
            project.apply(edits::label({0}, "b"), m_job);
            splits = splitsOf(project.dataset());
        }
        const Project again(files.filePath("images/images.pupil"), Project::Access::Look, m_job);
        QCOMPARE(describe(again.dataset()).first(), "a/video0_frame0.png:b");
        QCOMPARE(splitsOf(again.dataset()), splits);
    }

    void aProjectKeepsTheLabelsAndSplitsThatItsFolderWouldNoLongerGive() {
        const Released files;
        const QStringList labels{
            "test_set/dog/0.png:dog",   "test_set/dog/1.png:dog",   "train/.old/0.png:.old",
            "train/.old/1.png:.old",    "train/cat/0.png:cat",      "train/cat/1.png:cat",
            "train/dog/0.png:dog",      "train/dog/0_mask.png:dog", "train/dog/1.png:dog",
            "train/dog/1_mask.png:dog", "valid/Cat/0.png:Cat",      "valid/Cat/1.png:Cat"};
        for (int opening = 0; opening < 2; ++opening) { // the first one saves it in today's format
            Project project(files.filePath("36510a2/layouts/layouts.pupil"), Project::Access::Edit, m_job);
            project.adopt(scanFolder(project.data().scan.root, m_job, {}, project.data().scan), m_job);
            QCOMPARE(describe(project.dataset()), labels);
            QCOMPARE(splitsOf(project.dataset()).keys(Split::Train).size(), 10);
        }
        QCOMPARE(run({"scan", files.filePath("36510a2/layouts")}).json["masks"].toArray().size(), 2);
    }

    void anImageModelOpensAndIsExportedWithoutItsFileNames() {
        const Released files;
        const QString model = files.filePath("images/run/model.safetensors");
        QVERIFY(readFile(model, 1 << 30).contains("video0"));
        QCOMPARE(run({"predict", model, files.filePath("images/a")}).json["predictions"].toArray().size(),
                 12);
        QCOMPARE(run({"runs", files.filePath("images/run")}).json["runs"][0]["outcome"]["accuracy"], 0.5);
        QCOMPARE(run({"train", "--resume", files.filePath("images/run")}).json["headline"]["count"], 4);
        QCOMPARE(run({"report", files.filePath("images/run"), "--out", files.filePath("report.html")}).status,
                 0);

        const QString copy = files.filePath("copy.safetensors");
        QCOMPARE(run({"export", model, "--pupil", copy}).status, 0);
        QVERIFY(!readFile(copy, 1 << 30).contains("video0"));
        QCOMPARE_LE(Classifier::open(copy).card().familiarity.vectors().rows, 24 / 5);
        // Its run had validated on frames of the clips that it trained on.
        VERIFY_COMMAND_REFUSED(run({"evaluate", copy, files.filePath("images")}), TooLittleData,
                               "--only train");
        QCOMPARE(
            run({"evaluate", copy, files.filePath("images"), "--only", "train"}).json["headline"]["count"],
            24);
    }

    void aTableRunKeepsItsSplit() {
        const Released files;
        const QJsonValue outcome = readJson(files.filePath("visits-run/run.json"), 1 << 20).value("outcome");
        for (const QStringList& command :
             {QStringList{"train", "--resume", files.filePath("visits-run")},
              QStringList{"evaluate", files.filePath("visits-run/model.safetensors"),
                          files.filePath("visits.csv")}}) {
            QCOMPARE_LT(std::abs(run(command).json["metrics"]["valid_loss"].toDouble() -
                                 outcome["valid_loss"].toDouble()),
                        1e-5);
        }
    }

    void aTableProjectOpensWithItsChoices() {
        const Released files;
        const SheetPointer sheet = readSheet(files.filePath("visits.csv"), m_job);
        const TableProject project = readTableProject(*sheet);
        QCOMPARE(project.choices.validShare, 0.21);
        QCOMPARE(makeTableData(sheet, project.choices, m_job)->choices.group, "patient_id");
    }

    void aModelOfRatingsStillLeavesOutWhatWasRated() {
        const Released files;
        const QString model = files.filePath("ratings-run/model.safetensors");
        const QString copy = files.filePath("copy.safetensors");
        openModel(model)->save(copy);
        QVERIFY(readFile(model, 1 << 20).contains("rated") && !readFile(copy, 1 << 20).contains("rated"));
        for (const QString& file : {model, copy}) {
            QCOMPARE(run({"recommend", file, "--user", "u0"}).json["items"].toArray().size(), 2);
        }
    }

    void anInterruptedRunGoesOnWithAllItsTrainingRows() {
        const Released files;
        const Outcome resumed = run({"train", "--resume", files.filePath("interrupted-run")});
        QCOMPARE(resumed.json["epoch"], 150);
        const Outcome whole =
            run({"train", files.filePath("ratings.csv"), "--factors", "2", "--epochs", "150", "--keep",
                 "last", "--threads", "1", "--out", files.filePath("whole")});
        QCOMPARE_LT(
            std::abs(resumed.json["metrics"]["rmse"].toDouble() - whole.json["metrics"]["rmse"].toDouble(-1)),
            1e-3);
    }
};

PUPIL_SUITE(ReleasedFilesTest);

} // namespace

#include "released_files_test.moc"
