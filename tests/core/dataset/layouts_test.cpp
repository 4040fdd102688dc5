#include "core/base/random.h"
#include "core/dataset/layouts/layout.h"
#include "core/project/project.h"
#include "core/tasks/anomaly/anomaly_data.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QJsonArray>

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

/// "class:train+valid/test" for each class, with "-" for the images that have none.
QString tallyOf(const Dataset& dataset) {
    QStringList parts;
    for (const ClassInfo& info : dataset.classes) {
        parts << fill("%1:%2/%3", info.name, info.total() - info.count(Split::Test), info.count(Split::Test));
    }
    if (const qsizetype count = dataset.unlabelled().size(); count > 0) {
        parts << fill("-:%1", count);
    }
    return parts.join(u' ');
}

/// Rectangles of these values on black.
cv::Mat patchesOf(int seed, const std::vector<int>& values) {
    cv::Mat mask(48, 48, CV_8UC3, cv::Scalar::all(0));
    for (int place = seed % 4; const int value : values) {
        mask(cv::Rect(place % 4 * 12, place / 4 * 12, 7 + seed % 5, 8 + seed % 3)) = cv::Scalar::all(value);
        ++place;
    }
    return mask;
}

/// Six files for each pattern. Its first letter says what they show: a photo, a binary mask, a mask of
/// classes, a label image, or one box in a format that the extension tells.
void layOut(const Folder& folder, const QStringList& patterns) {
    for (int seed = 0; const QString& pattern : patterns) {
        for (const QString& path : numbered(pattern.mid(2), 6)) {
            ++seed;
            const QHash<QChar, cv::Mat> images{{u'p', noise({48, 48}, seed)},
                                               {u'b', patchesOf(seed, {255})},
                                               {u'c', patchesOf(seed, {1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6})},
                                               {u'l', patchesOf(seed, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})}};
            const QHash<QString, QByteArray> boxes{
                {"xml", "<annotation><object><bndbox/></object></annotation>"},
                {"txt", "0 0.5 0.5 0.2 0.1\r\n3 0.25 0.5 1 0.1\r\n"},
                {"json", R"({"shapes": [{"shape_type": "polygon"}, {"shape_type": "polygon"}]})"}};
            images.contains(pattern.front()) ? folder.put(path, images[pattern.front()])
                                             : folder.put(path, boxes[path.section(u'.', -1)]);
        }
    }
}

class LayoutsTest : public QObject {
    Q_OBJECT

    Job m_job;

    void rescan(Project& project) {
        project.adopt(scanFolder(project.data().scan.root, m_job, {}, project.data().scan), m_job);
    }

private Q_SLOTS:
    void folders_data() {
        QTest::addColumn<QString>("folders");
        QTest::addColumn<QString>("tally");
        const auto row = [](const char* folders, const char* tally) {
            QTest::newRow(folders) << folders << tally;
        };
        const char* halved = "cat:6/6 dog:6/6";
        row("training_set/cat training_set/dog test_set/cat test_set/dog", halved);
        row("pets/TrainImages/cat pets/TrainImages/dog pets/TestImages/cat pets/TestImages/dog", halved);
        row("cat/train2017 dog/train2017 cat/test2017 dog/test2017", halved);
        row("seg_train/seg_train/cat seg_train/seg_train/dog seg_test/seg_test/cat seg_test/seg_test/dog "
            "seg_pred/seg_pred",
            "cat:6/6 dog:6/6 -:6");
        row("train/cat train/dog Test_Kaggle/cat Test_Kaggle/dog", halved);
        row("cat_train dog_train cat_test dog_test", halved);
        row("cat dog test/cat test/dog", halved);
        row("cat dog to_predict", "cat:6/0 dog:6/0 -:6");
        row("cat dog unlabeled", "cat:6/0 dog:6/0 -:6");
        row("train/train/cat train/train/dog train/test/cat train/test/dog test/cat", "cat:6/12 dog:6/6");
        row("train/train train/car test/train test/car", "car:6/6 train:6/6");
        row("bullet_train test_tube cat", "bullet_train:6/0 cat:6/0 test_tube:6/0");
        row("control test", "control:6/0 test:6/0");
        row("image text", "image:6/0 text:6/0");
        const char* doubled = "cat:12/0 dog:12/0";
        row("cat/batch1 cat/batch2 dog/batch1 dog/batch2", doubled);
        row("batch1/cat batch2/cat batch1/dog batch2/dog", doubled);
        row("cat/2021-03-04 cat/2021-03-05 dog/2021-03-04 dog/2021-04-01", doubled);
        row("cat/P01 cat/P02 dog/P03 dog/P04", doubled);
        row("cat cat/more dog dog/extra", doubled);
        row("10253/0 10253/1 10254/0 10254/1", "0:12/0 1:12/0");
        row("train/cat/images train/dog/images val/images", "cat:6/0 dog:6/0 -:6");
        row("train/cat/day1 train/cat/day2 train/dog/day1 test/cat test/dog", "cat:12/6 dog:6/6");
        row("train/cat train/dog valid/Cat valid/DOG", doubled);
        row("train/0 train/1 valid/0.0 valid/01", "0:12/0 1:12/0");
        row("1.1 1.10", "1.1:6/0 1.10:6/0");
    }
    void folders() {
        QFETCH(const QString, folders);
        QStringList paths;
        for (const QString& folder : folders.split(u' ')) {
            paths += numbered(folder + "/%1.jpg", 6);
        }
        QTEST(tallyOf(datasetOf(paths)), "tally");
    }

    void testImagesAreNeverTrainedOnWhateverTheFoldersAreCalled() {
        const QStringList forms{"%1",    "%1_set", "%1 data",   "my-%1",    "%1Images",
                                "%1/%1", "%12017", "all/%1_v2", "%1/images"};
        const QList<QStringList> words{{"train", "Training", "TRAIN"}, {"test", "Testing", "TEST"}};
        for (quint64 seed = 0; seed < 60; ++seed) {
            Random random{seed};
            const QString& form = forms[random.below(static_cast<int>(forms.size()))];
            QStringList paths;
            for (const QStringList& spellings : words) {
                const QString folder =
                    QString(form).replace("%1", spellings[random.below(form == u"%1Images" ? 2 : 3)]);
                paths += numbered(folder + "/cat/%1.png", 5) + numbered(folder + "/dog/%1.png", 5);
            }
            QVERIFY2(tallyOf(datasetOf(paths)) == u"cat:5/5 dog:5/5",
                     qPrintable(paths.first() + u' ' + paths.last()));
        }
    }

    void aSplitByPercentageLeavesTheTestFolderAlone() {
        QStringList paths;
        for (const char* folder : {"train/cat", "train/dog", "val/cat", "test/cat"}) {
            paths += numbered(folder + QString("/%1.jpg"), 6);
        }
        const Dataset pooled = datasetOf(paths, {.splitByFolders = false, .validShare = 0.5});
        QCOMPARE(tallyOf(pooled), "cat:12/6 dog:6/0");
        QCOMPARE(pooled.count(Split::Valid), 9);
        const LabelRule outer{.kind = LabelRule::Kind::FolderAtLevel, .isLiteral = true};
        QCOMPARE(tallyOf(datasetOf(paths, {.labels = outer, .splitByFolders = false})),
                 "test:6/0 train:12/0 val:6/0");
    }

    void twoLevelsOfWordsAreNamed() {
        QStringList paths;
        for (const char* folder : {"apple/fresh", "apple/rotten", "pear/fresh", "pear/rotten"}) {
            paths += numbered(folder + QString("/%1.jpg"), 6);
        }
        QCOMPARE(tallyOf(datasetOf(paths)), "fresh:12/0 rotten:12/0");
        VERIFY_CONTAINS(checkReadiness(datasetOf(paths)).warnings.join(u' '), "--label-folder 1");
    }

    void annotations_data() {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("expected"); // the layout, the task, the number of masks and the classes
        const auto row = [](const char* files, const char* expected) {
            QTest::newRow(files) << files << expected;
        };
        const char* pets = "class-folders images 12 cat:6/0 dog:6/0";
        row("p:cat/images/%1.png b:cat/masks/%1.png p:dog/images/%1.png b:dog/masks/%1.png", pets);
        row("p:cat/%1.png b:cat/%1_mask.png p:dog/%1.png b:dog/%1_mask.jpg", pets);
        row("p:cat/%1.jpg b:cat/%1.png p:dog/%1.jpg b:dog/%1_L.png", pets);
        row("p:cat/%1.png p:cat/%1_depth.png p:dog/%1.png p:dog/thumbnails/%1.png", pets);
        row("p:cat/%1.png p:dog/%1.png b:GroundTruth/cat/a%1.png b:GroundTruth/dog/a%1.png", pets);
        row("p:images/cat/%1.png p:images/dog/%1.png b:shapes/cat/%1.png b:shapes/dog/%1.png", pets);
        row("p:scans/cat/%1.png p:scans/dog/%1.png b:truth/cat/%1.png b:truth/dog/%1.png", pets);
        row("p:mask/%1.png p:no_mask/%1.png", "class-folders images 0 mask:6/0 no_mask:6/0");
        row("p:mask/%1_mask.png p:plain/%1.png", "class-folders images 0 mask:6/0 plain:6/0");
        row("b:mask/%1.png b:ring/%1.png", "class-folders images 0 mask:6/0 ring:6/0");
        row("p:cat/%1.png b:logo/%1.png", "class-folders images 0 cat:6/0 logo:6/0");
        row("p:depth/%1.png p:width/%1.png", "class-folders images 0 depth:6/0 width:6/0");
        row("p:train/good/%1.png p:test/good/%1.png p:test/crack/%1.png b:ground_truth/crack/%1_mask.png",
            "good-parts anomaly 6 crack:0/6 good:6/6");
        row("p:train/%1.png p:test/OK/%1.png p:test/NG/%1.png", "good-parts anomaly 0 NG:0/6 OK:0/6 -:6");
        row("p:good/%1.png p:bad/%1.png", "class-folders images 0 bad:6/0 good:6/0");
        row("p:images/img_%1.png b:outlines/%1.png", "masks segment 6 -:6");
        row("p:bonn/a%1.png p:ulm/b%1.png c:gtFine/bonn/a%1.png c:gtFine/ulm/b%1.png",
            "masks segment 12 -:12");
        row("p:images/%1.png l:labels/%1.png", "label-images instances 6 -:6");
        row("p:n%1/images/n.png b:n%1/masks/a.png b:n%1/masks/b.png b:n%1/masks/c.png",
            "mask-per-object instances 18 -:6");
        row("p:JPEGImages/%1.jpg x:Annotations/%1.xml", "pascal-voc detect 0 -:6");
        row("p:cat/a%1.jpg x:cat/a%1.xml p:dog/b%1.jpg x:dog/b%1.xml",
            "class-folders images 0 cat:6/0 dog:6/0");
        row("p:images/day/a%1.jpg p:images/night/b%1.jpg x:labels/day/a%1.txt", "yolo detect 0 -:12");
        row("p:%1.jpg x:%1.json", "labelme instances 0 -:6");
        row("p:cat/%1.png p:dog/%1.png p:.cache/%1.png p:dog/.old/%1.png",
            "class-folders images 0 cat:6/0 dog:6/0");
    }
    void annotations() {
        QFETCH(const QString, files);
        const Folder folder;
        layOut(folder, files.split(u' '));
        const Dataset dataset = folder.dataset();
        const Layout layout = layoutOf(dataset);
        QTEST(fill("%1 %2 %3 %4", layout.name, layout.task, dataset.masks.size(), tallyOf(dataset)),
              "expected");
        const Readiness readiness =
            layout.task == u"anomaly" ? anomalyDataOf(dataset, {}, m_job).readiness : checkReadiness(dataset);
        const bool isTrainable = layout.task == u"images" || layout.task == u"anomaly";
        QCOMPARE(readiness.obstacle.transform(&Error::kind),
                 isTrainable ? std::nullopt : std::optional(Error::Kind::Unsupported));
    }

    void realSets_data() {
        QTest::addColumn<QString>("expected");
        QTest::newRow("toothbrush") << "good-parts anomaly 30";
        QTest::newRow("nuclei") << "label-images instances 160";
        QTest::newRow("nuclei-kaggle") << "mask-per-object instances 257";
        QTest::newRow("camvid") << "masks segment 180";
        QTest::newRow("bccd") << "pascal-voc detect 0";
        QTest::newRow("coco128") << "yolo detect 0";
        QTest::newRow("coco-polygons") << "coco instances 0";
        QTest::newRow("digits") << "class-folders images 0";
        QTest::newRow("scenes") << "label-files images 0";
    }
    void realSets() {
        SKIP_WITHOUT_REAL_DATA();
        const QJsonValue json = run({"scan", realData(QTest::currentDataTag())}).json;
        QTEST(fill("%1 %2 %3", json["layout"].toString(), json["task"].toString(),
                   json["masks"].toArray().size()),
              "expected");
    }

    void trainingDoesWhatTheScanProposes() {
        const Folder folder;
        const Folder out;
        layOut(folder, {"p:train/good/%1.png", "p:test/good/%1.png", "p:test/crack/%1.png",
                        "b:ground_truth/crack/%1_mask.png"});
        const Outcome trained =
            run({"train", folder.path(), "--weights", "none", "--size", "32", "--out", out.filePath("run")});
        QCOMPARE(trained.json["task"], "anomaly");
        VERIFY_CONTAINS(trained.errors, "6 defects with masks for testing: anomaly detection");
        QCOMPARE(run({"train", folder.path(), "--task", "images", "--out", out.filePath("other")}).status, 2);
    }

    void aPastedPatternWorksInEitherBox() {
        const QStringList paths = numbered("images/big_cat_%1.jpg", 3) + numbered("images/dog_%1.jpg", 3);
        for (const char* pattern :
             {R"(/([^/]+)_\d+.jpg$)", R"(r'/([^/]+)_\d+.jpg$')", R"(pat = r"^(.+)_\d+.jpg$")",
              R"((.+)_\d+.jpg$)", R"(re.compile('\\([^\\]+)_\\d+\\.jpg'))", R"(^([a-z_]+)_\d)",
              R"(RegexLabeller(pat=r'(?P<breed>\w+)_\d+\.jpg\Z'))"}) {
            for (const LabelRule::Kind kind : {LabelRule::Kind::NameRegex, LabelRule::Kind::PathRegex}) {
                const DatasetRules rules{.labels = LabelRule{.kind = kind, .pattern = pattern}};
                QVERIFY2(tallyOf(datasetOf(paths, rules)) == u"big_cat:3/0 dog:3/0", pattern);
            }
        }
    }

    void spellingsAreOneClassUntilTheUserPartsThem() {
        const Folder folder;
        layOut(folder, {"p:train/cat/%1.png", "p:train/dog/%1.png", "p:valid/Cat/%1.png"});
        Project project(folder.path(), Project::Access::Look, m_job);
        rescan(project);
        project.apply(edits::renameClass("cat", "kitten"), m_job);
        QCOMPARE(tallyOf(project.dataset()), "dog:6/0 kitten:12/0");
        project.step(History::Way::Undo, m_job);
        project.apply(edits::label({0}, "CAT"), m_job);
        QCOMPARE(tallyOf(project.dataset()), "CAT:1/0 cat:11/0 dog:6/0");
        QCOMPARE(folder.dataset({.mergesSpellings = false}).classes.size(), 3);
        QCOMPARE(folder.dataset({.modelClasses = {"CAT", "Dog"}}).classNames(), QStringList({"CAT", "Dog"}));
        QStringList letters;
        for (const QChar letter : QString("aAbBcCdDeE")) {
            letters += numbered(letter + QString("/%1.png"), 2);
        }
        QCOMPARE(datasetOf(letters).classes.size(), 10);
    }

    void aFlatValidationFolderTakesItsListAndKeepsIt() {
        const Folder folder;
        layOut(folder, {"p:train/cat/images/%1.png", "p:train/dog/images/%1.png", "p:val/images/v%1.png"});
        const QString list =
            folder.put("val/labels.txt",
                       "v1.png\tcat\nv2.png\tcat\nv3.png\tcat\nv4.png\tcat\nv5.png\tdog\nv6.png\tDog\n");
        QCOMPARE(run({"scan", folder.path(), "--label-table", list}).json["classes"]["cat"], 10);
        {
            Project project(folder.path(), Project::Access::Edit, m_job);
            rescan(project);
            QCOMPARE(tallyOf(project.dataset()), "cat:10/0 dog:8/0");
            QCOMPARE(project.dataset().count(Split::Valid), 6);
            QCOMPARE(project.file(), "");
            project.apply(edits::renameClass("dog", "wolf"), m_job);
        }
        QVERIFY(QFile::remove(list));
        Project project(folder.path(), Project::Access::Edit, m_job);
        QCOMPARE(tallyOf(project.dataset()), "cat:10/0 wolf:8/0");
        rescan(project);
        QCOMPARE(tallyOf(project.dataset()), "cat:10/0 wolf:8/0");
        project.setRules({.usesLabelFiles = false}, m_job);
        QCOMPARE(tallyOf(project.dataset()), "cat:6/0 wolf:6/0 -:6");
    }

    void aLabelFileOverrulesMereFoldersButNotTheUsersRule() {
        const Folder folder;
        layOut(folder, {"p:north/a%1.png", "p:south/b%1.png"});
        QByteArray rows = "file,label\n";
        for (int i = 1; i <= 5; ++i) {
            rows += fill("a%1.png,%2\nb%1.png,%2\n", i, i < 3 ? "cat" : "dog").toUtf8();
        }
        folder.put("labels.csv", rows);
        QCOMPARE(run({"scan", folder.path()}).classes(), QStringList({"cat", "dog"}));
        QCOMPARE(run({"scan", folder.path(), "--label-folder"}).classes(), QStringList({"north", "south"}));
    }

    void listsOfSplitsCountThoughTheirOtherColumnsAreUnclear() {
        const Folder folder;
        layOut(folder, {"p:images/cat_%1.png", "p:images/dog_%1.png"});
        folder.put("lists/trainval.txt", "cat_1 1 1 1\ncat_2 1 1 1\ncat_3 1 1 1\ncat_4 1 1 1\ndog_1 2 2 "
                                         "1\ndog_2 2 2 1\ndog_3 2 2 1\ndog_4 2 2 1\n");
        folder.put("lists/test.txt", "cat_5 1 1 1\ncat_6 1 1 1\ndog_5 2 2 1\ndog_6 2 2 1\n");
        Project project(folder.path(), Project::Access::Look, m_job);
        rescan(project);
        QCOMPARE(tallyOf(project.dataset()), "cat:4/2 dog:4/2");
        QCOMPARE(project.dataset().count(Split::Valid), 2);
    }

    void aTestFolderThatComesLaterIsNotTrainedOn() {
        const Folder folder;
        layOut(folder, {"p:training_set/cat/%1.png", "p:training_set/dog/%1.png"});
        Project project(folder.path(), Project::Access::Edit, m_job);
        rescan(project);
        project.settle();
        folder.putColoured("test_set/cat/", 4, {200, 0, 0});
        rescan(project);
        QCOMPARE(tallyOf(project.dataset()), "cat:6/4 dog:6/0");
    }
};

PUPIL_SUITE(LayoutsTest);

} // namespace

#include "layouts_test.moc"
