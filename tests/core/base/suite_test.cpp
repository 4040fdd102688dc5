#include "core/base/files.h"
#include "tests/support/suite.h"

#include <QProcess>

using namespace pupil;
using namespace pupil::test;

namespace {

/// Run only by the suite below, which says in a variable where it is to skip or fail.
class Specimen : public QObject {
    Q_OBJECT

    static void act(const QString& place) {
        const QStringList wishes = qEnvironmentVariable("PUPIL_SPECIMEN").split(u' ');
        QVERIFY(!wishes.contains("fail-" + place));
        if (wishes.contains(place)) {
            QSKIP(qPrintable("No " + place + " (here)."));
        }
    }

private Q_SLOTS:
    void initTestCase() { act("start"); }
    void first() { act("first"); }
    void second() { act("second"); }
};

const bool specimenIsRegistered = registerSuite("specimen", []() -> QObject* { return new Specimen; });

class SuiteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void skipsAreShown_data() {
        QTest::addColumn<QString>("wishes");
        QTest::addColumn<int>("status");
        QTest::addColumn<QStringList>("skips");
        const QString first = "specimen::first(): No first (here).";
        const QString second = "specimen::second(): No second (here).";
        QTest::newRow("none") << "" << 0 << QStringList();
        QTest::newRow("some") << "second" << 0 << QStringList{second};
        QTest::newRow("all") << "first second" << 77 << QStringList{first, second};
        QTest::newRow("at the start")
            << "start" << 77 << QStringList{"specimen::initTestCase(): No start (here)."};
        QTest::newRow("beside a failure") << "first fail-second" << 1 << QStringList{first};
    }
    void skipsAreShown() {
        QFETCH(const QString, wishes);
        QFETCH(const QStringList, skips);
        const QTemporaryDir folder;
        const QString log = folder.filePath("skips");
        writeFile(log, "earlier\n");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PUPIL_SPECIMEN", wishes);
        environment.insert("PUPIL_SKIP_LOG", log);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationFilePath(), {"specimen"});
        QVERIFY(process.waitForFinished(120'000));

        QTEST(process.exitCode(), "status");
        QCOMPARE(QString(readFile(log, 1 << 20)).trimmed().split(u'\n'), QStringList{"earlier"} + skips);
        const QString lastLine = QString(process.readAllStandardOutput()).trimmed().section(u'\n', -1);
        QCOMPARE(lastLine == "Skipped: " + QString::number(skips.size()), !skips.isEmpty());
    }

    void aRefusalNeedsItsKindAndAllItsFacts() {
        const auto refuse = [] { throw Error("No 7.", "Try 8.", Error::Kind::Missing).about("a.png"); };
        QCOMPARE(unlessRefused(refuse, Error::Kind::Missing, {"a.png", "7", "8"}), QString());
        QCOMPARE_NE(unlessRefused(refuse, Error::Kind::Missing, {"a.png", "9"}), QString());
        QCOMPARE_NE(unlessRefused(refuse, Error::Kind::Damaged, {}), QString());
        QCOMPARE_NE(unlessRefused([] {}, Error::Kind::Missing, {}), QString());
    }
};

PUPIL_SUITE(SuiteTest);

} // namespace

#include "suite_test.moc"
