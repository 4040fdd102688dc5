#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/live/verdict_log.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace pupil;
using namespace pupil::test;

namespace {

class VerdictLogTest : public QObject {
    Q_OBJECT
    const QStringList m_headers{"path", "label", "file_stamp"};
    const QByteArray m_header = "\xEF\xBB\xBF\"path\",\"label\",\"file_stamp\"\r\n";
    std::unique_ptr<Folder> m_folder;
    QString m_path;

    static QByteArray rowOf(const QString& file) { return csvLine({file, "grün, \"x\"", "s"}); }
    static void add(VerdictLog& log, const QString& file) {
        log.add(file, "s", rowOf(file));
        log.flush();
    }
    [[nodiscard]] QByteArray content() const { return readFile(m_path, 1 << 20); }
private Q_SLOTS:
    void init() {
        m_folder = std::make_unique<Folder>();
        m_path = m_folder->filePath("log.csv");
    }

    void rowsFollowTheDialectThatItWasSavedIn_data() {
        QTest::addColumn<QByteArray>("saved");
        QTest::addColumn<QByteArray>("appended");
        const auto addRow = [](const char* name, const QString& saved, const QString& appended,
                               QStringConverter::Encoding encoding = QStringConverter::Utf8) {
            QTest::newRow(name) << QByteArray(QStringEncoder(encoding)(saved))
                                << QByteArray(QStringEncoder(encoding)(appended));
        };
        const QString mark(QChar::ByteOrderMark);
        const QString row = R"("/b"%1"grün, ""x"""%1"s")";
        addRow("LF and no mark", "path,label,file_stamp\n/a,x,s\n", row.arg(',') + '\n');
        addRow("CR", "path,label,file_stamp\r/a,x,s\r", row.arg(',') + '\r');
        addRow("no last line end", "path,label,file_stamp\n\"/a\",\"x\",\"s\"", '\n' + row.arg(',') + '\n');
        addRow("semicolons", mark + "path;label;file_stamp\r\n/a;x;s\r\n", row.arg(';') + "\r\n");
        addRow("UTF-16 and tabs", mark + "path\tlabel\tfile_stamp\r\n/a\tx\ts\r\n", row.arg('\t') + "\r\n",
               QStringConverter::Utf16LE);
        addRow("a column of the user's", "path,label,file_stamp,note\n\"/a\",x,s,",
               '\n' + row.arg(',') + ",\n");
        addRow("a note of the user's", "path,label,file_stamp\n/a,x,s\n\"my note\"",
               '\n' + row.arg(',') + '\n');
    }

    void rowsFollowTheDialectThatItWasSavedIn() {
        QFETCH(QByteArray, saved);
        QFETCH(QByteArray, appended);
        {
            VerdictLog log(m_path, m_headers);
            add(log, "/a");
            writeFile(m_path, saved); // by renaming
            add(log, "/b");
        }
        QCOMPARE(content(), saved + appended);
        const VerdictLog again(m_path, m_headers);
        QVERIFY(again.has("/a", "s") && again.has("/b", "s") && !again.has("/b", "t"));
        QCOMPARE(content(), saved + appended);
    }

    void rowsThatASaveDropsComeBack() {
        VerdictLog log(m_path, m_headers);
        for (const char* file : {"/a", "/b", "/c", "/d"}) {
            add(log, file);
        }
        writeFile(m_path, m_header + rowOf("/b")); // opened after /b, and /a was deleted by hand
        log.flush();
        QCOMPARE(content(), m_header + rowOf("/b") + rowOf("/c") + rowOf("/d"));
        QVERIFY(QFile::rename(m_path, m_folder->filePath("yesterday.csv")));
        add(log, "/e");
        QCOMPARE(content(), m_header + rowOf("/e"));
    }

    void itGoesOnAfterACutAtAnyByte() {
        const QByteArray first = m_header + rowOf("/a");
        const QByteArray whole = first + rowOf("/b");
        for (qsizetype length = 0; length <= whole.size(); ++length) {
            // After a power cut a file may have its length, and zeros for what did not arrive.
            const QByteArray zeros(length > first.size() && length % 2 == 0 ? 9 : 0, '\0');
            m_folder->put("log.csv", whole.first(length) + zeros);
            VerdictLog log(m_path, m_headers);
            QCOMPARE(log.has("/b", "s"), length >= whole.size() - 2);
            for (const char* file : {"/a", "/b"}) {
                if (!log.has(file, "s")) {
                    add(log, file);
                }
            }
            QCOMPARE(content(), whole);
        }
    }

    void rowsWaitWhileTheDiskIsFullOrTheFolderAway() {
        m_path = m_folder->put("share/log.csv", m_header);
        VerdictLog log(m_path, m_headers);
        {
            const FullDisk disk(m_header.size() + 10);
            VERIFY_REFUSED(add(log, "/a"), Disk, "log.csv");
        }
        QVERIFY(QDir(m_folder->path()).rename("share", "away"));
        VERIFY_REFUSED(add(log, "/b"), Missing, "log.csv");
        QVERIFY(QDir(m_folder->path()).rename("away", "share"));
        log.flush();
        QCOMPARE(content(), m_header + rowOf("/a") + rowOf("/b"));
    }

    void aSecondWatchIsRefusedUntilTheFirstEnds() {
        auto first = std::make_unique<VerdictLog>(m_path, m_headers);
        VERIFY_REFUSED(VerdictLog(m_path, m_headers), InUse, "log.csv");
        first.reset();
        QCOMPARE(errorOf([&] { const VerdictLog second(m_path, m_headers); }), "");
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::Files), QStringList{"log.csv"});
    }

    void otherFilesAreLeftAlone() {
        const QByteArrayList others{"path,label\n\"/a\",\"torn",
                                    "label,path,file_stamp\n",
                                    "notes",
                                    encode(scene(1), ".png"),
                                    "path,label,file_stamp\n/part,gr\xFCn,s\n",
                                    m_header + "\"/open\r\n/a,x,s\r\n"};
        for (const QByteArray& other : others) {
            QFile::remove(m_path);
            {
                VerdictLog log(m_path, m_headers);
                writeFile(m_path, other);
                VERIFY_CONTAINS(errorOf([&] { add(log, "/b"); }), "log.csv: ");
            }
            VERIFY_CONTAINS(errorOf([&] { const VerdictLog again(m_path, m_headers); }), "log.csv: ");
            QCOMPARE(content(), other);
        }
        VERIFY_REFUSED(VerdictLog(m_folder->put("empty.png", QByteArray()), m_headers), WouldOverwrite,
                       "empty.png", ".csv");
    }
};

PUPIL_SUITE(VerdictLogTest);

} // namespace

#include "verdict_log_test.moc"
