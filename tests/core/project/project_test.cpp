#include "core/base/files.h"
#include "core/project/location.h"
#include "core/project/project.h"
#include "core/sql/database.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

using namespace pupil;
using namespace pupil::test;

namespace {

class ProjectTest : public QObject {
    Q_OBJECT
    Job m_job;
    std::unique_ptr<Folder> m_home;
    QString m_photos;
    QString m_file;

    std::unique_ptr<Project> open(const QString& path) {
        auto project = std::make_unique<Project>(path, Project::Access::Edit, m_job);
        project->adopt(scanFolder(project->data().scan.root, m_job, {}, project->data().scan), m_job);
        return project;
    }
    QString stateOf(const QString& path) { return describe(open(path)->dataset()).join(u' '); }
    void move(const QString& from, const QString& to) const {
        makeFolder(QFileInfo(m_home->filePath(to)).path());
        QVERIFY(QDir(m_home->path()).rename(from, to));
    }
    void labelAll() {
        const auto project = open(m_photos);
        for (int id = 0; const char* name : {"x", "y", "z"}) {
            project->apply(edits::label({id++}, name), m_job);
        }
    }
    static void makeOld(const QString& path, int minutes) {
        QFile file(path);
        QVERIFY(file.open(QIODevice::Append) &&
                file.setFileTime(QDateTime::currentDateTime().addSecs(-60 * minutes),
                                 QFile::FileModificationTime));
    }
    void putLock(const QString& path, const QByteArray& holder, int minutesOld) const {
        makeOld(m_home->put(path, holder), minutesOld);
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<Folder>();
        for (int i = 1; i <= 3; ++i) {
            m_home->put(fill("photos/%1.png", i), scene(i));
        }
        m_photos = m_home->filePath("photos");
        m_file = m_photos + "/photos.pupil";
    }

    void lookingWritesNothingAndTheFirstChangeWritesEverything() {
        const QString odd = "'); DROP TABLE images; -- \"猫\" %1 ?";
        auto project = open(m_photos);
        QCOMPARE(QDir(m_photos).entryList(QDir::Files).size(), 3);
        project->setRules(
            {.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "(1|2)", .delimiter = "+"},
             .splitByFolders = false,
             .validShare = 0.3,
             .seed = 4'000'000'000,
             .groupPattern = "x",
             .multiLabel = true},
            m_job);
        for (const Edit& edit :
             {edits::label({0, 1}, odd), edits::renameClass("1", "one"), edits::deleteClass("2"),
              edits::markNoneOfThem({2}), edits::exclude({1}), edits::moveTo({0}, Split::Test),
              edits::dismiss({0}, 4), edits::recolourClass(odd, 0xabcdef)}) {
            project->apply(edit, m_job);
        }
        project->setSettings({{"epochs", 7}});
        project->recordRun(project->runsFolder() + "/a/model.safetensors");
        const ProjectData written = project->data();
        const QStringList shown = describe(project->dataset());
        project.reset();

        QCOMPARE(QDir(m_photos).entryList(QDir::Files),
                 QStringList({"1.png", "2.png", "3.png", "photos.pupil"}));
        const Project again(m_file, Project::Access::Edit, m_job);
        QCOMPARE(describe(again.dataset()), shown);
        QCOMPARE(again.data().scan.images, written.scan.images);
        QCOMPARE(again.data().rules, written.rules);
        QCOMPARE(again.data().curation, written.curation);
        QCOMPARE(again.data().settings, written.settings);
        QCOMPARE(again.data().runs, written.runs);
    }

    void imagesAddedWhileItIsClosedMoveNoOther() {
        m_home->putColoured("photos/red/", 20, {180, 0, 0});
        m_home->putColoured("photos/blue/", 20, {0, 0, 180});
        open(m_photos)->setRules({.seed = 3}, m_job);
        const auto before = splitsOf(open(m_photos)->dataset());
        m_home->putColoured("photos/red/more", 40, {170, 0, 0});
        const auto after = splitsOf(open(m_photos)->dataset());
        QCOMPARE(after.values().count(Split::Valid), 16);
        for (const auto& [path, split] : before.asKeyValueRange()) {
            QCOMPARE(after[path], split);
        }
    }

    void itMovesWithItsPhotosAndItsRuns() {
        labelAll();
        open(m_photos)->recordRun(m_file + "-runs/a/model.safetensors");
        // A copy, as on another system: new times, a lock left by a stranger, and the original still there.
        for (const QString& name : QDir(m_photos).entryList(QDir::Files)) {
            m_home->put("other place/写真/" + name, readFile(m_photos + u'/' + name, 1 << 20));
        }
        putLock("other place/写真/photos.pupil-lock", "1\npupil\nanother-machine\n", 6);
        const auto copy = open(m_home->filePath("other place/写真"));
        QCOMPARE(copy->dataset().root, m_home->filePath("other place/写真"));
        QCOMPARE(describe(copy->dataset()).join(u' '), "1.png:x 2.png:y 3.png:z");
        QCOMPARE(copy->data().runs[0], copy->runsFolder() + "/a/model.safetensors");
    }

    void itFindsItsPhotosWhenMovedAloneOrToldWhereTheyAre() {
        labelAll();
        move("photos/photos.pupil", "desktop/p.pupil");
        auto project = open(m_home->filePath("desktop/p.pupil"));
        QCOMPARE(project->dataset().root, m_photos);
        move("photos", "elsewhere");
        m_home->put("strangers/a.png", scene(8));
        VERIFY_REFUSED(project->adopt(scanFolder(m_home->filePath("strangers"), m_job), m_job), Mismatch,
                       m_home->filePath("strangers"));
        project->adopt(scanFolder(m_home->filePath("elsewhere"), m_job), m_job);
        project.reset();
        QCOMPARE(stateOf(m_home->filePath("desktop/p.pupil")), "1.png:x 2.png:y 3.png:z");
    }

    void labelsFollowContent() {
        labelAll();
        move("photos/1.png", "photos/swap");
        move("photos/2.png", "photos/1.png");
        move("photos/swap", "photos/sub/2.png");
        move("photos/3.png", "away.png");
        QCOMPARE(stateOf(m_photos), "sub/2.png:x 1.png:y 3.png:z?");
        QCOMPARE(open(m_photos)->dataset().total(), 2);
        move("away.png", "photos/back.png");
        m_home->put("photos/1.png", scene(9, {50, 50})); // retouched
        QVERIFY(QFile::copy(m_photos + "/back.png", m_photos + "/copy.png"));
        QCOMPARE(stateOf(m_photos), "sub/2.png:x 1.png:y back.png:z copy.png:");
    }

    void aScanCutShortMarksNothingAsMissing() {
        labelAll();
        const auto project = open(m_photos);
        Job stopped;
        stopped.finishEarly();
        project->adopt(scanFolder(m_photos, stopped, {}, project->data().scan), m_job);
        QCOMPARE(project->dataset().total(), 3);
    }

    void aSecondInstanceIsTurnedAwayUntilTheFirstCloses() {
        labelAll();
        auto first = open(m_file);
        QTest::qWait(50);
        VERIFY_REFUSED(open(m_photos), InUse, m_file);
        QCOMPARE(Project(m_file, Project::Access::Look, m_job).dataset().total(), 3);
        first.reset();
        QVERIFY_THROWS_NO_EXCEPTION(open(m_file));
    }

    void anotherMachinesLockHoldsUntilItIsNoLongerRenewed() {
        labelAll();
        putLock("photos/photos.pupil-lock", "1\npupil\nanother-machine\n", 4);
        VERIFY_REFUSED(open(m_file), InUse, m_file, "another machine");
        makeOld(m_file + "-lock", 6);
        QVERIFY_THROWS_NO_EXCEPTION(open(m_file));
    }

    void aCrashOnThisMachineLocksNobodyOut() {
        labelAll();
        auto crashed = open(m_file);
        const QByteArray holder = readFile(m_file + "-lock", 1 << 20); // its process number is in use
        crashed.reset();
        for (const QByteArray& left : {holder, QByteArray()}) {
            putLock("photos/photos.pupil-lock", left, 0);
            QVERIFY_THROWS_NO_EXCEPTION(open(m_file));
        }
    }

    void aHeldLockIsRenewed() {
        const QString path = m_home->filePath("lock");
        const FileLock lock(path, std::chrono::milliseconds(0), std::chrono::milliseconds(10));
        makeOld(path, 60);
        QTRY_VERIFY(QFileInfo(path).lastModified() > QDateTime::currentDateTime().addSecs(-600));
        QVERIFY(!lock.isTakenOver());
    }

    void aProjectThatWasTakenOverIsNotWritten() {
        labelAll();
        auto project = open(m_file);
        putLock("photos/photos.pupil-lock", "1\npupil\nanother-machine\n", 6);
        VERIFY_REFUSED(project->apply(edits::exclude({0}), m_job), InUse, m_file);
        project.reset();
        QCOMPARE(stateOf(m_photos), "1.png:x 2.png:y 3.png:z");
    }

    void twoInstancesOnAFreshFolderDoNotOverwriteEachOther() {
        auto first = open(m_photos);
        const auto second = open(m_photos);
        first->apply(edits::label({0}, "x"), m_job);
        VERIFY_REFUSED(second->apply(edits::label({1}, "y"), m_job), InUse, m_file);
        first.reset();
        VERIFY_REFUSED(second->apply(edits::label({1}, "y"), m_job), WouldOverwrite, m_file);
        QCOMPARE(stateOf(m_photos), "1.png:x 2.png: 3.png:");
    }

    void aReadOnlyProjectOpensAndCanBeSavedElsewhere() {
        labelAll();
        const Folder writable;
        for (const QString& folder : {m_home->path(), writable.path()}) {
            QFile::setPermissions(folder, QFile::Permissions(0x7777));
        }
        const ReadOnly guard(m_photos);
        auto project = open(m_file);
        VERIFY_CONTAINS(project->notice(), "photos.pupil: The project or its folder is read-only");
        VERIFY_REFUSED(project->apply(edits::exclude({0}), m_job), Unsupported, m_file, "Save project as");
        project->saveAs(writable.filePath("mine"));
        project->apply(edits::exclude({1}), m_job);
        project.reset();
        QCOMPARE(stateOf(writable.filePath("mine.pupil")), "1.png:x 2.png:y! 3.png:z");
    }

    void aReadOnlyFoldersProjectIsKeptElsewhere() {
        QFile::setPermissions(m_home->path(), QFile::Permissions(0x7777));
        const QByteArray usual = qgetenv("XDG_DATA_HOME");
        const auto restore = qScopeGuard([&] { qputenv("XDG_DATA_HOME", usual); });
        qputenv("XDG_DATA_HOME", m_home->filePath("data").toUtf8());
        const ReadOnly guard(m_photos);
        auto project = open(m_photos);
        project->apply(edits::label({0}, "x"), m_job);
        VERIFY_CONTAINS(project->notice(),
                        "photos is read-only, so the project is saved as " + m_home->filePath("data"));
        project.reset();
        QCOMPARE(stateOf(m_photos), "1.png:x 2.png: 3.png:");
    }

    void anActionThatDoesNotFitOnTheDiskChangesNothing() {
        labelAll();
        auto project = open(m_photos);
        {
            const FullDisk disk(1000);
            VERIFY_REFUSED(project->apply(edits::label({0}, "lost"), m_job), Disk, m_file);
        }
        QCOMPARE(project->history().title(History::Way::Undo), "");
        project->apply(edits::exclude({2}), m_job);
        project.reset();
        QCOMPARE(stateOf(m_photos), "1.png:x 2.png:y 3.png:z!");
    }

    void filesThatCannotBeOpenedAreNamedAndLeftAlone() {
        labelAll();
        const QByteArray whole = readFile(m_file, 1 << 20);
        VERIFY_REFUSED(open(m_home->put("cut.pupil", whole.first(5000))), Damaged, "cut.pupil");
        VERIFY_REFUSED(open(m_home->put("text.pupil", QByteArray(200, 'a'))), Damaged, "text.pupil");
        VERIFY_REFUSED(open(m_home->put("empty.pupil", QByteArray())), Damaged, "empty.pupil");
        VERIFY_REFUSED(open(m_home->filePath("absent.pupil")), Missing, "absent.pupil");
        VERIFY_REFUSED(open(m_home->filePath("absent")), Missing, m_home->filePath("absent"));
        VERIFY_REFUSED(open(m_home->path()), Ambiguous, "\"cut.pupil\"", "\"text.pupil\"");
        Database(m_file, {}).run("PRAGMA user_version = 6");
        const QByteArray newer = readFile(m_file, 1 << 20);
        VERIFY_REFUSED(open(m_file), NewerFormat, m_file, "6", "5");
        QVERIFY(readFile(m_file, 1 << 20) == newer);
    }

    void aProjectOfFormat4KeepsItsLabelsAndTakesMasks() {
        open(m_photos)->apply(edits::label({0}, "own"), m_job);
        for (const Database database(m_file, {}); const char* table : {"decisions", "found"}) {
            database.run(fill("ALTER TABLE %1 DROP COLUMN objects", table));
            database.run(fill("ALTER TABLE %1 DROP COLUMN masks", table));
            database.run("PRAGMA user_version = 4");
        }
        open(m_file)->setRules({.annotated = AnnotationKind::Masks}, m_job);
        open(m_file)->apply(edits::markNoneOfThem({0}), m_job);
        const Decision first = open(m_file)->data().curation.decisions.value(0);
        QCOMPARE(first.labels, QStringList{"own"});
        QCOMPARE(first.masks.boxes.size(), 1);
    }

    void anOlderProjectReadsLiterallyOnlyWhileItsChannelsNeedIt_data() {
        QTest::addColumn<int>("pages");
        QTest::addColumn<QList<int>>("channels");
        QTest::addColumn<bool>("staysLiteral");
        QTest::newRow("the same channels") << 1 << QList{0, 0, 0} << true;
        QTest::newRow("other channels") << 1 << QList{2, 1, 0} << false;
        QTest::newRow("other pages") << 3 << QList{2, 1, 0} << true;
        QTest::newRow("automatic channels") << 3 << QList<int>() << false;
    }

    void anOlderProjectReadsLiterallyOnlyWhileItsChannelsNeedIt() {
        QFETCH(const int, pages);
        QFETCH(const QList<int>, channels);
        QFETCH(const bool, staysLiteral);
        open(m_photos)->setRules({.exposure = {.channels = {0, 0, 0}}}, m_job);
        for (const Database database(m_file, {});
             const QString& statement :
             QStringList{"DROP TABLE found", "ALTER TABLE decisions DROP COLUMN objects",
                         "ALTER TABLE decisions DROP COLUMN masks",
                         "ALTER TABLE pictures DROP COLUMN is_mask", "PRAGMA user_version = 3"}) {
            database.run(statement);
        }
        const Depth old{.bits = 16, .full = 65535, .pages = pages};
        Database(m_file, {})
            .run("UPDATE pictures SET depth = ?", {QString::fromUtf8(QJsonDocument(toJson(old)).toJson())});
        auto project = open(m_file);
        DatasetRules rules = project->data().rules;
        QVERIFY(rules.exposure.isLiteral);
        rules.exposure.channels = channels;
        for (const quint32 seed : {1, 2}) { // the window goes on from its own copy of the rules
            rules.seed = seed;
            project->setRules(rules, m_job);
            QCOMPARE(project->dataset().exposure.isLiteral, staysLiteral);
        }
        project.reset();
        project = open(m_file);
        QCOMPARE(project->dataset().exposure.isLiteral, staysLiteral);
        QCOMPARE(project->dataset().items[0].depth.bits, staysLiteral ? 16 : 8);
    }

    /// Written out by hand, so that no change to the code can change it. It was saved on Windows.
    void theFirstReleasesFormatOpensWhole() {
        const QString statements = R"sql(PRAGMA application_id = 1349873772; PRAGMA user_version = 2;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE pictures (id INTEGER PRIMARY KEY, path TEXT, width INTEGER, height INTEGER, bytes INTEGER,
    modified INTEGER, hash INTEGER, sketch BLOB, copy_group INTEGER, missing INTEGER, depth TEXT);
CREATE TABLE decisions (picture INTEGER PRIMARY KEY, origin TEXT, labels TEXT, none_of_them INTEGER,
    split TEXT, presence TEXT, dismissed INTEGER);
CREATE TABLE dealt (picture INTEGER PRIMARY KEY, split TEXT);
CREATE TABLE classes (name TEXT PRIMARY KEY, colour INTEGER, key TEXT, kept INTEGER);
CREATE TABLE aliases (label TEXT PRIMARY KEY, class TEXT);
CREATE TABLE runs (id INTEGER PRIMARY KEY, model TEXT, finished TEXT, accuracy REAL);
INSERT INTO settings VALUES ('folder', '{"relative":"../photos","absolute":"D:/lab/photos","scanned":true}'),
    ('rules', '{"labels":null,"split_folders":null,"valid_share":0.25,"seed":3,"group_regex":"","multi_label":false}'),
    ('proposal', '{"labels":{"kind":"name-regex","level":1,"pattern":"^(.)","delimiter":"","every_match":false},
        "split_folders":false}'), ('training', '{"epochs":4}');
INSERT INTO pictures VALUES (0, 'old name.png', 1, 1, 3, 0, 8696274497037089104, zeroblob(258), 0, 0, NULL),
    (1, '2.png', 160, 120, 9, 0, 2, zeroblob(258), 0, 0, NULL), (2, '3.png', 160, 120, 9, 0, 3, zeroblob(258), 0, 0, NULL);
INSERT INTO decisions VALUES (0, 'hand', '["x"]', 0, 'test', 'included', 0), (2, 'rule', '[]', 0, NULL, 'excluded', 1);
INSERT INTO dealt VALUES (1, 'valid'); INSERT INTO classes VALUES ('empty', 255, 'e', 1);
INSERT INTO aliases VALUES ('2', 'two');
INSERT INTO runs VALUES (1, 'p.pupil-runs/a/model.safetensors', '2026-01-02T03:04:05Z', 0.75))sql";
        const QString file = m_home->put("projects/p.pupil", QByteArray());
        for (const Database database(file, {}); const QString& statement : statements.split(u';')) {
            database.run(statement);
        }
        m_home->put("photos/1.png", "abc"); // XXH3 gives it the hash above
        Scan known = Project(file, Project::Access::Look, m_job).data().scan;
        const auto project = open(file);
        QCOMPARE(describe(project->dataset()).join(u' '), "1.png:x 2.png:two 3.png:3!");
        QCOMPARE(splitsOf(project->dataset()).values(), QList({Split::Test, Split::Valid}));
        QCOMPARE(project->dataset().classes[1].style, ClassStyle({.colour = 255, .key = "e", .kept = true}));
        QCOMPARE(project->data().rules, DatasetRules({.validShare = 0.25,
                                                      .seed = 3,
                                                      .setsMasksAside = false,
                                                      .usesLabelFiles = false,
                                                      .mergesSpellings = false}));
        QCOMPARE(project->data().settings["epochs"], 4);
        QCOMPARE(project->data().runs[0], file + "-runs/a/model.safetensors");

        // A file whose depth is not known must be looked at once more, though it has not changed.
        const QString deep =
            m_home->put("photos/2.png", encode(cv::Mat(120, 160, CV_16U, cv::Scalar(300)), ".png"));

        known.images[1].bytes = QFileInfo(deep).size();
        known.images[1].modified = QFileInfo(deep).lastModified().toMSecsSinceEpoch();
        DatasetRules rules = project->data().rules;
        rules.exposure = {.range = IntensityRange{.low = 0.5, .high = 900}, .channels = {0, -1, 0}};
        project->setRules(rules, m_job);
        project->adopt(scanFolder(known.root, m_job, {}, known), m_job);
        QCOMPARE(project->dataset().items[1].depth.bits, 16);
        QCOMPARE(Database(file, {}).value("PRAGMA user_version").toInt(), 5);
        const Project again(file, Project::Access::Look, m_job);
        QCOMPARE(again.data().scan.images, project->data().scan.images);
        QCOMPARE(again.data().rules, rules);
        QCOMPARE(again.data().curation.decisions.value(0).labels, QStringList{"x"});
    }
};

PUPIL_SUITE(ProjectTest);

} // namespace

#include "project_test.moc"
