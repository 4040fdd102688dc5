#include "core/jobs/job_queue.h"
#include "core/jobs/prefetcher.h"
#include "tests/support/suite.h"

#include <QSemaphore>
#include <QSignalSpy>

using namespace pupil;
using namespace pupil::test;

namespace {

class JobsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aQueueKeepsItsOrderAndItsThreadAndFinishesBeforeItGoes() {
        QStringList outcomes;
        QSet<QThread*> threads;
        std::promise<void> gate;
        const auto record = [&](const QString& outcome) { outcomes << outcome; };
        const auto giving = [&](const QString& result) {
            return [&, result](Job& /*job*/) {
                threads << QThread::currentThread();
                return result.isEmpty() ? throw Error("Broken.", "Fix it.") : result;
            };
        };
        bool ranLast = false;
        {
            JobQueue queue;
            queue.add(
                [&](Job& /*job*/) {
                    gate.get_future().wait();
                    return QString("first");
                },
                record, record);
            queue.add(giving("cancelled"), record, record)->cancel();
            queue.add(giving({}), record, record);
            queue.add(giving("last"), record, record);
            gate.set_value();
            QTRY_VERIFY(queue.isIdle());
            queue.add([&](Job& /*job*/) { return ranLast = true; }, [](bool /*result*/) {}, record);
        }
        QCOMPARE(outcomes, QStringList({"first", "Broken. Fix it.", "last"}));
        QCOMPARE(threads.size(), 1);
        QVERIFY(ranLast);
    }

    void worksOffTheThreadAndAnswersOnIt() {
        JobRunner runner;
        QList<QThread*> threads;
        runner.start([](Job& /*job*/) { return QThread::currentThread(); },
                     [&](QThread* worker) { threads = {worker, QThread::currentThread()}; });
        QTRY_COMPARE(threads.size(), 2);
        QVERIFY(threads[0] != thread());
        QCOMPARE(threads[1], thread());
    }

    void onlyTheNewestJobIsHeard() {
        QSemaphore release;
        QStringList heard;
        JobRunner runner;
        QSignalSpy changes(&runner, &JobRunner::stateChanged);
        const auto hear = [&](const QString& text) { heard << text; };
        runner.start(
            [&](BackgroundJob& job) {
                release.acquire();
                job.deliver([&] { hear("old partial"); });
                return QString("old");
            },
            hear);
        runner.start([](Job& /*job*/) { return QString("new"); }, hear);
        release.release();
        QTRY_COMPARE(changes.size(), 4); // two starts and two ends
        QCOMPARE(heard, QStringList{"new"});
    }

    void aLibraryFailureBecomesOneLine() {
        JobRunner runner;
        QSignalSpy failures(&runner, &JobRunner::failed);
        runner.start([](Job& /*job*/) -> int { throw std::runtime_error("no such operator\nframe #0"); },
                     [](int /*result*/) {});
        QTRY_COMPARE(failures.size(), 1);
        VERIFY_CONTAINS(failures[0][0].toString(), "no such operator");
        QVERIFY(!failures[0][0].toString().contains("frame"));
    }

    void aPausedJobWaitsAndStillEndsWithItsRunner() {
        std::atomic<int> turns = 0;
        JobRunner runner;
        runner.start(
            [&](Job& job) -> int {
                for (;; ++turns) {
                    job.yield();
                }
            },
            [](int /*result*/) {});
        QTRY_VERIFY(turns > 0);
        runner.setPaused(true);
        const int atPause = turns;
        QTest::qWait(50);
        QVERIFY(turns <= atPause + 1);
        runner.setPaused(false);
        QTRY_VERIFY(turns > atPause + 1);
        runner.setPaused(true);
    }

    void prefetcherKeepsOrderErrorsAndItsBound() {
        std::atomic<qint64> furthest = 0;
        Prefetcher<qint64> squares({.first = 3, .end = 500, .threads = 5, .ahead = 4}, [&](qint64 i) {
            furthest = std::max<qint64>(furthest, i);
            return i == 9 ? throw Error("nine", "skip it") : i * i;
        });
        for (qint64 i = 3; i < 200; ++i) {
            if (i == 9) {
                QCOMPARE(errorOf([&] { squares.take(); }), "nine skip it");
            } else {
                QCOMPARE(squares.take(), i * i);
            }
            QVERIFY(furthest <= i + 4);
        }
    }
};

PUPIL_SUITE(JobsTest);

} // namespace

#include "jobs_test.moc"
