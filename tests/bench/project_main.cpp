// Times the real window on a large project: pupil-bench-project [IMAGES [WIDTH]]. The images are drawn,
// all different but for some planted copies. Their embeddings, of WIDTH numbers, are drawn too and put in the
// cache, because the backbone's time is simply so much per image.

#include "core/base/files.h"
#include "core/embeddings/feature_cache.h"
#include "core/jobs/prefetcher.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"
#include "ui/tasks/registry.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QScrollBar>
#include <QTimer>

#include <sys/resource.h>

namespace {

using namespace pupil;
using namespace pupil::test;

constexpr int kinds = 40;

void report(const char* what, const std::function<void()>& work, int rounds = 1) {
    QList<double> times;
    for (int round = 0; round < rounds; ++round) {
        QElapsedTimer timer;
        timer.start();
        work();
        times << static_cast<double>(timer.nsecsElapsed()) / 1e9;
    }
    std::ranges::sort(times);
    qInfo("%s: %.3f s (%.3f to %.3f in %d)", what, times[rounds / 2], times.first(), times.last(), rounds);
}

/// Qt Test's own waits sleep in steps of 10 ms, which would count.
void waitUntil(const std::function<bool()>& condition) {
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void prepare(const Folder& folder, int count, int width) {
    Prefetcher<QString> written({.end = count}, [&](qint64 number) {
        const auto i = static_cast<int>(number);
        const bool isCopy = i % 100 == 99;
        const QString path = folder.filePath(fill("photos/kind%1_shot%2_%3.jpg", i % kinds, i % 7, i));
        QFile file(path); // not writeFile(), which waits for the disk
        const QByteArray bytes =
            encode(scene(isCopy ? i - kinds : i, isCopy ? cv::Size(240, 180) : cv::Size(320, 240)), ".jpg");
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size()
                   ? path
                   : throw std::runtime_error("The disk is full");
    });
    while (written.position() < count) {
        written.take();
    }
    Job job;
    Scan scan;
    report("First scan, with the search for copies",
           [&] { scan = scanFolder(folder.filePath("photos"), job); });
    qInfo("Copies found: %lld of %d planted",
          std::ranges::count_if(scan.images, &ScannedImage::copyGroup) / 2, count / 100);
    Project project(scan.root, Project::Access::Edit, job);
    project.adopt(scan, job);
    report("Saving the new project", [&] { project.settle(); });

    const Features features = scatter(
        project.dataset(),
        [](const Item& item) { return QList{item.path.section(u'_', 0, 0).mid(4).toInt()}; }, 3, width);
    QList<FeatureCache::Entry> entries;
    for (const auto& [hash, row] : features.rows.asKeyValueRange()) {
        features.vectors.row(row).convertTo(
            entries.emplace_back(FeatureCache::Entry{.hash = hash, .sharpness = 0.8F}).vector, CV_32F);
    }
    FeatureCache(cacheNameOf({})).add(entries);
}

void timeEdits(WindowDriver& app) {
    ui::DataState& data = app.bench.data;
    const auto& shown = app.find<ui::ImageListModel>("images");
    const auto untilShown = [&] {
        waitUntil(
            [&] { return !data.isSaving() && shown.dataset().items.isSharedWith(data.dataset().items); });
    };
    int round = 0;
    const auto relabel = [&](LabelRule::Kind kind, const QString& start) {
        const QString pattern = ++round % 2 == 0 ? R"(([^/_]+)_shot\d+_\d+.jpg$)" : R"(([^/]+)_\d+.jpg$)";
        DatasetRules rules = data.rules();
        rules.labels = {.kind = kind, .pattern = start + pattern};
        data.setRules(rules);
        untilShown();
    };
    report("Relabelling by a regex on the name", [&] { relabel(LabelRule::Kind::NameRegex, "^"); }, 5);
    report("Relabelling by a regex on the path", [&] { relabel(LabelRule::Kind::PathRegex, "/"); }, 5);
    data.setRules({.seed = 1});
    app.settle();
    report(
        "The same, while the split is not yet fixed", [&] { relabel(LabelRule::Kind::PathRegex, "/"); }, 5);
    app.settle();

    const auto count = static_cast<int>(data.dataset().items.size());
    Ids all(count);
    std::ranges::iota(all, 0);
    report(
        "Dragging 5,000 images onto a class",
        [&] {
            data.apply(edits::label(all.mid(0, 5000), toText(++round)));
            untilShown();
        },
        5);
    for (int i = 0; i < 5; ++i) {
        data.step(History::Way::Undo);
    }
    for (const int percent : {90, 2}) {
        Ids cleared = all;
        cleared.removeIf([&](int id) { return id % 100 < percent; });
        data.apply(edits::clearLabels(cleared));
        app.settle();
        report(
            qPrintable(fill("Suggestions after a label, %1% labelled", percent)),
            [&] {
                const int id = cleared.takeLast();
                data.apply(edits::label({id}, "kind1"));
                waitUntil([&] { return !app.bench.assistant.suggestions().contains(id); });
            },
            5);
        app.settle();
        if (app.bench.assistant.learning().agreed.isEmpty()) {
            continue; // too few labels for a probe
        }
        report(
            qPrintable(fill("The probe's opinion after a label, %1% labelled", percent)),
            [&] {
                const int id = cleared.takeLast();
                const Learning& learning = app.bench.assistant.learning();
                data.apply(edits::label({id}, "kind1"));
                waitUntil([&] { return learning.agreed.contains(id) || learning.disputed.contains(id); });
            },
            5);
    }
    data.apply(edits::returnToRule(all));
    app.settle();
}

void use(const QString& folder) {
    WindowDriver app;
    app.bench.assistant.config = {};
    auto& grid = app.find<ui::ImageGrid>("grid");
    report("Reopening, until the grid shows every image", [&] {
        app.bench.project.open(folder);
        waitUntil([&] { return grid.model()->rowCount() > 0; });
        grid.viewport()->repaint();
    });
    report("Then checking every file, in the background", [&] { app.settle(); });
    report("Loading the embeddings and grouping", [&] {
        app.bench.assistant.start();
        app.settle();
    });
    timeEdits(app);
    report("Health check's first look, with the search for duplicates", [&] {
        app.goTo(ui::Step::Health);
        waitUntil([&] { return app.bench.assistant.isHealthCurrent(); });
    });
    app.goTo(ui::Step::Data);
    // Enough pages to fill the thumbnails' memory several times over.
    for (int page = 0; page < 500; ++page) {
        grid.verticalScrollBar()->setValue(page * (grid.verticalScrollBar()->maximum() / 500));
        grid.viewport()->repaint();
        waitUntil([&] { return grid.thumbnails().isIdle(); });
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    qInfo("Peak memory of all this and of browsing: %ld MB", usage.ru_maxrss / 1024);
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    ui::registerBuiltInTaskUis();
    const QString argument = QApplication::arguments().value(1, "100000");
    if (argument.toInt() == 0) {
        use(argument);
        return EXIT_SUCCESS;
    }
    const Folder folder;
    for (const char* variable : {"XDG_CONFIG_HOME", "PUPIL_CACHE_DIR"}) {
        qputenv(variable, folder.filePath(variable).toUtf8());
    }
    makeFolder(folder.filePath("photos"));
    prepare(folder, argument.toInt(), QApplication::arguments().value(2, "512").toInt());
    // In a process of its own, whose memory is only the window's.
    return QProcess::execute(QApplication::applicationFilePath(), {folder.filePath("photos")});
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
