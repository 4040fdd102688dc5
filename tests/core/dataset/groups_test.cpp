#include "core/base/random.h"
#include "core/dataset/folds.h"
#include "core/dataset/readiness.h"
#include "core/dataset/relations.h"
#include "core/dataset/splitter.h"
#include "core/labels/label_file.h"
#include "core/project/project.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// Whether the images for which `keyOf` gives the same are on one side.
bool isWhole(const Dataset& dataset, const std::function<quint64(const Item&)>& keyOf) {
    QHash<quint64, Split> sides;
    return std::ranges::all_of(dataset.items, [&](const Item& item) {
        return *sides.tryInsert(keyOf(item), item.split).iterator == item.split;
    });
}

class GroupsTest : public QObject {
    Q_OBJECT

    Job m_job;

private Q_SLOTS:
    void namesThatRelateImages_data() {
        QTest::addColumn<QString>("pattern"); // with the class, the group and the member
        QTest::addColumn<bool>("areGroups");
        for (const char* pattern :
             {"%1/video%2_frame00%3.jpg", "%1/Patient-%2/%3.png", "%1/walk%2/frame_%3.png",
              "%1/img%2_jpg.rf.a%3f0.jpg", "%1/img%2_aug%3.png", "%1/00019_000%2_0000%3.png", "%1/P%2/%3.png",
              "%1/%3_subject%2.png", "%1/plate1_well%2_%3.tif", "%1/A%2_view%3.png",
              "%1/scan%2z_tile_%3.png"}) {
            QTest::newRow(pattern) << pattern << true;
        }
        for (const char* pattern :
             {"%1/%1_%2%3.jpg", "%1/cam%2_000%3.png", "%1/IMG_202401%2_12000%3.jpg", "%1/frame%2%3.png",
              "%1/video1_frame%2%3.png", "%1/%1_frame%2%3.png", "%1/part%2%3.png"}) {
            QTest::newRow(pattern) << pattern << false;
        }
    }

    void namesThatRelateImages() {
        QFETCH(const QString, pattern);
        QFETCH(const bool, areGroups);
        QStringList paths;
        for (int i = 0; i < 50; ++i) {
            paths << fill(pattern, i / 5 % 2 == 0 ? "cat" : "dog", 10 + i / 5, i % 5);
        }
        for (quint32 seed = 0; seed < 5; ++seed) {
            const DatasetRules rules{.labels = LabelRule{.kind = LabelRule::Kind::FolderAtLevel},
                                     .seed = seed};
            const Dataset dataset = datasetOf(paths, rules);
            QCOMPARE(dataset.count(Split::Valid), 10);
            QCOMPARE(groupingText(dataset).contains("50 images in 10 groups"), areGroups);
            QCOMPARE(groupingText(dataset).isEmpty(), !areGroups);
            QVERIFY(!areGroups || isWhole(dataset, [](const Item& item) { return item.id / 5; }));
        }
        QCOMPARE(groupingText(datasetOf(paths, {.autoGroups = false})), "");
    }

    void aBreedAndAClassOfPersonsAreNoGroups() {
        QCOMPARE(
            groupingText(datasetOf(numbered("cat/Abyssinian_%1.jpg", 9) + numbered("cat/Bengal_%1.jpg", 9) +
                                   numbered("dog/beagle_%1.jpg", 9) + numbered("dog/pug_%1.jpg", 9))),
            "");
        QCOMPARE(groupingText(datasetOf(numbered("person1/%1.jpg", 9) + numbered("person2/%1.jpg", 9))), "");
    }

    void theFramesOfUnnamedClipsStayTogetherInSplitsAndFolds() {
        const Folder folder;
        for (int i = 0; i < 300; ++i) {
            folder.put(fill("%1/%2.png", i / 30 % 2, i),
                       scene(i / 30, {48, 48}) + noise({48, 48}, i + 1) / 40);
        }
        const Dataset dataset = folder.dataset();
        const auto clip = [](const Item& item) { return QFileInfo(item.path).baseName().toInt() / 30; };
        QCOMPARE(dataset.count(Split::Valid), 60);
        QVERIFY(isWhole(dataset, clip));
        QVERIFY(isWhole(holdingOut(dataset, foldsOf(dataset, 5, m_job), 3), clip));
        VERIFY_CONTAINS(groupingText(dataset), "300 look-alikes in 10 groups");
        QVERIFY(!isWhole(folder.dataset({.autoGroups = false}), clip));
    }

    void mirroredAndTurnedCopiesStayTogether() {
        const Folder folder;
        for (int i = 0; i < 60; ++i) {
            cv::Mat pixels = scene(i / 3, {64, 64});
            if (i % 3 > 0) {
                i % 3 == 1 ? cv::flip(pixels, pixels, 1)
                           : cv::rotate(pixels, pixels, cv::ROTATE_90_CLOCKWISE);
            }
            folder.put(fill("%1/%2.png", i / 3 % 2, i), pixels);
        }
        VERIFY_CONTAINS(groupingText(folder.dataset()), "60 look-alikes in 20 groups");
    }

    void aFixedCamerasPartsAreSplitAndAreNoDuplicates() {
        const Folder folder;
        for (int i = 0; i < 60; ++i) {
            folder.put(fill("%1/%2.png", i < 50 ? "good" : "bad", i),
                       scene(1) + noise({160, 120}, i + 1) / 32);
        }
        const Dataset dataset = folder.dataset();
        QCOMPARE(dataset.count(Split::Valid), 12);
        QCOMPARE(dataset.pathsWhere([](const Item& item) { return item.copyGroup != 0; }), QStringList());
        QCOMPARE(dataset.splitWarnings, QStringList());
    }

    void validationCopiesOfTrainingImagesDoNotCount() {
        const Folder folder;
        for (int i = 0; i < 40; ++i) {
            folder.put(fill("%1/%2/%3.png", i < 20 ? "train" : "valid", i % 2, i), scene(i % 20));
        }
        const auto content = [](const Item& item) { return item.hash; };
        Dataset dataset = folder.dataset();
        QVERIFY(isWhole(dataset, content));
        QCOMPARE(dataset.count(Split::Valid), 8);
        VERIFY_CONTAINS(dataset.splitWarnings.join(u' '),
                        "That leaves a class with none, so 20.0% of each class is held out");

        folder.put("valid/0/new.png", scene(50));
        folder.put("valid/1/new.png", scene(51));
        dataset = folder.dataset();
        QCOMPARE(splitsOf(dataset).keys(Split::Valid), QStringList({"valid/0/new.png", "valid/1/new.png"}));
    }

    void splitFoldersThatEachCountFromTheStartShareNoGroups() {
        QStringList paths;
        for (const char* folder : {"train/cat", "train/dog", "valid/cat", "valid/dog"}) {
            paths << numbered(folder + QString("/video1_frame%1.png"), 3)
                  << numbered(folder + QString("/video2_frame%1.png"), 3);
        }
        QCOMPARE(datasetOf(paths).count(Split::Valid), 12);
        QCOMPARE(datasetOf(paths).splitWarnings, QStringList());
    }

    void aLabelFilesIdColumnGivesGroups_data() {
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("named");
        QTest::addColumn<bool>("areGroups");
        QTest::newRow("lesion") << "lesion_id" << "" << true;
        QTest::newRow("patient") << "Patient ID" << "" << true;
        QTest::newRow("any id with many values") << "tree_id" << "" << true;
        QTest::newRow("named") << "field" << "Field" << true;
        QTest::newRow("no id") << "field" << "" << false;
        QTest::newRow("who labelled") << "annotator_id" << "" << false;
    }

    void aLabelFilesIdColumnGivesGroups() {
        QFETCH(const QString, column);
        QFETCH(const QString, named);
        const Folder folder;
        QString rows = column + ",image,label\n";
        for (int i = 0; i < 30; ++i) {
            folder.put(fill("p%1.png", i), scene(i, {32, 32}));
            rows += fill("L%1,p%2,%3\n", i % 10, i, i % 2 == 0 ? "cat" : "dog");
        }
        {
            Project project(folder.path(), Project::Access::Edit, m_job);
            project.adopt(scanFolder(folder.path(), m_job), m_job);
            project.apply(
                edits::importLabels(readLabelFiles({folder.put("labels.csv", rows.toUtf8())},
                                                   project.dataset(), {.groupColumn = named}, m_job)),
                m_job);
        }
        const Project reopened(folder.path(), Project::Access::Edit, m_job);
        QTEST(isWhole(reopened.dataset(), [](const Item& item) { return item.id % 10; }), "areGroups");
        QCOMPARE(reopened.dataset().count(Split::Valid), 6);
    }

    void acceptedSuggestionsAreNotHeldOutUntilSomeoneConfirmsThem() {
        const Folder folder;
        QHash<int, QStringList> suggestions;
        for (int i = 0; i < 60; ++i) {
            folder.put(fill("%1.png", i), scene(i, {32, 32}));
            suggestions[i] = {i % 2 == 0 ? "a" : "b"};
        }
        Project project(folder.path(), Project::Access::Edit, m_job);
        project.adopt(scanFolder(folder.path(), m_job), m_job);
        project.apply(edits::acceptSuggestions(suggestions), m_job);
        VERIFY_REFUSED(throw checkReadiness(project.dataset()).obstacle.value_or(Error({}, {})),
                       TooLittleData, "suggestions");
        const auto confirm = [&](int end) {
            for (int i = 0; i < end; ++i) {
                project.apply(edits::label({i}, suggestions[i].first()), m_job);
            }
        };
        confirm(10);
        QCOMPARE(project.dataset().count(Split::Valid), 2);
        QVERIFY(std::ranges::all_of(project.dataset().items, [](const Item& item) {
            return item.split == Split::Train || item.origin == Origin::Hand;
        }));
        QCOMPARE(foldsOf(project.dataset(), 2, m_job).count(-1), 50);
        confirm(30);
        QCOMPARE(project.dataset().count(Split::Valid), 6);
    }

    void anExcludedImageWithTwoLabelsDoesNotMakeTheDataMultiLabel() {
        const Scan scan = scanOf({"a/1.png", "b/2.png", "b/3.png"});
        Curation curation{.decisions = {{2, {.origin = Origin::Hand, .labels = {"a", "b"}}}}};
        QVERIFY(makeDataset(scan, {}, m_job, curation).multiLabel);
        curation.decisions[2].presence = Presence::Excluded;
        QVERIFY(!makeDataset(scan, {}, m_job, curation).multiLabel);
    }

    void noMoveNorEarlierSplitPutsAGroupInBothTrainingAndValidation() {
        for (quint32 seed = 0; seed < 200; ++seed) {
            Random random{seed};
            QStringList paths;
            Curation curation;
            for (int i = 0, count = 10 + random.below(70); i < count; ++i) {
                paths << fill("%1/patient%2_%3.png", random.below(3), random.below(15), i);
                if (random.chance(0.1)) {
                    curation.decisions[i].split = static_cast<Split>(random.below(3));
                }
                if (random.chance(0.1)) {
                    curation.decisions[i] = {.origin = Origin::Suggestion, .labels = {"0"}};
                }
                if (random.chance(0.5)) {
                    curation.randomSplit[i] = static_cast<Split>(random.below(2));
                }
            }
            Dataset dataset = makeDataset(scanOf(paths), {.seed = seed}, m_job, curation);
            holdBackForTuning(dataset, 0.1, m_job);
            QHash<QString, std::pair<Split, bool>> sides;
            for (const Item& item : std::as_const(dataset.items)) {
                const std::pair side(item.split, item.tunes);
                QVERIFY2(item.split == Split::Test ||
                             *sides.tryInsert(item.path.mid(2).section(u'_', 0, 0), side).iterator == side,
                         qPrintable(fill("seed %1, %2", seed, item.path)));
                QVERIFY(!item.tunes || item.split == Split::Train);
            }
        }
    }
};

PUPIL_SUITE(GroupsTest);

} // namespace

#include "groups_test.moc"
