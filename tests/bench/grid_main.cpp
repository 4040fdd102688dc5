// Times the real window on a large folder: pupil-bench-grid [IMAGES]. The folder is made of hard links
// to a few hundred drawn 500 x 375 JPEGs, each of which is decoded as a file of its own.

#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"
#include "ui/tasks/registry.h"

#include <QApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QScrollBar>
#include <QTimer>

#include <opencv2/imgproc.hpp>
#include <sys/resource.h>

#include <filesystem>

namespace {

using namespace pupil;
using namespace pupil::test;

void fillFolder(const Folder& folder, int count) {
    constexpr int distinct = 200;
    const auto pathOf = [](int i) { return fill("class %1/photo_%2.jpg", i % distinct, i); };
    for (int i = 0; i < count; ++i) {
        if (i < distinct) {
            cv::Mat image;
            cv::resize(noise({40, 30}, i + 1), image, {500, 375}, 0, 0, cv::INTER_CUBIC);
            folder.put(pathOf(i), image);
        } else {
            std::filesystem::create_hard_link(folder.filePath(pathOf(i % distinct)).toStdString(),
                                              folder.filePath(pathOf(i)).toStdString());
        }
    }
}

double milliseconds(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void report(const char* what, QList<double> times) {
    std::ranges::sort(times);
    qInfo("%s: median %.1f ms, 99th percentile %.1f ms, longest %.1f ms", what, times[times.size() / 2],
          times[times.size() * 99 / 100], times.last());
}

/// How late a 1 ms timer fires is how long the window does not answer.
void timeScan(WindowDriver& app, const QString& folder) {
    QList<double> gaps;
    QElapsedTimer sinceTick;
    QElapsedTimer total;
    QTimer ticker;
    QEventLoop loop;
    QObject::connect(&ticker, &QTimer::timeout, [&] {
        gaps << milliseconds(sinceTick);
        sinceTick.start();
        if (!app.bench.data.isBusy()) {
            loop.quit();
        }
    });
    total.start();
    sinceTick.start();
    ticker.start(1);
    app.drop({folder});
    loop.exec();
    qInfo("Scanned %lld images in %.1f s", app.bench.data.dataset().items.size(), milliseconds(total) / 1000);
    report("Gaps in the event loop during the scan", gaps);
}

void timeScrolling(WindowDriver& app, const char* what, int pixelsPerFrame) {
    auto& grid = app.find<ui::ImageGrid>("grid");
    QScrollBar* bar = grid.verticalScrollBar();
    QList<double> frames;
    for (int frame = 0; frame < 500; ++frame) {
        QElapsedTimer timer;
        timer.start();
        bar->setValue((bar->value() + pixelsPerFrame) % (bar->maximum() + 1));
        grid.viewport()->repaint();
        frames << milliseconds(timer);
        QTest::qWait(10);
    }
    report(what, frames);
}

} // namespace

int main(int argc, char** argv) try {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    ui::registerBuiltInTaskUis();
    const Folder folder;
    fillFolder(folder, QApplication::arguments().value(1, "100000").toInt());
    WindowDriver app;
    timeScan(app, folder.path());
    timeScrolling(app, "Frames while wheeling", 40);
    timeScrolling(app, "Frames while dragging the scroll bar", 7919);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    qInfo("Peak memory: %ld MB", usage.ru_maxrss / 1024);
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
