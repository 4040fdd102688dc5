#include "core/project/intake.h"
#include "core/project/project.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QtEndian>

using namespace pupil;
using namespace pupil::test;

namespace {

class IntakeTest : public QObject {
    Q_OBJECT
    Job m_job;
    Folder m_outside;
    const QByteArray m_png = encode(scene(1), ".png");

    /// The message, if it also leaves the folder as it was.
    QString refusalOf(const QByteArray& zip) {
        const Folder root;
        const QString message = errorOf(
            [&] { std::ignore = takeIn({m_outside.put("in.zip", zip)}, {.root = root.path()}, m_job); });
        return QDir(root.path()).isEmpty() ? message : "Something was left behind";
    }

private Q_SLOTS:
    void filesFoldersAndZipsAreCopiedOnceAndCanBeTakenBack() {
        const Folder root;
        root.put("cat/1.png", scene(10));
        Project project(root.path(), Project::Access::Edit, m_job);
        project.adopt(scanFolder(root.path(), m_job), m_job);
        const auto add = [&](const QStringList& paths, const QString& className) {
            const Intake intake = takeIn(paths, project.data().scan, m_job);
            project.add(intake.scan, intake.pictures, className, m_job);
            return intake.summary();
        };
        m_outside.put("dog/1.png", scene(11));
        m_outside.put("dog/notes.txt", "text");
        const QString zip = m_outside.put("more.ZIP", zipOf({{"owl\\1.png", m_png},
                                                             {"__MACOSX/owl/._1.png", "litter"},
                                                             {"1.png", encode(scene(13), ".png")}}));
        QCOMPARE(add({m_outside.filePath("dog"), m_outside.put("1.png", scene(12)), zip}, {}),
                 "Pictures added: 4. Other files, passed over: 1.");
        const QStringList added{"cat/1.png:cat", "Added pictures/1 (2).png:", "Added pictures/1.png:",
                                "Added pictures/dog/1.png:dog", "Added pictures/owl/1.png:owl"};
        QCOMPARE(describe(project.dataset()), added);

        QCOMPARE(add({m_outside.filePath("1.png"), root.filePath("cat/1.png")}, "lynx"),
                 "Pictures added: 0. Already in the project: 2.");
        QCOMPARE(project.dataset().classes[1].total(), 2);
        project.step(History::Way::Undo, m_job);
        project.step(History::Way::Undo, m_job);
        project.adopt(scanFolder(root.path(), m_job), m_job);
        QCOMPARE(describe(project.dataset()), QStringList{"cat/1.png:cat"});
        project.step(History::Way::Redo, m_job);
        QCOMPARE(describe(project.dataset()), added);
        QVERIFY(QFile::exists(m_outside.filePath("dog/1.png")));
    }

    void pathsOutsideTheFolderAreRefusedByName() {
        for (const QString name : {"../x.png", "a/../../x.png", "/x.png", "C:/x.png", "a\\..\\..\\x.png"}) {
            VERIFY_CONTAINS(refusalOf(zipOf({{"fine.png", m_png}, {name, m_png}})),
                            "in.zip: The zip names a path outside its folder: \"" +
                                QString(name).replace(u'\\', u'/'));
        }
    }

    void aZipThatExpandsPastTheLimitIsRefusedByName() {
        const QByteArray zeros(100 << 20, 0);
        VERIFY_CONTAINS(
            refusalOf(zipOf({{"1.png", zeros}, {"2.png", zeros}, {"3.png", zeros}})),
            "in.zip: The zip expands past the limit of 256 MB for an archive of its size, at \"3.png\"");
    }

    void aZipThatUnderstatesASizeIsNotReadPastIt() {
        QByteArray zip = zipOf({{"fine.png", m_png}, {"big.png", QByteArray(1 << 20, 0)}});
        constexpr int sizeInHeader = 22;
        constexpr int sizeInContents = 24;
        qToLittleEndian<quint32>(100, zip.data() + zip.lastIndexOf("PK\3\4") + sizeInHeader);
        qToLittleEndian<quint32>(100, zip.data() + zip.lastIndexOf("PK\1\2") + sizeInContents);
        VERIFY_CONTAINS(refusalOf(zip), "\"big.png\" is damaged, or larger than it says");
        VERIFY_CONTAINS(refusalOf(zip.first(200)), "in.zip: The zip cannot be read");
    }

    void aLinkLoopInADroppedFolderEndsAndIsNamed() {
        const Folder root;
        const Folder dropped;
        dropped.put("a/1.png", scene(1));
        QVERIFY(QFile::link(dropped.path(), dropped.filePath("a/loop")));
        const Intake intake = takeIn({dropped.path()}, {.root = root.path()}, m_job);
        QCOMPARE(intake.copied, 1);
        VERIFY_CONTAINS(intake.summary(), "a/loop: This link leads back");
    }

    void aPictureOverThePixelLimitIsRefusedByName() {
        QByteArray bitmap = encode(scene(1), ".bmp");
        constexpr int widthAt = 18;
        qToLittleEndian<qint32>(100'000, bitmap.data() + widthAt);
        qToLittleEndian<qint32>(100'000, bitmap.data() + widthAt + 4);
        const Folder root;
        const Intake intake = takeIn({m_outside.put("vast.bmp", bitmap)}, {.root = root.path()}, m_job);
        VERIFY_CONTAINS(intake.summary(), "Pictures added: 0. Refused: 1. vast.bmp:");
        VERIFY_CONTAINS(intake.summary(), "limit");
        QVERIFY(QDir(root.path()).isEmpty());
    }

    void cancellingLeavesNothingBehind() {
        const Folder root;
        const Folder dropped;
        dropped.putRedAndBlue(5);
        Job job([&job](const Progress& progress) {
            if (progress.stage == "Adding pictures" && progress.done == 7) {
                job.cancel();
            }
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 std::ignore = takeIn({dropped.path()}, {.root = root.path()}, job));
        QVERIFY(QDir(root.path()).exists() && QDir(root.path()).isEmpty());
    }
};

PUPIL_SUITE(IntakeTest);

} // namespace

#include "intake_test.moc"
