#include "core/base/archive.h"
#include "core/base/files.h"
#include "core/base/random.h"
#include "tests/support/archives.h"
#include "tests/support/suite.h"

#include <QtEndian>

#include <clocale>

using namespace pupil;
using namespace pupil::test;

namespace {

using enum Archive::Format;

QByteArray randomBytes(int count, Random random) {
    QByteArray bytes(count, Qt::Uninitialized);
    std::ranges::generate(bytes, [&] { return static_cast<char>(random.next()); });
    return bytes;
}

class ArchiveTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    Archive opened(const QByteArray& bytes, Archive::Format format = Zip) {
        writeFile(m_folder.filePath("猫.archive"), bytes);
        return {m_folder.filePath("猫.archive"), format};
    }
    QMap<QString, QByteArray> unpacked(const QByteArray& bytes, Archive::Format format = Zip,
                                       qint64 limit = 1 << 30) {
        const Archive archive = opened(bytes, format);
        QMap<QString, QByteArray> files;
        archive.forEachFile(
            [&](const Archive::Entry& entry) { files[entry.path] = archive.read(entry, limit); });
        return files;
    }

private Q_SLOTS:
    void entriesAreReadInAnyOrderAndAgain() {
        QList<ArchivedFile> files;
        for (const int size : {0, 1, 65'536, 200'000, 7}) {
            files.append({.path = "a/" + QString::number(size), .content = randomBytes(size, {1})});
        }
        for (const auto& [bytes, format] : {std::pair(zipOf(files), Zip),
                                            {zipOf(files, "compression=store"), Zip},
                                            {zipOf(files, "zip64"), Zip},
                                            {tarOf(files), Tar}}) {
            const Archive archive = opened(bytes, format);
            QList<Archive::Entry> entries;
            archive.forEachFile([&](const Archive::Entry& entry) { entries << entry; });
            QCOMPARE(entries.size(), files.size());
            QVERIFY(!archive.next());
            for (const int i : {4, 4, 0, 1, 3, 2, 2, 3}) {
                QCOMPARE(entries[i].path, files[i].path);
                QCOMPARE(archive.read(entries[i], entries[i].bytes), files[i].content);
            }
            archive.extract(entries[3], m_folder.filePath("new/file"));
            QCOMPARE(readFile(m_folder.filePath("new/file"), 1 << 20), files[3].content);
        }
    }

    void linksAndFoldersAreNoFiles() {
        const QList<ArchivedFile> files{
            {.path = "link", .linksTo = "a"}, {.path = "a/"}, {.path = R"(a\b)", .content = "x"}};
        QCOMPARE(unpacked(zipOf(files)).keys(), QStringList{"a/b"});
        QCOMPARE(unpacked(tarOf(files), Tar).keys(), QStringList{"a/b"});
    }

    void namesSurviveAnyLocale() {
        const auto restore = qScopeGuard(
            [before = QByteArray(std::setlocale(LC_ALL, nullptr))] {      // NOLINT(concurrency-mt-unsafe)
                std::ignore = std::setlocale(LC_ALL, before.constData()); // NOLINT(concurrency-mt-unsafe)
            });
        QVERIFY(std::setlocale(LC_ALL, "C") != nullptr); // NOLINT(concurrency-mt-unsafe)
        const QString name = "猫/ß 🐈.png";
        QCOMPARE(unpacked(zipOf({{.path = name}})).keys(), QStringList{name});
        QCOMPARE(unpacked(tarOf({{.path = name}}), Tar).keys(), QStringList{name});
        // A name in ASCII has no mark, and keeps none when its bytes are replaced.
        const QByteArray unmarked = zipOf({{.path = "####.png"}});
        QCOMPARE(unpacked(QByteArray(unmarked).replace("####", "üß")).keys(), QStringList{"üß.png"});
        QCOMPARE(unpacked(QByteArray(unmarked).replace("####", "gr\x81n")).keys(), QStringList{"grün.png"});
    }

    void aPathOutsideItsFolderIsRefused() {
        for (const QString path : {"../x", "a/../../x", "/x", "C:/x", "a/.."}) {
            VERIFY_REFUSED(unpacked(zipOf({{.path = path}})), Unsupported, "猫.archive", path);
            VERIFY_REFUSED(unpacked(tarOf({{.path = path}}), Tar), Unsupported, "猫.archive", path);
        }
        QCOMPARE(unpacked(zipOf({{.path = "a../..b"}})).size(), 1);
    }

    void limitsAreKept() {
        const QByteArray zeros(129 << 20, '\0');
        const QList<ArchivedFile> files{{.path = "1.png", .content = zeros},
                                        {.path = "2.png", .content = zeros}};
        const auto list = [](const Archive& archive) {
            archive.forEachFile([](const Archive::Entry& /*entry*/) {});
        };
        VERIFY_REFUSED(list(opened(zipOf(files))), OverLimit, "256 MB", "2.png");
        VERIFY_REFUSED(list(opened(tarOf(files), Tar)), OverLimit, "256 MB", "2.png");
        VERIFY_REFUSED(
            unpacked(zipOf({{.path = "a.png", .content = zeros.first((1 << 20) + 1)}}), Zip, 1 << 20),
            OverLimit, "a.png", "1 MB");
    }

    void aPasswordIsRefused() {
        for (const char* options : {"encryption=zipcrypt", "encryption=aes256"}) {
            VERIFY_REFUSED(unpacked(zipOf({{.path = "a.png", .content = "abc"}}, options)), Unsupported,
                           "a.png");
        }
    }

    void damageIsRefused() {
        const QList<ArchivedFile> files{{.path = "a.png", .content = randomBytes(100'000, {2})}};
        for (const Archive::Format format : {Zip, Tar}) {
            const QByteArray bytes = format == Zip ? zipOf(files) : tarOf(files);
            VERIFY_REFUSED(unpacked(bytes.first(50'000), format), Damaged, "猫.archive");
            VERIFY_REFUSED(unpacked(QByteArray(2000, 'x'), format), Damaged, "猫.archive");
            VERIFY_REFUSED(unpacked(bytes, format == Zip ? Tar : Zip), Damaged, "猫.archive");
        }
        for (const char* options : {"compression=store", "compression=deflate"}) {
            VERIFY_REFUSED(unpacked(zipOf(files, options).replace(5000, 4, "oops")), Damaged, "a.png");
            for (const quint32 size : {100, 100'001}) {
                QByteArray zip = zipOf(files, options);
                qToLittleEndian(size, zip.data() + 22); // in the entry's header, and in the table of contents
                qToLittleEndian(size, zip.data() + zip.lastIndexOf("PK\1\2") + 24);
                VERIFY_REFUSED(unpacked(zip), Damaged, "a.png");
            }
        }
    }

    void aChangedByteGivesTheSameContentOrARefusal() {
        const QByteArray content = "pupil " + randomBytes(40, {3});
        const QByteArray sound =
            zipOf({{.path = "a.png", .content = content}, {.path = "b.png", .content = content}});
        int refused = 0;
        for (qsizetype place = 0; place < sound.size(); ++place) {
            QByteArray bytes = sound;
            bytes[place] = static_cast<char>(~bytes[place]);
            QByteArrayList contents;
            refused += errorOf([&] { contents = unpacked(bytes).values(); }).isEmpty() ? 0 : 1;
            QCOMPARE(contents.count(content), contents.size());
        }
        QCOMPARE_GT(refused, 2 * 40);
    }
};

PUPIL_SUITE(ArchiveTest);

} // namespace

#include "archive_test.moc"
