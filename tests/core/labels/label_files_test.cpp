#include "core/base/random.h"
#include "core/labels/label_file.h"
#include "core/project/edits.h"
#include "core/tabular/sheet.h"
#include "tests/support/archives.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QUrl>

using namespace pupil;
using namespace pupil::test;

namespace {

using LabelFiles = QMap<QString, QByteArray>;

/// The sheets by name, each as the XML of its rows. Style 1 is a built-in date, 2 a custom one, and 3 yards.
QByteArray doubleQuoted(QByteArray text) {
    return text.startsWith("PK") ? text : text.replace('\'', '"');
}

QByteArray inlineRows(const QByteArray& csv) {
    const QByteArray open = "<c t='inlineStr'><is><t>";
    const QByteArray close = "</t></is></c>";
    return "<row>" + open +
           QByteArray(csv).replace(",", close + open).replace("\n", close + "</row><row>" + open) + close +
           "</row>";
}

class LabelFilesTest : public QObject {
    Q_OBJECT
    Job m_job;

    /// Reads the files, or looks among them. Each image as its labels, "/" and its split if it has one.
    QString outcome(bool looks, const QString& images, const LabelFiles& files,
                    const LabelFileOptions& options = {}) {
        const Folder folder;
        const QStringList paths = images.split(u',');
        Dataset dataset = datasetOf(paths);
        dataset.root = folder.path();
        QStringList full;
        for (const auto& [name, bytes] : files.asKeyValueRange()) {
            full << folder.put(name, bytes);
        }
        try {
            m_read = looks ? findLabelFiles(files.keys(), dataset, options, m_job)
                           : readLabelFiles(full, dataset, options, m_job);
        } catch (const Error& error) {
            m_error = error;
            return "refused: " + error.message();
        }
        m_error = m_read.doubt;
        if (m_read.doubt || m_read.files.isEmpty()) {
            return m_read.doubt ? "doubt: " + m_read.doubt->message() : "nothing";
        }
        QStringList cells;
        for (int id = 0; id < paths.size(); ++id) {
            const LabelEntry entry = m_read.entries.value(id);
            cells << (entry.noneOfThem ? "-" : entry.labels.join(u'+')) +
                         (entry.split ? u'/' + keyOf(splitChoices, *entry.split) : QString());
        }
        return cells.join(u',');
    }

    QString read(const QString& images, const QByteArray& csv, const LabelFileOptions& options = {}) {
        return outcome(false, images, {{"t.csv", csv}}, options);
    }

    /// Throws what kept the files of an outcome from being used.
    void require(const QString& /*outcome*/) const {
        if (m_error) {
            throw Error(*m_error);
        }
    }

    LabelFile m_read;
    std::optional<Error> m_error;

private Q_SLOTS:
    void oneFileIsFoundAndRead_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const auto add = [](const char* kind, const QString& name, const QByteArray& bytes) {
            QTest::newRow(kind) << name << doubleQuoted(bytes);
        };
        add("Windows-1252", "data.csv", "Datei;Art\n1.jpg;cat\n2.jpg;dog\n\xE9 (3).jpg;cat\n4.jpg;dog");
        add("Label Studio CSV", "project-1.csv",
            "annotation_id,annotator,choice,id,image,lead_time\n"
            "1,1,dog,1,/data/upload/1/12345678-2.jpg,2\n2,1,cat,2,/data/upload/1/0a1b2c3d-1.jpg,2\n"
            "3,1,dog,3,/data/local-files/?d=pets%2F4.jpg,2\n4,1,cat,4,/data/upload/1/"
            "0a1b2c3d-%C3%A9_3.jpg,2\n");
        add("Label Studio JSON-MIN", "project-1.json",
            "[{'id':2,'image':'s3://pets/1.jpg?sig=a/b','kind':'cat','annotator':1,'annotation_id':1},"
            "{'id':1,'image':'2.jpg','kind':{'choices':['dog']},'annotator':1,'annotation_id':2},"
            "{'id':4,'image':'é (3).jpg','kind':'cat'}, {'id':3,'image':'4.jpg','kind':'dog'}]");
        const auto task = [](const QByteArray& image, const QByteArray& label) {
            const QByteArray result =
                "'result':[{'from_name':'pet','type':'choices','value':{'choices':['X']}}]}";
            const QByteArray wrong = QByteArray(result).replace("X", "cow");
            return "{'id':1,'data':{'image':'" + image + "'},'predictions':[{" + wrong +
                   "],'annotations':[{'was_cancelled':true," + wrong + ",{" +
                   QByteArray(result).replace("X", label) + "]}";
        };
        add("Label Studio JSON", "export.json",
            "[" + task("1.jpg", "cat") + "," + task("2.jpg", "dog") + "," + task("é (3).jpg", "cat") + "," +
                task("4.jpg", "dog") + "]");
        add("CVAT", "annotations.xml",
            "<annotations><meta><task><name>x</name></task></meta>"
            "<image id='2' name='1.jpg' subset='default'><tag label='cat'/><box label='ear'/></image>"
            "<image id='1' name='2.jpg'><tag label='dog'><attribute name='a'>b</attribute></tag></image>"
            "<image name='é (3).jpg'><tag label='cat'/></image><image name='4.jpg'><tag "
            "label='dog'/></image></annotations>");
        add("Datumaro", "annotations/default.json",
            "{'categories':{'label':{'labels':[{'name':'cat'},{'name':'dog'}]}},'items':["
            "{'id':'1','annotations':[{'type':'label','label_id':0}]},{'id':'2','annotations':[{'type':'"
            "label','label_id':1}]},"
            "{'id':'é "
            "(3)','annotations':[{'type':'label','label_id':0}]},{'id':'4','annotations':[{'type':'label','"
            "label_id':1}]}]}");
        add("Hugging Face", "metadata.jsonl",
            "{\"file_name\":\"1.jpg\",\"label\":\"cat\"}\n{\"file_name\":\"2.jpg\",\"label\":\"dog\"}\n\n"
            "{\"file_name\":\"é "
            "(3).jpg\",\"label\":[\"cat\"]}\n{\"file_name\":\"4.jpg\",\"label\":\"dog\"}\n");
        add("names to labels", "x.json", "{'1.jpg':'cat','2.jpg':'dog','é (3).jpg':'cat','4.jpg':'dog'}");
        add("spaces", "list.txt", "# pets\n1.jpg cat\n2.jpg   dog\né (3).jpg cat\n4.jpg dog\n");
        add("spaces, no extensions", "list.txt", "1 cat\r\n2 dog\r\né (3) cat\r\n4 dog\r\n");
        add("spaces, label first", "list.txt", "cat 1.jpg\ndog 2.jpg\ncat é (3).jpg\ndog 4.jpg\n");
        add("CelebA", "list_attr.txt",
            "4\ncat dog\n1.jpg  1 -1\n2.jpg -1  1\né (3).jpg  1 -1\n4.jpg -1  1\n");
        add("yes and no", "x.csv", "file,cat,dog\n1.jpg,Ja,nein\n2.jpg,-,✓\né (3).jpg,WAHR,NA\n4.jpg,F,T");
        add("codes and names", "x.csv",
            "file,label,class_name\n1.jpg,0,cat\n2.jpg,1,dog\né (3).jpg,0,cat\n4.jpg,1,dog");
        add("beside measurements", "x.csv",
            "file,width,breed\n1.jpg,5,cat\n2.jpg,5,dog\né (3).jpg,6,cat\n4.jpg,7,dog\nTotal,23,");
        add("individuals", "train.csv", "Image,Id\n1.jpg,cat\n2.jpg,dog\né (3).jpg,cat\n4.jpg,dog");
        add("dates and a sum", "x.csv",
            "Nr,Tag der Aufnahme,Art\n1,1.5.2024,cat\n2,2.5.2024,dog\né "
            "(3),2.5.2024,cat\n4,3.5.2024,dog\nSumme,,4");
        add("converted images", "x.csv", "file,label\n1.png,cat\n2.png,dog\né (3).png,cat\n4.png,dog");
        add("workbook", "x.xlsx",
            workbookOf({{"old", inlineRows("file,label\n1.jpg,cow\n2.jpg,cow")},
                        {"notes", inlineRows("Pets,May")},
                        {"sizes", inlineRows("file,area\n1.jpg,3\n2.jpg,4")},
                        {"pets", inlineRows("file,label\n1.jpg,cat\n2.jpg,dog\né (3).jpg,cat\n4.jpg,dog")}}));
    }
    void oneFileIsFoundAndRead() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        for (const bool looks : {false, true}) {
            QCOMPARE(outcome(looks, "1.jpg,2.jpg,é (3).jpg,4.jpg", {{name, bytes}}), "cat,dog,cat,dog");
            QCOMPARE(m_read.warnings(), QStringList());
        }
    }

    void severalFilesAreOne_data() {
        QTest::addColumn<QString>("images");
        QTest::addColumn<LabelFiles>("files");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* kind, const QString& images, const LabelFiles& files,
                            const QString& expected) { QTest::newRow(kind) << images << files << expected; };
        add("Roboflow", "train/a.jpg,train/b.jpg,valid/a.jpg,valid/b.jpg,valid/c.jpg",
            {{"train/_classes.csv", "filename, Unlabeled, sea, target\na.jpg, 0, 1, 1\nb.jpg, 0, 0, 1"},
             {"valid/_classes.csv",
              "filename, Unlabeled, sea, target\na.jpg, 0, 1, 0\nb.jpg, 0, 0, 0\nc.jpg, 1, 0, 0"}},
            "sea+target,target,sea,-,");
        add("Kaggle",
            "train_images/0.png,train_images/1.png,train_images/2.png,test_images/0.png,test_images/1.png",
            {{"train.csv", "id,site,sick\n0,arm,no\n1,leg,yes\n2,leg,no"},
             {"test.csv", "id,site\n0,arm\n1,arm"}},
            "no,yes,no,,"); // their folder holds the last two out
        add("equal names under test", "train/0.png,train/1.png,test/0.png,test/1.png",
            {{"labels.csv", "id,label\n0.png,a\n1.png,b"}}, "a,b,,");
        add("a split column tells names apart", "train/0.png,train/1.png,val/0.png",
            {{"labels.csv", "id,label,split\n0.png,a,train\n1.png,b,train\n0.png,b,val"}},
            "a/train,b/train,b/valid");
        add("a file per split", "a.jpg,b.jpg,c.jpg,d.jpg",
            {{"train.txt", "a.jpg 0\nb.jpg 1"}, {"val.txt", "c.jpg 1"}, {"test.txt", "d.jpg 0"}},
            "0/train,1/train,1/valid,0/test");
        add("no validation list", "pie/1.jpg,pie/2.jpg,tart/3.jpg",
            {{"meta/train.txt", "pie/1\ntart/3"}, {"meta/test.txt", "pie/2"}}, ",/test,");
        add("VOC", "i/001.jpg,i/002.jpg,i/003.jpg",
            {{"ImageSets/Main/train.txt", "001"},
             {"ImageSets/Main/val.txt", "002"},
             {"ImageSets/Main/trainval.txt", "001\n002"},
             {"ImageSets/Main/test.txt", "003"}},
            "/train,/valid,/test");
        add("a sheet per split", "a.jpg,b.jpg,c.jpg",
            {{"x.xlsx", workbookOf({{"Train", inlineRows("file,label\na.jpg,x\nb.jpg,y")},
                                    {"Val", inlineRows("file,label\nc.jpg,x")}})}},
            "x/train,y/train,x/valid");
        add("tiny-imagenet", "train/n01/a.jpg,train/n02/b.jpg,val/images/v0.jpg,val/images/v1.jpg",
            {{"val/val_annotations.txt", "v0.jpg\tn02\t0\t3\t44\t62\nv1.jpg\tn01\t5\t2\t57\t59"}},
            ",,n02,n01");
        add("labels of several words", "a.jpg,b.jpg,c.jpg",
            {{"labels.txt", "a.jpg\nb.jpg red fox\nc.jpg owl"}}, ",red fox,owl");
    }
    void severalFilesAreOne() {
        QFETCH(const QString, images);
        QFETCH(const LabelFiles, files);
        QTEST(outcome(false, images, files), "expected");
        QTEST(outcome(true, images, files), "expected");
        QCOMPARE(m_read.files.size(), files.size());
    }

    void otherFilesArePassedOver_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const auto add = [](const char* name, const QByteArray& bytes) {
            QTest::newRow(name) << QString(name) << doubleQuoted(bytes);
        };
        const auto table = [](const QByteArray& header, const QByteArray& odd, const QByteArray& even) {
            return header + "\n1.png," + odd + "\n2.png," + even + "\n3.png," + odd + "\n4.png," + even;
        };
        add("README.txt", table("file,label", "a", "b"));
        add("sample_submission.csv", table("id,label", "0", "1"));
        add("out.csv", table("path,label,confidence,unfamiliar,problem", "a,0.9,0,", "b,0.8,0,"));
        add("sizes.csv", table("file,width,height", "3,4", "5,6"));
        add("areas.csv", table("file,area", "3", "5"));
        add("authors.csv", table("file,photographer", "Ann", "Bo"));
        add("_annotations.csv", table("filename,class,xmin,ymin,xmax,ymax", "a,1,2,3,4", "b,1,2,3,4"));
        add("retina.csv", table("", "1,2,3,4,a", "1,2,3,4,b"));
        add("metadata.csv", "file_name,text\n1.png,a red disc\n2.png,a square\n3.png,some disc\n4.png,blue");
        add("classes.csv", "id,label\n1,cat\n2,dog\n3,owl\n4,cow");
        add("sales.csv", ",town,label\n1,x,a\n2,y,b\n3,x,a\n4,y,b");
        add("test_errors.txt", "1.png\n2.png");
        add("test.txt", "1.png\n2.png\n3.png\n4.png");
        add("originals.txt", "1.png\n2.png\n3.png");
        add("labels/1.txt", "1 0.5 0.5 0.1 0.1\n2 0.5 0.5 0.1 0.1");
        add("coco.json", "{'images':[{'file_name':'1.png','id':1},{'file_name':'2.png','id':2}]}");
        add("annotations.xml",
            "<annotations><image name='1.png'><box label='a'/></image><image name='2.png'/></annotations>");
        add("ImageSets/Main/cat_train.txt", "1 1\n2 -1\n3 1\n4 -1");
        add("labels.xlsx", "not a workbook");
        add("labels.json", "[{");
    }
    void otherFilesArePassedOver() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        QCOMPARE(outcome(true, "1.png,2.png,3.png,4.png", {{name, bytes}}), "nothing");
    }

    void aRunsFilesArePassedOver() {
        const QByteArray labels = "file,label\na.jpg,x\nb.jpg,y";
        QCOMPARE(outcome(true, "a.jpg,b.jpg", {{"out/x.csv", labels}}), "x,y");
        QCOMPARE(outcome(true, "a.jpg,b.jpg", {{"out/x.csv", labels}, {"out/run.json", "{}"}}), "nothing");
    }

    void foldersAreEvidence() {
        const QString pets = "cat/a.jpg,cat/b.jpg,dog/c.jpg,dog/d.jpg";
        QCOMPARE(outcome(true, pets, {{"x.csv", "file,site\na.jpg,in\nb.jpg,out\nc.jpg,in\nd.jpg,out"}}),
                 "nothing");
        QCOMPARE(outcome(true, pets, {{"labels.txt", "a.jpg 0\nb.jpg 0\nc.jpg 1\nd.jpg 1"}}), "nothing");
        QCOMPARE(outcome(true, pets + ",e.jpg", {{"list.txt", "a 7 1\nb 7 2\nc 8 1\nd 8 2\ne 8 1"}}),
                 "cat,cat,dog,dog,dog");
    }

    void whatIsInDoubtIsNotGuessed() {
        const QString images = "a.jpg,b.jpg,c.jpg,d.jpg";
        const QByteArray labels = "file,label\na.jpg,x\nb.jpg,y\nc.jpg,x\nd.jpg,y";
        const QByteArray two =
            "file,breed,colour\na.jpg,pug,tan\nb.jpg,pug,red\nc.jpg,lab,tan\nd.jpg,lab,red";
        VERIFY_REFUSED(require(outcome(true, images, {{"x.csv", two}})), Ambiguous, "\"breed\", \"colour\"",
                       "--label-column");
        QVERIFY(m_read.entries.isEmpty());
        QCOMPARE(outcome(true, images, {{"x.csv", two}}, {.column = "breed"}), "pug,pug,lab,lab");
        QCOMPARE(outcome(true, images, {{"x.csv", two}, {"y.csv", labels}}), "x,y,x,y");
        VERIFY_REFUSED(require(outcome(true, images, {{"train.csv", "file,age\na.jpg,1.5\nb.jpg,7"}})),
                       Ambiguous, "--label-number");
        VERIFY_REFUSED(require(outcome(
                           true, images,
                           {{"x.csv", labels}, {"y.csv", QByteArray(labels).replace("d.jpg,y", "d.jpg,x")}})),
                       Mismatch, "y.csv: ", "\"d.jpg\" \"x\"", "\"x.csv\"", "\"y\"");
        VERIFY_REFUSED(require(read(images, "file,a,b\na.jpg,1,0\nb.jpg,-1,1\nc.jpg,0,1")), Ambiguous,
                       "row 3", "\"-1\"", "\"a\"");
        VERIFY_REFUSED(require(outcome(false, images, {{"sample_submission.csv", labels}})), Unsupported,
                       "sample_submission.csv");
    }

    void synsetsNameTheCodes() {
        QCOMPARE(outcome(true, "a.jpg,b.jpg,c.jpg",
                         {{"default.txt", "a.jpg 1\nb.jpg 0 1\nc.jpg 1\n"},
                          {"synsets.txt", "red fox\r\nowl\r\n"}}),
                 "owl,owl+red fox,owl");
    }

    void oneOfSeveralFoldsIsTaken() {
        QCOMPARE(outcome(true, "a.jpg,b.jpg",
                         {{"train1.txt", "a.jpg"},
                          {"test1.txt", "b.jpg"},
                          {"train2.txt", "b.jpg"},
                          {"test2.txt", "a.jpg"}}),
                 ",/test");
    }

    void aColumnThatHappensToMatchIsNotJoinedOn() {
        const QString images = "1.png,2.png,3.png";
        for (const char* csv :
             {"id,image,label\n1,x.png,a\n2,y.png,b", ",Bild,label\n1,x,a\n2,y,b", "name,label\nx,1\ny,2",
              "x,1\ny,2\nz,1\nw,2", "annotation_id,annotator,choice,id,image\n1,1,a,1,https://x.example/7",
              "who,age,sick\nx,1,a\ny,2,b"}) {
            VERIFY_REFUSED(require(read(images, csv)), Ambiguous, "--file-column");
        }
        QCOMPARE(read(images, "id,image_id,label\n1,3,a\n2,1,b\n3,9,c"), "b,,a");
        QCOMPARE(read(images, "id,url,label\n1,https://x.example/q.png,a\n2,https://x.example/r.png,b"),
                 "a,b,");
        QCOMPARE(read(images, "index,label\n1,a\n3,b", {.fileColumn = "index"}), "a,,b");
    }

    void namesSurviveASpreadsheetAndAUrl() {
        Random random{7};
        for (int trial = 0; trial < 20; ++trial) {
            const int number = 1000 * (1 + random.below(900));
            const QString name = fill("a%1 %2+ü", random.below(99), QString(QLatin1Char("%#&?"[trial % 4])));
            const QString images =
                fill("%1.jpg,%2.jpg,%3.jpg", toText(number).rightJustified(8, u'0'), number + 1, name);
            for (const QString& cell :
                 {toText(number), fill("%1.0", number), QString::number(number, 'E', 2)}) {
                QCOMPARE(read(images, "id,label\n" + cell.toUtf8() + ",a\n" +
                                          QUrl::toPercentEncoding(name + ".jpg") + ",b"),
                         "a,,b");
            }
        }
        QCOMPARE(read("123456789012.jpg,5.jpg", "id,label\n1.23457E+11,a"), "a,");
        VERIFY_REFUSED(require(read("123456789012.jpg,123456789013.jpg", "id,label\n1.23457E+11,a")),
                       Ambiguous, "\"1.23457E+11\"", "spreadsheet");
        VERIFY_REFUSED(require(read("07.jpg,007.jpg", "id,label\n7,a")), Ambiguous, "Row 2", "\"7\"");
    }

    void naIsAClassAmongCodes() {
        const QString images = "a.jpg,b.jpg,c.jpg";
        QCOMPARE(read(images, "file,label\na,NA\nb,EU\nc,AS"), "NA,EU,AS");
        VERIFY_CONTAINS(m_read.warnings().join(u' '), "--na missing");
        QCOMPARE(read(images, "file,label\na,NA\nb,EU\nc,AS", {.naIsLabel = false}), ",EU,AS");
        QCOMPARE(read(images, "file,label\na,NA\nb,OK\nc,NG"), ",OK,NG");
        QCOMPARE(read(images, "file,label\na,NA\nb,None\nc,null"), ",None,null");
        VERIFY_CONTAINS(m_read.warnings().join(u' '), "--na class");
        QCOMPARE(read(images, "file,label\na,N/A\nb,cat\nc,dog", {.naIsLabel = true}), "N/A,cat,dog");
    }

    void annotatorsVote() {
        QCOMPARE(read("a.jpg,b.jpg,c.jpg", "annotation_id,annotator,choice,image\n1,1,x,a.jpg\n2,2,y,a."
                                           "jpg\n3,3,y,a.jpg\n4,1,x,b.jpg\n5,2,y,b.jpg\n"
                                           "6,1,\"{\"\"choices\"\": [\"\"x\"\", \"\"y, z\"\"]}\",c.jpg"),
                 "y,,x+y, z");
        VERIFY_CONTAINS(m_read.warnings().join(u' '), "get no label: 1, such as \"b.jpg\"");
    }

    void aListOfSplitsLeavesTheRulesLabels() {
        const Folder folder;
        const Scan scan = scanOf(numbered("cat/c%1.jpg", 6) + numbered("dog/d%1.jpg", 6));
        const Dataset before = makeDataset(scan, {}, m_job);
        const QStringList lists{
            folder.put("train.txt", (numbered("c%1", 5) + numbered("d%1", 5)).join(u'\n').toUtf8()),
            folder.put("test.txt", QByteArray("c6\nd6"))};
        Curation curation;
        edits::importLabels(readLabelFiles(lists, before, {}, m_job)).change(curation, before);
        const Dataset after = makeDataset(scan, {}, m_job, curation);
        QCOMPARE(describe(after), describe(before));
        QCOMPARE(after.counts, (std::array{8, 2, 2}));
    }

    void anOldWorkbookIsRead() {
        // BIFF2: its beginning, a size of 2 x 2, "id", "x", the number 7, "Ä" in Windows-1252, and its end.
        const QByteArray book = QByteArray::fromHex("0900040002001000"
                                                    "42000200e404"
                                                    "000008000000020000000200"
                                                    "04000a0000000000000000026964"
                                                    "04000900000001000000000178"
                                                    "02000900010000000000000700"
                                                    "040009000100010000000001c4"
                                                    "0a000000");
        QCOMPARE(outcome(false, "007.jpg", {{"t.xls", book}}), "Ä");
    }

    void aWorkbooksCellsAreWhatItShows() {
        const Folder folder;
        const QByteArray rows = inlineRows(",a,b,c,d,e,f,g") +
                                "<row r='5'><c r='B5' t='s'><v>1</v></c><c t='str'><f>A1</f><v>007</v></c><c "
                                "s='1'><v>45352</v></c>"
                                "<c s='2'><v>45352.5</v></c><c s='3'><v>0.30000000000000004</v></c><c r='H5' "
                                "t='b'><v>1</v></c></row>";
        const QByteArray book = workbookOf(
            {{"notes", inlineRows("x")}, {"data", rows}},
            "<si><t>x</t></si><si><r><t>Kä</t></r><r><rPr><b/></rPr><t>fer</t></r><rPh><t>y</t></rPh></si>");
        const SheetPointer sheet = readSheet(folder.put("t.xlsx", book), m_job);
        QCOMPARE(sheet->names.first(), "a");
        QCOMPARE(sheet->rows.first().line, 5);
        QCOMPARE(sheet->rows.first().cells,
                 QStringList({"Käfer", "007", "2024-03-01", "2024-03-01 12:00:00", "0.3", "", "TRUE"}));
        VERIFY_CONTAINS(sheet->warnings.join(u' '), "the largest, \"data\"");
        for (const auto& [name, bytes] : LabelFiles{{"cut.xlsx", book.first(book.size() / 2)},
                                                    {"bad.xlsx", workbookOf({{"a", "<row><c>"}})},
                                                    {"text.xls", "a,b\n1,2"}}
                                             .asKeyValueRange()) {
            VERIFY_REFUSED(readSheet(folder.put(name, bytes), m_job), Damaged, name);
        }
    }
};

PUPIL_SUITE(LabelFilesTest);

} // namespace

#include "label_files_test.moc"
