#include "core/dataset/scan.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace pupil;
using namespace pupil::test;

namespace {

QStringList pathsOf(const auto& entries) {
    QStringList paths;
    for (const auto& entry : entries) {
        paths << entry.path;
    }
    return paths;
}

class ScanTest : public QObject {
    Q_OBJECT
    const QByteArray m_jpeg = encode(noise({64, 48}, 1), ".jpg");
    Job m_job;

private Q_SLOTS:
    void keepsImagesListsTheUnreadableAndPassesOverLitter() {
        const Folder folder;
        const QStringList images{"top.JPG",   "2/.hidden.jpg", "2/a2.jpeg",
                                 "2/a10.jpg", "10/no end.jpg", "Ünï 猫/🐈"};
        for (const QString& path : images) {
            folder.put(path, path.contains("no end") ? m_jpeg.chopped(2) : m_jpeg);
        }
        for (const char* litter :
             {".DS_Store", "2/._a2.jpeg", "2/THUMBS.DB", "__MACOSX/2/a.jpg", "2/.ipynb_checkpoints/a.jpg"}) {
            folder.put(litter, m_jpeg);
        }
        folder.put("labels.csv", "image,label");
        folder.put("2/half.jpg", m_jpeg.first(m_jpeg.size() / 2));
        folder.put("2/raw.CR2", "II*");

        const Scan scan = scanFolder(folder.path() + "/2/..", m_job);
        QCOMPARE(scan.root, folder.path());
        QCOMPARE(pathsOf(scan.images), images);
        QCOMPARE(scan.images.first().size, QSize(64, 48));
        QCOMPARE(pathsOf(scan.unreadable), QStringList({"2/half.jpg", "2/raw.CR2"}));
        VERIFY_CONTAINS(scan.unreadable.first().reason, "damaged");
        QVERIFY(scan.complete);
    }

    void followsLinksButNotInCircles() {
        const Folder outside;
        outside.put("dog/1.jpg", m_jpeg);
        outside.put("set/cat/1.jpg", m_jpeg);
        const QString root = outside.filePath("set");
        makeLink(outside.filePath("dog"), root + "/dog");
        makeLink(root, root + "/cat/again");
        makeLink(outside.path(), root + "/up");
        makeLink(root + "/gone", root + "/broken.jpg");
        const Scan scan = scanFolder(root, m_job);
        QCOMPARE(pathsOf(scan.images), QStringList({"cat/1.jpg", "dog/1.jpg"}));
        QCOMPARE(pathsOf(scan.unreadable), QStringList({"cat/again", "up", "broken.jpg"}));
    }

    void listsNamesThatAreNotUnicode() {
        const Folder folder;
        std::error_code refused;
        const std::filesystem::path latin1 = folder.path().toStdString() + "/caf\xe9.jpg";
        std::filesystem::rename(folder.put("a.jpg", m_jpeg).toStdString(), latin1, refused);
        if (refused) {
            QSKIP("This file system takes only Unicode names.");
        }
        const Scan scan = scanFolder(folder.path(), m_job);
        std::filesystem::remove(latin1);
        VERIFY_CONTAINS(scan.unreadable.value(0).reason, "not valid Unicode");
    }

    void canFinishEarlyWithWhatItHas() {
        const Folder folder;
        folder.putRedAndBlue(5);
        Job job;
        const Scan scan = scanFolder(folder.path(), job, [&](const Scan& /*partial*/) { job.finishEarly(); });
        QCOMPARE(pathsOf(scan.images), QStringList{"blue/1.png"});
        QVERIFY(!scan.complete);
    }

    void namesAMissingFolder() {
        const Folder folder;
        VERIFY_REFUSED(scanFolder(folder.filePath("absent"), m_job), Missing, folder.filePath("absent"));
    }
};

PUPIL_SUITE(ScanTest);

} // namespace

#include "scan_test.moc"
