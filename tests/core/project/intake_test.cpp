#include "core/base/files.h"
#include "core/project/intake.h"
#include "core/project/project.h"
#include "tests/support/archives.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QDirListing>
#include <QScopeGuard>
#include <QtEndian>

#include <filesystem>

using namespace pupil;
using namespace pupil::test;

namespace {

class IntakeTest : public QObject {
    Q_OBJECT
    Job m_job;
    Folder m_outside;
    const QByteArray m_png = encode(scene(1), ".png");

    /// Fails the test if a refusal leaves anything in the folder.
    void takeInZip(const QByteArray& zip) {
        const Folder root;
        const auto check = qScopeGuard([&] { QVERIFY(QDir(root.path()).isEmpty()); });
        std::ignore = takeIn({m_outside.put("in.zip", zip)}, {.root = root.path()}, m_job);
    }

    /// As the next command or window finds it.
    QStringList stateOf(const QString& root, Project::Access access) {
        Project project(root + "/p.pupil", access, m_job);
        project.adopt(scanFolder(root, m_job, {}, project.data().scan), m_job);
        return describe(project.dataset());
    }

    std::unique_ptr<Project> projectWithACat(const Folder& root) {
        root.put("cat/1.png", scene(10));
        auto project = std::make_unique<Project>(root.path(), Project::Access::Edit, m_job);
        project->adopt(scanFolder(root.path(), m_job), m_job);
        project->saveAs(root.filePath("p.pupil"));
        return project;
    }

    /// What a kill at this moment would leave.
    static std::unique_ptr<Folder> remainsOf(const Folder& root) {
        auto copy = std::make_unique<Folder>();
        std::filesystem::copy(QDir(root.path()).filesystemPath(), QDir(copy->path()).filesystemPath(),
                              std::filesystem::copy_options::recursive);
        return copy;
    }

    static QStringList stagingIn(const Folder& root) {
        return QDir(root.path()).entryList({"._*"}, QDir::Dirs | QDir::Hidden);
    }

private Q_SLOTS:
    void filesFoldersAndZipsAreCopiedOnceAndCanBeTakenBack() {
        const Folder root;
        root.put("cat/1.png", scene(10));
        Project project(root.path(), Project::Access::Edit, m_job);
        project.adopt(scanFolder(root.path(), m_job), m_job);
        const auto add = [&](const QStringList& paths, const QString& className) {
            const Intake intake = takeIn(paths, project.data().scan, m_job);
            project.add(intake, className, m_job);
            return intake.summary();
        };
        m_outside.put("dog/1.png", scene(11));
        m_outside.put("dog/notes.txt", "text");
        const QString zip = m_outside.put("more.ZIP", zipOf({{"owl\\1.png", m_png},
                                                             {"__MACOSX/owl/._1.png", "litter"},
                                                             {"1.png", encode(scene(13), ".png")}}));
        QCOMPARE(add({m_outside.filePath("dog"), m_outside.put("1.png", scene(12)), zip}, {}),
                 "Images added: 4. Other files, passed over: 1.");
        const QStringList added{"cat/1.png:cat", "Added pictures/1 (2).png:", "Added pictures/1.png:",
                                "Added pictures/dog/1.png:dog", "Added pictures/owl/1.png:owl"};
        QCOMPARE(describe(project.dataset()), added);

        QCOMPARE(add({m_outside.filePath("1.png"), root.filePath("cat/1.png")}, "lynx"),
                 "Images added: 0. Already in the project: 2.");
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
            VERIFY_REFUSED(takeInZip(zipOf({{"fine.png", m_png}, {name, m_png}})), Unsupported, "in.zip",
                           u'"' + QString(name).replace(u'\\', u'/'));
        }
    }

    void aZipThatExpandsPastTheLimitIsRefusedByName() {
        const QByteArray zeros(100 << 20, 0);
        VERIFY_REFUSED(takeInZip(zipOf({{"1.png", zeros}, {"2.png", zeros}, {"3.png", zeros}})), OverLimit,
                       "in.zip", "256 MB", "\"3.png\"");
    }

    void aZipThatUnderstatesASizeIsNotReadPastIt() {
        QByteArray zip = zipOf({{"fine.png", m_png}, {"big.png", QByteArray(1 << 20, 0)}});
        constexpr int sizeInHeader = 22;
        constexpr int sizeInContents = 24;
        qToLittleEndian<quint32>(100, zip.data() + zip.lastIndexOf("PK\3\4") + sizeInHeader);
        qToLittleEndian<quint32>(100, zip.data() + zip.lastIndexOf("PK\1\2") + sizeInContents);
        VERIFY_REFUSED(takeInZip(zip), Damaged, "in.zip", "big.png");
        VERIFY_REFUSED(takeInZip(zip.first(200)), Damaged, "in.zip");
    }

    void aLinkLoopInADroppedFolderEndsAndIsNamed() {
        const Folder root;
        const Folder dropped;
        dropped.put("a/1.png", scene(1));
        makeLink(dropped.path(), dropped.filePath("a/loop"));
        const Intake intake = takeIn({dropped.path()}, {.root = root.path()}, m_job);
        QCOMPARE(intake.copied, 1);
        VERIFY_CONTAINS(intake.summary(), "a/loop: This link leads back");
    }

    void anImageOverThePixelLimitIsRefusedByName() {
        QByteArray bitmap = encode(scene(1), ".bmp");
        constexpr int widthAt = 18;
        qToLittleEndian<qint32>(100'000, bitmap.data() + widthAt);
        qToLittleEndian<qint32>(100'000, bitmap.data() + widthAt + 4);
        const Folder root;
        const QString summary =
            takeIn({m_outside.put("vast.bmp", bitmap)}, {.root = root.path()}, m_job).summary();
        QVERIFY2(summary.contains("Images added: 0. Refused: 1. vast.bmp:"), qPrintable(summary));
        QVERIFY2(summary.contains("limit"), qPrintable(summary));
        QVERIFY(QDir(root.path()).isEmpty());
    }

    void aKillAtAnyMomentAddsAllOrNothing() {
        const Folder root;
        const Folder dropped;
        dropped.put("new/1.png", scene(1));
        dropped.put("new/2.png", scene(2));
        const auto project = projectWithACat(root);
        std::vector<std::unique_ptr<Folder>> early;
        Job job([&](const Progress& /*progress*/) { early.push_back(remainsOf(root)); });
        const Intake intake = takeIn({dropped.filePath("new")}, project->data().scan, job);
        const auto halfMoved = remainsOf(root);
        early.push_back(remainsOf(root));
        project->add(intake, "dog", m_job);
        for (const auto& remains : early) {
            QCOMPARE(stateOf(remains->path(), Project::Access::Look), QStringList{"cat/1.png:cat"});
            QCOMPARE(stateOf(remains->path(), Project::Access::Edit), QStringList{"cat/1.png:cat"});
            QCOMPARE(stagingIn(*remains), QStringList());
        }

        halfMoved->put("p.pupil", readFile(project->file(), 1 << 20));
        QVERIFY(QDir(root.filePath("Added pictures")).removeRecursively()); // or the copy would look there
        const QString first = "Added pictures/new/1.png";
        QVERIFY(QDir(halfMoved->path()).mkpath("Added pictures/new"));
        QVERIFY(QDir(halfMoved->path()).rename(stagingIn(*halfMoved).value(0) + u'/' + first, first));
        for (const auto access : {Project::Access::Look, Project::Access::Edit}) {
            QCOMPARE(stateOf(halfMoved->path(), access),
                     QStringList({"cat/1.png:cat", first + ":dog", "Added pictures/new/2.png:dog"}));
        }
        QCOMPARE(stagingIn(*halfMoved), QStringList());
    }

    void aKilledCommandAddsAllOrNothing() {
        const Folder root;
        const Folder dropped;
        dropped.putRedAndBlue(100);
        projectWithACat(root);
        QProcess process;
        start(process, {"project", root.path(), "--add", dropped.path(), "--class", "dog"});
        while (!process.waitForFinished(1)) {
            if (QDirListing files(root.path(), {"3.png"},
                                  QDirListing::IteratorFlag::Recursive |
                                      QDirListing::IteratorFlag::IncludeHidden);
                files.begin() != files.end()) {
                process.kill();
            }
        }
        const QStringList state = stateOf(root.path(), Project::Access::Edit);
        QVERIFY(state.size() == 1 || state.filter(":dog").size() == 200);
        QCOMPARE(stagingIn(root), QStringList());
    }

    void aLabelFileIsPartOfTheSameStep() {
        const Folder root;
        projectWithACat(root);
        const QStringList command{"project", root.path(), "--add", m_outside.put("7.png", scene(7)),
                                  "--label-table"};
        const Outcome refused = run(command + QStringList{m_outside.put("torn.csv", "file,label\n\"7.png")});
        VERIFY_COMMAND_REFUSED(refused, Damaged, "torn.csv", "row 2");
        QCOMPARE(stateOf(root.path(), Project::Access::Look).size(), 1);
        QCOMPARE(run(command + QStringList{m_outside.put("fine.csv", "file,label\n7.png,owl\n")}).status, 0);
        QCOMPARE(stateOf(root.path(), Project::Access::Look).last(), "Added pictures/7.png:owl");
    }

    void imagesThatCannotReachTheirPlaceAreNotAdded() {
        const Folder root;
        const Folder dropped;
        dropped.put("new/1.png", scene(1));
        dropped.put("new/sub/2.png", scene(2));
        root.put("Added pictures/new/sub", "a file in the way");
        const auto project = projectWithACat(root);
        const Intake intake = takeIn({dropped.filePath("new")}, project->data().scan, m_job);
        VERIFY_REFUSED(project->add(intake, "dog", m_job), Disk, root.filePath("Added pictures"));
        QCOMPARE(stateOf(root.path(), Project::Access::Look), QStringList{"cat/1.png:cat"});
    }

    void openingLeavesAnotherPupilsCopiesAlone() {
        const Folder root;
        const Intake intake = takeIn({m_outside.put("8.png", scene(8))}, {.root = root.path()}, m_job);
        Project project(root.path(), Project::Access::Edit, m_job);
        project.add(intake, "dog", m_job);
        QVERIFY(QFile::exists(root.filePath("Added pictures/8.png")));
    }

    void cancellingLeavesNothingBehind() {
        const Folder root;
        const Folder dropped;
        dropped.putRedAndBlue(5);
        Job job([&job](const Progress& progress) {
            if (progress.stage == "Adding images" && progress.done == 7) {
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
