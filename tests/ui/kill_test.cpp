#include "core/base/random.h"
#include "core/project/location.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QProcess>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

constexpr int imageCount = 400;
constexpr const char* folderVariable = "PUPIL_KILL_FOLDER";
constexpr const char* roundVariable = "PUPIL_KILL_ROUND";

/// Some images get a class, or are excluded if it has no name. With no images, it is an undo.
struct Action {
    Ids ids;
    QString className;
};

Action actionOf(int round, int number) {
    if (number % 5 == 4) {
        return {};
    }
    Random random{static_cast<quint64>(round), static_cast<quint64>(number)};
    const std::vector<int> order = random.order(imageCount);
    return {.ids = {order.begin(), order.begin() + 1 + random.below(imageCount)},
            .className = number % 5 == 2 ? QString() : fill("class %1", random.below(20))};
}

/// What describe() should give after some actions, worked out without the code under test.
QStringList after(QStringList lines, int round, int actions) {
    QStringList before;
    for (int number = 0; number < actions; ++number) {
        const Action action = actionOf(round, number);
        if (action.ids.isEmpty()) {
            lines = before;
        }
        before = lines;
        for (const int id : action.ids) {
            lines[id] = action.className.isEmpty() ? lines[id].section(u'!', 0, 0) + u'!'
                                                   : lines[id].section(u':', 0, 0) + u':' + action.className;
        }
    }
    return lines;
}

class KillTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void everyConfirmedActionOutlivesAHundredKills() {
        const Folder folder;
        folder.putColoured("", imageCount, {});
        Random random{1};
        QStringList state;
        int midWrite = 0;
        for (int round = 0; round < 100; ++round) {
            if (round % 5 == 0) { // so that some kills fall on the making of the project
                QFile::remove(usualProjectPath(folder.path()));
                state = numbered("%1.png:", imageCount);
            }
            qputenv(folderVariable, folder.path().toUtf8());
            qputenv(roundVariable, QByteArray::number(round));
            QProcess victim;
            victim.start(QCoreApplication::applicationFilePath(),
                         {"kill_test", "-silent", "labelUntilKilled"});
            QByteArray said;
            while (!said.contains("ready\n")) {
                QVERIFY2(victim.waitForReadyRead(patience), said + victim.readAllStandardError());
                said += victim.readAll();
            }
            QThread::usleep(random.below(round % 5 == 0 ? 30'000 : 200'000));
            victim.kill();
            QVERIFY(victim.waitForFinished(patience) && victim.exitStatus() == QProcess::CrashExit);
            const auto confirmed = static_cast<int>((said + victim.readAll()).count("confirmed\n"));
            midWrite += QDir(folder.path()).entryList({"*-journal"}).isEmpty() ? 0 : 1;

            Job job;
            Project project(folder.path(), Project::Access::Edit, job);
            project.adopt(scanFolder(folder.path(), job, {}, project.data().scan), job);
            const QStringList found = describe(project.dataset());
            // The action under way may have reached the disk without being confirmed, but only whole.
            QVERIFY2(found == after(state, round, confirmed) || found == after(state, round, confirmed + 1),
                     qPrintable(fill("Round %1", round)));
            state = found;
        }
        qunsetenv(folderVariable);
        qInfo("%d of the kills fell inside a transaction", midWrite);
    }

    /// The other side of the test above, which runs it in a process of its own.
    void labelUntilKilled() {
        if (!qEnvironmentVariableIsSet(folderVariable)) {
            QSKIP("It runs only as the process that is killed.");
        }
        WindowDriver app;
        app.openAndWait(qEnvironmentVariable(folderVariable));
        DataState& state = app.bench.data;
        int number = 0;
        const auto act = [&](const char* news) {
            QTextStream(stdout) << news << Qt::endl;
            const Action action = actionOf(qEnvironmentVariableIntValue(roundVariable), number++);
            if (action.ids.isEmpty()) {
                state.step(History::Way::Undo);
            } else {
                state.apply(action.className.isEmpty() ? edits::exclude(action.ids)
                                                       : edits::label(action.ids, action.className));
            }
        };
        QEventLoop loop;
        connect(&state, &DataState::edited, &loop, [&] { act("confirmed"); });
        connect(&app.bench.messenger, &Messenger::refused, &loop, &QEventLoop::quit);
        QTimer::singleShot(patience, &loop, &QEventLoop::quit);
        act("ready");
        loop.exec();
        QFAIL("It was refused a change, or was never killed.");
    }
};

PUPIL_SUITE(KillTest);

} // namespace

#include "kill_test.moc"
