#include "core/base/files.h"
#include "core/base/random.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/readiness.h"
#include "core/imaging/decode.h"
#include "core/labels/boxes/box_export.h"
#include "core/labels/label_export.h"
#include "core/task/data_source.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

using Files = QMap<QString, QByteArray>;

QByteArray voc(const QString& objects,
               const QString& head = "<size><width>100</width><height>50</height></size>") {
    return ("<annotation>" + head + objects + "</annotation>").toUtf8();
}

QString vocObject(const QString& name, const QString& corners) {
    const QStringList numbers = corners.split(u' ');
    return fill(
        "<object><name>%1</name><bndbox><xmin>%2</xmin><ymin>%3</ymin><xmax>%4</xmax><ymax>%5</ymax></bndbox>"
        "<part><name>ear</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></"
        "part>"
        "</object>",
        name, numbers[0], numbers[1], numbers[2], numbers[3]);
}

QByteArray json(QByteArray text) {
    return text.replace('\'', '"');
}

class BoxFilesTest : public QObject {
    Q_OBJECT
    Job m_job;

    Dataset read(const QString& path, std::optional<AnnotationKind> annotated = {}) {
        return DataSource({.path = path, .annotated = annotated}, DataSource::Use::Read, m_job).images();
    }

    /// With the images a, b and c, of 100 x 50.
    Dataset readWith(const Files& files) {
        const Folder folder;
        for (int seed = 0; const char* name : {"a", "b", "c"}) {
            folder.put(fill("images/%1.png", name), scene(++seed, {100, 50}));
        }
        for (const auto& [name, bytes] : files.asKeyValueRange()) {
            folder.put(name, bytes);
        }
        return read(folder.path());
    }

private Q_SLOTS:
    void everyFormatGivesTheSameBoxes_data() {
        QTest::addColumn<Files>("files");
        const QString both = vocObject("cat", "10 5 40 25") + vocObject("dog", "50 20 100 50");
        QTest::newRow("pascal-voc") << Files{{"Annotations/a.xml", voc(both)},
                                             {"Annotations/b.xml", voc({})}};
        QTest::newRow("pascal-voc with a BOM, capitals, another name and no size")
            << Files{{"Annotations/A.XML", "\xEF\xBB\xBF" + voc(both, "<filename>c.png</filename>")},
                     {"Annotations/b.xml", voc({})}};
        QTest::newRow("pascal-voc at twice the size, with swapped corners") << Files{
            {"images/a.xml", voc(vocObject("cat", "80 50 20 10") + vocObject("dog", "100,0 40 200 100"),
                                 "<size><width>200</width><height>100</height></size>")},
            {"images/b.xml", voc({})}};
        const QByteArray lines = "0 0.25 0.3 0.3 0.4\n1 0.75 0.7 0.5 0.6\n";
        QTest::newRow("yolo") << Files{
            {"labels/a.txt", lines}, {"labels/b.txt", ""}, {"data.yaml", "names:\n  0: cat\n  1: dog\n"}};
        QTest::newRow("yolo with a list, tabs, scores and CR LF")
            << Files{{"labels/a.txt", "\xEF\xBB\xBF"
                                      "0\t0.25\t0.3\t0.3\t0.4\t0.9\r\n\r\n1.0 0.75 0.7 0.5 0.6\r\n"},
                     {"labels/b.txt", "\r\n"},
                     {"data.yaml", "\xEF\xBB\xBFnc: 2 # two\r\nnames: ['cat', \"dog\"]\r\n"}};
        QTest::newRow("yolo from labelImg")
            << Files{{"images/a.txt", lines}, {"images/b.txt", ""}, {"images/classes.txt", "cat\r\ndog\r\n"}};
        QTest::newRow("coco") << Files{
            {"boxes.json",
             json("{'images':[{'id':7,'file_name':'C:\\\\old\\\\a.png'},{'id':'x','file_name':'b.png'}],"
                  "'categories':[{'id':90,'name':'dog'},{'id':0,'name':'cat'}],'annotations':["
                  "{'image_id':7,'category_id':0,'bbox':[10,5,30,20]},"
                  "{'image_id':7,'category_id':90,'bbox':['50',20,60,30],'segmentation':[]}]}")}};
        QTest::newRow("labelme") << Files{
            {"images/a.json",
             json("{'shapes':[{'label':'cat','shape_type':'rectangle','points':[[40,5],[10,25]]},"
                  "{'label':'dog','shape_type':'polygon','points':[[50,20],[100,30],[60,50]]}]}")},
            {"images/b.json", json("{'shapes':[]}")}};
        QTest::newRow("cvat") << Files{
            {"annotations.xml",
             json("<annotations><image name='a.png'><box label='cat' xtl='10' ytl='5' xbr='40' "
                  "ybr='25'/><polygon label='dog' points='50,20;100,30;60,50'/></image>"
                  "<image name='b.png'/></annotations>")}};
        QTest::newRow("box-table") << Files{{"labels.csv",
                                             "filename,width,height,class,xmin,ymin,xmax,ymax\n"
                                             "a.png,100,50,cat,10,5,40,25\na.png,100,50,dog,50,20,100,50\n"
                                             "b.png,100,50,,,,,\n"}};
        QTest::newRow("box-table from a spreadsheet")
            << Files{{"boxes.csv",
                      "\xEF\xBB\xBFMy boxes\r\n\r\nImage;Label;X;Y;Width;Height\r\nA.PNG;cat;10,0;5;30;20\r\n"
                      ";;;;;\r\nb.png;;;;;\r\na.png;dog;50;20;50;30\r\n"}};
        QTest::newRow("box-table with lists")
            << Files{{"train.csv",
                      "image_id,bbox,label\na,\"[10, 5, 30, 20]\",cat\na,\"[50, 20, 50, 30]\",dog\nb,[],\n"}};
    }
    void everyFormatGivesTheSameBoxes() {
        QFETCH(const Files, files);
        const Dataset dataset = readWith(files);
        QCOMPARE(layoutOf(dataset).name + ' ' + layoutOf(dataset).task,
                 QString(QTest::currentDataTag()).section(u' ', 0, 0) + " detect");
        QCOMPARE(boxesText(dataset, "images/a.png"), "cat 10,5,30,20; dog 50,20,50,30");
        QCOMPARE(boxesText(dataset, "images/b.png"), "none");
        QCOMPARE(boxesText(dataset, "images/c.png"), "?");
    }

    void flawsAreNamedAndTheRestIsKept() {
        const Dataset dataset = readWith(
            {{"Annotations/a.xml", voc(vocObject("cat", "10 5 10 25") + vocObject("cat", "120 5 130 25") +
                                           vocObject("dog", "1 2 3 4"),
                                       "<filename>z.png</filename>")},
             {"Annotations/b.xml", voc(vocObject("cat", "1 2 3 4")).chopped(20)},
             {"Annotations/c.xml", voc(vocObject("cat", "5 5 5 5"))},
             {"Annotations/gone.xml", voc(vocObject("cat", "1 2 3 4"))}});
        QCOMPARE(boxesText(dataset, "images/a.png"), "dog 1,2,2,2");
        QCOMPARE(boxesText(dataset, "images/b.png") + boxesText(dataset, "images/c.png"), "??");
        const QString warnings = checkReadiness(dataset).warnings.join(u'\n');
        for (const char* part :
             {"no area: 2", "outside their images: 1", "another image inside: 1, such as \"Annotations/a.xml",
              "cannot be read: 1, such as \"Annotations/b.xml", "no image: 1, such as \"Annotations/gone.xml",
              "not annotated yet: 2"}) {
            VERIFY_CONTAINS(warnings, part);
        }
    }

    void namesRepeatAcrossSplits() {
        const Folder folder;
        for (int seed = 0; const QString split : {"train", "val"}) {
            folder.put(split + "/images/1.png", scene(++seed, {100, 50}));
            folder.put(split + "/labels/1.txt", fill("%1 0.5 0.5 0.2 0.2", seed).toUtf8());
        }
        folder.put("train/labels/2.txt", QByteArray("0 0.5 0.5 0.9 0.9"));
        folder.put("val/images/2.png", scene(9, {100, 50}));
        folder.put("val/labels/2.txt", QByteArray());
        const Dataset dataset = read(folder.path());
        QCOMPARE(boxesText(dataset, "train/images/1.png"), "1 40,20,20,10");
        QCOMPARE(boxesText(dataset, "val/images/1.png"), "2 40,20,20,10");
        QCOMPARE(boxesText(dataset, "val/images/2.png"), "none");
    }

    void aDescriptionGivesTheSplit() {
        const QByteArray line = "0 0.5 0.5 0.2 0.2";
        const Dataset dataset =
            readWith({{"labels/a.txt", line},
                      {"labels/b.txt", line},
                      {"labels/c.txt", line},
                      {"lists/first.lst", "./images/a.png\n./images/c.png\n"},
                      {"lists/second.lst", "/elsewhere/images/b.png\n/elsewhere/images/a.png\n"},
                      {"data.yaml", "train: ../set/lists/first.lst\nval: [lists/second.lst]\nnames: [x]"}});
        QCOMPARE(splitsOf(dataset).values(), QList({Split::Train, Split::Valid, Split::Train}));
    }

    void noOrientationShiftsABox() {
        for (const bool isAsStored : {true, false}) {
            const Folder folder;
            QMap<QString, QString> expected;
            for (int orientation = 1; orientation <= 8; ++orientation) {
                cv::Mat stored(50, 100, CV_8UC3, cv::Scalar::all(orientation));
                stored(cv::Rect(10, 5, 30, 20)) = cv::Scalar::all(255);
                const QString name = fill("%1.tif", orientation);
                writeTiff(folder.filePath(name), stored, {.orientation = orientation});
                cv::Mat red;
                cv::extractChannel(decodeImage(folder.filePath(name)).pixels, red, 0);
                const cv::Rect seen = cv::boundingRect(red > 128);
                const cv::Rect own = isAsStored ? cv::Rect(10, 5, 30, 20) : seen;
                const cv::Size size = isAsStored ? stored.size() : red.size();
                folder.put(
                    fill("%1.xml", orientation),
                    voc(vocObject("x", fill("%1 %2 %3 %4", own.x, own.y, own.br().x, own.br().y)),
                        fill("<size><width>%1</width><height>%2</height></size>", size.width, size.height)));
                expected[name] = fill("x %1,%2,%3,%4", seen.x, seen.y, seen.width, seen.height);
            }
            const Dataset dataset = read(folder.path());
            for (const auto& [name, boxes] : expected.asKeyValueRange()) {
                QCOMPARE(name + boxesText(dataset, name), name + boxes);
            }
        }
    }

    void drawnBoxesSurviveEveryFormat() {
        const Folder folder;
        const QStringList names{"a: <b>", "=1", "no", "größe \"2\""};
        for (int i = 0; i < 12; ++i) {
            folder.put(fill("%1.png", i), scene(i + 1, {90 + i, 60}));
        }
        Project project(folder.path(), Project::Access::Look, m_job);
        project.adopt(scanFolder(folder.path(), m_job), m_job);
        Random random{5};
        for (int id = 0; id < 11; ++id) {
            Objects objects{.origin = Origin::Hand};
            for (int i = 0; i < id % 5; ++i) {
                objects.boxes.append({.name = names[random.below(4)],
                                      .area = {random.below(500) / 10.0, random.below(300) / 10.0,
                                               1 + random.below(300) / 10.0, 1 + random.below(200) / 10.0},
                                      .isCrowd = id == 4 && i == 3});
            }
            project.apply(edits::setBoxes(id, objects, "draw"), m_job);
        }
        project.apply(edits::moveTo({2}, Split::Test), m_job);
        const Dataset& drawn = project.dataset();
        const Folder out;
        QCOMPARE(exportBoxes(drawn, BoxFormat::Yolo, out.filePath("yolo"), m_job).warnings.size(), 1);
        QVERIFY(exportBoxes(drawn, BoxFormat::Voc, out.filePath("voc"), m_job).warnings.isEmpty());
        exportBoxes(drawn, BoxFormat::Coco, folder.filePath("boxes.json"), m_job);
        for (const Item& item : drawn.items) {
            copyFile(drawn.fileOf(item), out.filePath("table/" + item.path));
        }
        exportLabelFile(drawn, out.filePath("table/labels.csv"), m_job);
        for (const QString& path :
             {out.filePath("yolo"), out.filePath("voc"), out.filePath("table"), folder.path()}) {
            const Dataset again = read(path);
            QCOMPARE(again.total(), 11);
            for (const Item& item : again.items) {
                const QString name = item.path.section(u'/', -1);
                const QString own = boxesText(drawn, name);
                QCOMPARE(boxesText(again, item.path),
                         path.endsWith("yolo") && own.endsWith(u'!') ? own.section("; ", 0, -2) : own);
                QVERIFY(!item.isUsed() || item.split == splitsOf(drawn)[name]);
            }
        }
        VERIFY_REFUSED(exportBoxes(drawn, BoxFormat::Voc, out.filePath("voc"), m_job), WouldOverwrite, "voc");
    }

    void boxesAreSavedUndoneAndFollowTheirClasses() {
        const Folder folder;
        putObjects(folder, 6, 3);
        const NamedBox own{.name = "disc", .area = {1, 2, 3, 4}};
        QString file;
        {
            Project project(folder.path(), Project::Access::Edit, m_job);
            project.adopt(scanFolder(folder.path(), m_job), m_job);
            const QString before = boxesText(project.dataset(), "images/0.png");
            project.apply(edits::setBoxes(0, {.origin = Origin::Hand, .boxes = {own}}, "draw"), m_job);
            project.step(History::Way::Undo, m_job);
            QCOMPARE(boxesText(project.dataset(), "images/0.png"), before);
            project.step(History::Way::Redo, m_job);
            project.apply(edits::setBoxes(4, {.origin = Origin::Suggestion, .boxes = {own}}, "accept"),
                          m_job);
            project.apply(edits::markNoneOfThem({3}), m_job);
            project.apply(edits::renameClass("disc", "cell"), m_job);
            project.apply(edits::deleteClass("square"), m_job);
            VERIFY_REFUSED(project.apply(edits::label({5}, "cell"), m_job), Mismatch, "draw");
            Scan cutShort = scanFolder(folder.path(), m_job);
            cutShort.complete = false;
            cutShort.otherFiles.clear();
            project.adopt(cutShort, m_job);
            file = project.file();
        }
        const Dataset dataset = Project(file, Project::Access::Look, m_job).dataset();
        QCOMPARE(dataset.classNames(), QStringList{"cell"});
        QCOMPARE(boxesText(dataset, "images/0.png"), "cell 1,2,3,4");
        QCOMPARE(boxesText(dataset, "images/3.png") + boxesText(dataset, "images/5.png"), "none?");
        QVERIFY(!dataset.items[4].isTruth() && dataset.items[4].split == Split::Train);
        QCOMPARE(dataset.items[1].boxes.size(),
                 std::ranges::count(drawObjects({96, 64}, 2).boxes, "disc", &NamedBox::name));
    }

    void realSets_data() {
        QTest::addColumn<QString>("expected"); // images for training, validation and testing, and boxes
        QTest::addColumn<QString>("warning");
        QTest::newRow("bccd") << "206 86 72 4886" << "no area: 2";
        QTest::newRow("coco128") << "126 128 0 1827" << "no image: 2";
        QTest::newRow("coco-polygons") << "50 50 0 852" << "crowds";
        QTest::newRow("nuclei") << "128 32 0 5872" << "";
        QTest::newRow("nuclei-kaggle") << "10 2 0 257" << "";
    }
    void realSets() {
        SKIP_WITHOUT_REAL_DATA();
        QFETCH(const QString, warning);
        const Dataset dataset = read(realData(QTest::currentDataTag()), AnnotationKind::Boxes);
        qsizetype boxes = 0;
        for (const Item& item : dataset.items) {
            boxes += item.boxes.size();
        }
        QTEST(fill("%1 %2 %3 %4", dataset.count(Split::Train), dataset.count(Split::Valid),
                   dataset.count(Split::Test), boxes),
              "expected");
        VERIFY_CONTAINS(dataset.labelWarnings.join(u'\n'), warning);
    }
};

PUPIL_SUITE(BoxFilesTest);

} // namespace

#include "box_files_test.moc"
