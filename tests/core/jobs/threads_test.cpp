// The scan and the loader with more threads than cores, mostly for ThreadSanitizer to watch.
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/jobs/job_runner.h"
#include "core/jobs/parallel.h"
#include "core/vision/image_set.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace pupil;
using namespace pupil::test;

namespace {

constexpr int imageCount = 48;

class ThreadsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QList<Example> m_examples;

    [[nodiscard]] QList<double> sumsWith(int threads, qint64 memory) const {
        ImageSet images(m_examples, Pipeline({.size = 32}, augmentationPresets.front().value), memory);
        Prefetcher<Batch> batches({.end = 40, .threads = threads, .ahead = 12},
                                  [&](qint64 step) { return images.trainingBatch(1, step, 6); });
        QList<double> sums;
        while (batches.position() < 36) { // the rest are under way when it ends
            for (const cv::Mat& image : batches.take().images) {
                sums << cv::sum(image)[0];
            }
        }
        return sums;
    }

private Q_SLOTS:
    void initTestCase() {
        for (int i = 0; i < imageCount; ++i) {
            const QString file = m_folder.filePath(fill("%1/%2.%3", i % 3, i, i % 2 == 0 ? "png" : "jpg"));
            cv::Mat pixels(60, 80, CV_8UC3);
            cv::RNG(i).fill(pixels, cv::RNG::UNIFORM, 0, 255);
            makeFolder(QFileInfo(file).path());
            saveImage(pixels, file);
            m_examples.append({.file = file, .labels = {i % 3}, .item = i});
        }
    }

    void loadersGiveTheSameBatchesFromMemoryAndFromTheDisk() {
        const QList<double> alone = sumsWith(1, 1 << 30);
        QCOMPARE(alone.size(), 6 * imageCount);
        for (const qint64 memory : {0, 50'000, 1 << 30}) {
            QCOMPARE(sumsWith(8, memory), alone);
        }
    }

    void scansArePausedReplacedAndWatched() {
        JobRunner runner;
        QList<Scan> scans;
        for (int round = 0; round < 6; ++round) {
            runner.start(
                [&](BackgroundJob& job) {
                    return scanFolder(m_folder.path(), job, [&](const Scan& soFar) {
                        job.deliver([soFar] { QVERIFY(!soFar.complete); });
                    });
                },
                [&](const Scan& scan) { scans << scan; });
            QThread::msleep(round);
            runner.setPaused(true);
            QCOMPARE_LE(runner.job()->progress().done, imageCount);
            runner.setPaused(false);
        }
        QTRY_VERIFY_WITH_TIMEOUT(!runner.isRunning(), 120'000);
        QCOMPARE(scans.size(), 1);
        QCOMPARE(scans[0].images.size(), imageCount);
    }

    void rangesCoverEachIndexOnce() {
        std::vector<int> visits(100'000);
        Job job;
        inParallel(std::ssize(visits), job, [&](qsizetype first, qsizetype end) {
            job.report("Counting", first);
            std::for_each(visits.begin() + first, visits.begin() + end, [](int& count) { ++count; });
        });
        QCOMPARE(std::ranges::count(visits, 1), std::ssize(visits));
    }
};

PUPIL_SUITE(ThreadsTest);

} // namespace

#include "threads_test.moc"
