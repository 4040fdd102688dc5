// For detect.py: pupil-bench-boxes FOLDER times what annotating waits for, and prints that as JSON. The model
// that proposes boxes learns from ten training images and then from one more, and is scored on the validation
// images. The editor is shown 5,000 boxes.

#include "core/metrics/detection.h"
#include "core/task/data_source.h"
#include "core/tasks/detect/proposer.h"
#include "core/tasks/detect/settings.h"
#include "tests/support/objects.h"
#include "tests/support/window_driver.h"
#include "ui/tasks/detect/box_editor.h"
#include "ui/tasks/registry.h"

#include <iostream>

namespace {

using namespace pupil;

double secondsFor(const std::function<void()>& work) {
    const Job clock;
    work();
    return clock.seconds();
}

QJsonObject timeProposals(const QString& folder) {
    Job job;
    const Dataset all = DataSource({.path = folder}, DataSource::Use::Read, job).images();
    const auto firstOf = [&](int count) {
        Dataset few = all;
        few.items.removeIf([&](const Item& item) { return item.split != Split::Train || count-- <= 0; });
        return few;
    };
    const Settings settings{.task = detectKey};
    BoxProposer proposer;
    QJsonObject json{{"first_fit_seconds", secondsFor([&] { proposer.learn(firstOf(10), settings, job); })},
                     {"refit_seconds", secondsFor([&] { proposer.learn(firstOf(11), settings, job); })}};
    double hits = 0;
    double proposed = 0;
    double objects = 0;
    for (const Item& item : all.items) {
        BoxComparison image{.truth = item.boxes};
        if (item.split == Split::Valid) {
            for (const NamedBox& box : proposer.propose(all.fileOf(item), job)) {
                image.found.append(
                    {.label = static_cast<int>(all.classNames().indexOf(box.name)), .area = box.area});
            }
            hits += static_cast<double>(
                std::ranges::count(outcomesOf(image, 0), ObjectOutcome::Kind::Hit, &ObjectOutcome::kind));
            proposed += static_cast<double>(image.found.size());
            objects += static_cast<double>(image.truth.size());
        }
    }
    json["proposals_precision"] = hits / proposed;
    json["proposals_recall"] = hits / objects;
    return json;
}

/// While one of the boxes is dragged.
QJsonObject timeEditor() {
    const test::Folder folder;
    test::putObjects(folder, 1, 1, {3200, 2400});
    test::WindowDriver app;
    app.openAndWait(folder.path());
    app.click("drawBoxes");
    auto& editor = app.find<ui::BoxEditor>();
    if (!QTest::qWaitFor([&] { return !editor.isLocked() && !editor.fullSize().isEmpty(); },
                         test::patience)) {
        throw std::runtime_error("The image did not open");
    }
    const QPoint from = editor.inWidget(editor.boxes().first().area.center()).toPoint();
    QTest::mouseClick(&editor, Qt::LeftButton, {}, from);
    QTest::mousePress(&editor, Qt::LeftButton, {}, from);
    std::vector<double> frames;
    constexpr int moves = 200;
    frames.reserve(moves);
    for (int i = 0; i < moves; ++i) {
        frames.push_back(1000 * secondsFor([&] {
                             QTest::mouseMove(&editor, from + QPoint(10 + i, i));
                             editor.repaint();
                         }));
    }
    std::ranges::sort(frames);
    return {{"editor_boxes", editor.boxes().size()},
            {"median_frame_ms", frames[frames.size() / 2]},
            {"longest_frame_ms", frames.back()},
            {"saving_seconds", secondsFor([&] {
                 QTest::mouseRelease(&editor, Qt::LeftButton, {}, from + QPoint(200, 200));
                 app.settle();
             })}};
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    ui::registerBuiltInTaskUis();
    QVariantMap figures = timeProposals(QApplication::arguments().value(1)).toVariantMap();
    figures.insert(timeEditor().toVariantMap());
    std::cout << QJsonDocument::fromVariant(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
