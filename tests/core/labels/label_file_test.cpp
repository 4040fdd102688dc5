#include "core/base/files.h"
#include "core/base/random.h"
#include "core/labels/label_export.h"
#include "core/labels/label_file.h"
#include "core/project/edits.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDirListing>

using namespace pupil;
using namespace pupil::test;

namespace {

const DatasetRules noRule{.labels = LabelRule{.kind = LabelRule::Kind::None}};

class LabelFileTest : public QObject {
    Q_OBJECT
    Job m_job;
    Folder m_folder;
    const QStringList m_paths{"img/1.jpg", "img/2.jpg", "img/é 3.png"};

    LabelFile read(const QByteArray& bytes, const QStringList& paths, const LabelFileOptions& options = {}) {
        const LabelFile found =
            readLabelFiles({m_folder.put("t.csv", bytes)}, datasetOf(paths, noRule), options, m_job);
        return found.doubt ? throw Error(*found.doubt) : found;
    }

    /// Each image's labels joined by "+", and the images by ",".
    QString labelsFrom(const QByteArray& bytes, const LabelFileOptions& options = {},
                       QStringList paths = {}) {
        paths = paths.isEmpty() ? m_paths : paths;
        const LabelFile found = read(bytes, paths, options);
        QStringList labels;
        for (int id = 0; id < paths.size(); ++id) {
            labels << (found.entries[id].noneOfThem ? "-" : found.entries[id].labels.join(u'+'));
        }
        return labels.join(u',');
    }

private Q_SLOTS:
    void filesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto add = [](const char* name, const QByteArray& bytes) { QTest::newRow(name) << bytes; };
        const QByteArray clean = "file,label\n1.jpg,cat\n2.jpg,big dog\né 3.png,cat\n";
        const auto with = [&](const char* a, const char* b) { return QByteArray(clean).replace(a, b); };
        add("clean", clean);
        add("semicolons", with(",", ";"));
        add("tabs", with(",", "\t"));
        add("bars", with(",", "|"));
        add("Excel", "\xEF\xBB\xBFsep=,\r\n" + with("\n", "\r\n"));
        add("old Mac", with("\n", "\r"));
        add("UTF-16", QStringEncoder(QStringEncoder::Utf16LE,
                                     QStringEncoder::Flag::WriteBom)(QString::fromUtf8(with(",", "\t"))));
        add("title and empty rows", "Labels of May, by lab 3\n,\n\n" + with("\n", "\n,\n\n"));
        add("padded", with(",", " , "));
        add("empty columns", with("\n", ",,\n"));
        add("no header", clean.mid(11).chopped(1));
        add("title but no header", "Pets\n" + clean.mid(11));
        add("header repeated", with("2.jpg", "file,label\n2.jpg"));
        add("row repeated", clean + "1.jpg,cat\n");
        add("unusual header", with("file,label", "Bild,Tierart"));
        add("first file absent", with("label\n", "label\n0.jpg,cow\n"));
        add("decomposed accent", with("é", "e\xCC\x81"));
        add("row numbers that look like names",
            "id,Bild,label\n1,2.jpg,big dog\n2,1.jpg,cat\n3,é 3.png,cat\n");
        add("pandas", ",id,label\n1,2,big dog\n2,1,cat\n3,é 3,cat\n");
        add("labels first, more columns",
            "\"Class\",width,\"Image Name\"\ncat,5,1.JPG\n\"big dog\",6,./IMG/2.jpg\ncat,7,É 3.png\n");
        add("another machine",
            "path,label\nC:\\Users\\x\\img\\1.jpg,cat\n/home/y/old/2.jpg,big dog\nimg\\é 3.png,cat\n");
        add("totals and exponents",
            "id,cat,big dog\n(text),(0/1),(0/1)\n1,1e0,0\n2,0,1.00E+00\né 3,1,0\nTotal,2,1\n");
        add("a column per class", "id,cat,big dog\n1,1,0\n2,0.0,1.0\né 3,TRUE,FALSE\n");
    }
    void filesAsPeopleSaveThem() {
        QFETCH(const QByteArray, bytes);
        QCOMPARE(labelsFrom(bytes), "cat,big dog,cat");
    }

    void severalLabels_data() {
        QTest::addColumn<QByteArray>("bytes");
        for (const char* cell : {"sea sun", "sea\u00a0sun", "sea;sun", "sea|sun", "\"sea, sun\"", "sun+sea",
                                 "\"['sea', 'sun']\""}) {
            QTest::newRow(cell) << "id,tags\n1,sea\n2,sun\né 3," + QByteArray(cell);
        }
        QTest::newRow("commas within semicolons") << QByteArray("id;tags\n1;sea\n2;sun\né 3;sea,sun");
        QTest::newRow("ticks") << QByteArray("id,sun,sea\n1,,x\n2,x,\né 3,x,x");
    }
    void severalLabels() {
        QFETCH(const QByteArray, bytes);
        QCOMPARE(labelsFrom(bytes), "sea,sun,sea+sun");
    }

    void namesWithSpacesOrCommasStayWhole() {
        QCOMPARE(labelsFrom("f,l\n1,red fox\n2,grey fox\né 3,\"tench, Tinca tinca\""),
                 "red fox,grey fox,tench, Tinca tinca");
    }

    void aMissingValueFromRIsNoLabel() {
        QCOMPARE(labelsFrom("\"\",\"f\",\"l\"\n\"1\",\"1.jpg\",NA\n\"2\",\"2.jpg\",\"a\""), ",a,");
    }

    void aRowOfZerosIsNoneOfTheClasses() { QCOMPARE(labelsFrom("id,a,b\n1,1,1\n2,0,0\né 3,,"), "a+b,-,"); }

    void optionsSettleDoubts() {
        const QByteArray lions = "id,name\n1,sea\n2,lion\né 3,sea lion\n4,polar bear";
        VERIFY_REFUSED(labelsFrom(lions), Ambiguous, "t.csv", "\"sea lion\"", "--label-delimiter");
        QCOMPARE(labelsFrom(lions, {.delimiter = ""}), "sea,lion,sea lion");
        const QByteArray columns = "id,breed,colour\n1,pug,tan";
        VERIFY_REFUSED(labelsFrom(columns), Ambiguous, "\"breed\", \"colour\"", "--label-column");
        QCOMPARE(labelsFrom(columns, {.column = "Colour"}), "tan,,");
        QCOMPARE(labelsFrom(columns, {.column = "2"}), "pug,,");
        const QByteArray ticks = "id,a,b,age\n1,1,0,7\n2,1,1,9";
        VERIFY_REFUSED(labelsFrom(ticks), Ambiguous, "row 2", "\"7\"", "\"age\"");
        QCOMPARE(labelsFrom(ticks, {.column = columnPerClass}), "a,a+b,");
        const QByteArray twice = "id,label\r\n1,sea\r\n\r\n1,sun";
        VERIFY_REFUSED(labelsFrom(twice), Mismatch, "2 and 4", "\"1\"", "--multi-label");
        QCOMPARE(labelsFrom(twice, {.multiLabel = true}), "sea+sun,,");
    }

    void faultsAreNamed() {
        VERIFY_REFUSED(labelsFrom("\xEF\xBB\xBFid,label\n1,caf\xe9\n"), Damaged, "t.csv", "UTF-8");
        VERIFY_REFUSED(labelsFrom("id,label\n1,\"cat\n2,dog\n"), Damaged, "t.csv", "row 2");
        VERIFY_REFUSED(labelsFrom("id,label\n1,cat\n2,cat,dog\n"), Damaged, "t.csv", "Row 3", "3 cells");
        VERIFY_REFUSED(labelsFrom("id,label\n7,cat\n"), Mismatch, "t.csv");
        VERIFY_REFUSED(labelsFrom(""), Mismatch, "t.csv");
        VERIFY_REFUSED(labelsFrom("id,label\n1.jpg,cat", {}, {"a/1.jpg", "b/1.jpg"}), Ambiguous, "Row 2",
                       "\"1.jpg\"");
    }

    void aRowNeverLabelsAnotherFoldersImage() {
        const LabelFile found = read("f,l\ncats/1.jpg,cat\ncats/2.jpg,cat\nold/3.jpg,cow\n/x/dogs/3.jpg,dog",
                                     {"cats/2.jpg", "dogs/1.jpg", "dogs/3.jpg"});
        QCOMPARE(found.rowsWithoutFile, QStringList({"cats/1.jpg", "old/3.jpg"}));
        QCOMPARE(found.filesWithoutRow, QStringList{"dogs/1.jpg"});
        QCOMPARE(found.entries[2].labels, QStringList{"dog"});
    }

    void anExportIsHarmlessInASpreadsheetAndReadsBack() {
        const QStringList names{"=cmd|' /C calc'!A0", "+1",  "-2", "@a",    "'=b",
                                "say \"hi\"",         "a,b", "猫", "target"};
        Random random{3};
        for (int trial = 0; trial < 30; ++trial) {
            const bool several = trial % 2 == 1;
            const Scan scan = scanOf(numbered("=x,\"/%1.jpg", 40));
            Curation curation;
            for (int id = 1; id < 40; ++id) {
                const QStringList labels{names[random.below(9)], names[random.below(9)]};
                curation.decisions[id] = {.origin = Origin::Hand, .labels = labels.mid(several ? 0 : 1)};
            }
            const Dataset dataset = makeDataset(scan, noRule, m_job, curation);
            const QString file = m_folder.filePath("out.csv");
            QCOMPARE(exportLabelFile(dataset, file, m_job), 40);
            QVERIFY(!QString::fromUtf8(readFile(file, 1 << 20))
                         .contains(QRegularExpression("(^|\n|[^\"]\",)\"?[=+@-]")));

            const Dataset blank = makeDataset(scan, noRule, m_job);
            Curation imported;
            edits::importLabels(readLabelFiles({file}, blank, {}, m_job)).change(imported, blank);
            const Dataset back = makeDataset(scan, {.labels = noRule.labels, .seed = 5}, m_job, imported);
            QCOMPARE(describe(back), describe(dataset));
            QCOMPARE(splitsOf(back), splitsOf(dataset));
        }
    }

    void classFoldersHaveSafeNamesAndLoseNoImage() {
        const Folder photos;
        const Folder out;
        photos.putRedAndBlue(3);
        Curation curation;
        for (int id = 0; const char* name : {"..", "a/b", "A_b", "CON", "CON", "CON"}) {
            curation.decisions[id++] = {.origin = Origin::Hand, .labels = {name}};
        }
        curation.decisions[0].labels << "CON";
        curation.decisions[4].presence = Presence::Excluded;
        const Dataset dataset = makeDataset(scanFolder(photos.path(), m_job), {}, m_job, curation);
        QCOMPARE(exportFolders(dataset, out.path(), m_job), 6);
        QStringList files;
        for (const auto& entry : QDirListing(out.path(), QDirListing::IteratorFlag::Recursive |
                                                             QDirListing::IteratorFlag::FilesOnly)) {
            files << QDir(out.path()).relativeFilePath(entry.filePath());
        }
        files.sort();
        QCOMPARE(files, QStringList({"A_b (2)/3.png", "_CON/1 (2).png", "_CON/1.png", "_CON/3.png",
                                     "__/1.png", "a_b/2.png"}));
        VERIFY_REFUSED(exportFolders(dataset, out.path(), m_job), WouldOverwrite, out.path());

        VERIFY_REFUSED(exportFolders(dataset, photos.filePath("new"), m_job), WouldOverwrite,
                       photos.filePath("new"));
    }

    void theRealScenesHaveFiveClasses() {
        SKIP_WITHOUT_REAL_DATA();
        const Dataset dataset = makeDataset(scanFolder(realData("scenes"), m_job), noRule, m_job);
        const LabelFile found = readLabelFiles({realData("scenes/labels.csv")}, dataset, {}, m_job);
        QCOMPARE(found.entries.size(), 500);
        QCOMPARE(std::ranges::count_if(found.entries,
                                       [](const LabelEntry& entry) { return entry.labels.size() > 1; }),
                 114);
    }
};

PUPIL_SUITE(LabelFileTest);

} // namespace

#include "label_file_test.moc"
