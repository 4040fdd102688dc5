// How long the prediction after a stroke takes, and a click. Takes a folder of images, one of strokes on
// them and one of their whole masks.

#include "core/annotations/masks.h"
#include "core/metrics/segmentation.h"
#include "core/task/data_source.h"
#include "core/tasks/built_in.h"
#include "core/tasks/segment/stroke_learner.h"
#include "core/vision/outliner.h"

#include <iostream>

using namespace pupil;

namespace {

/// Of what the strokes suggest for the painted images.
double meanIouOfGuesses(const Dataset& strokes, const Dataset& whole, Job& job) {
    StrokeLearner learner;
    OverlapTally tally;
    for (const Item& item : whole.items) {
        const StrokeGuess guess = learner.guess(strokes, item.id, job);
        const QSize size(guess.doubts.cols, guess.doubts.rows);
        BoxComparison image{.found = guess.masks};
        for (Box& box : image.found) {
            box.label = static_cast<int>(whole.classNames().indexOf(strokes.classes[box.label].name));
        }
        for (const auto& [owner, mask] : masksIn(ownersIn(item.boxes, QRect({}, item.size), size))) {
            image.truth += owner < 0 ? QList<Box>() : QList{boxAround(mask, item.boxes[owner].label)};
        }
        tally.add(pixelTallyOf(image, size, whole.classes.size()));
    }
    return tally.meanIou();
}

double medianSecondsOf(int count, const std::function<void(int)>& work) {
    std::vector<double> seconds;
    for (int i = 0; i < count; ++i) {
        const Job clock;
        work(i);
        seconds.push_back(clock.seconds());
    }
    std::ranges::sort(seconds);
    return seconds[count / 2];
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    registerBuiltInTasks();
    const QStringList arguments = QCoreApplication::arguments();
    Job job;
    const auto withMasks = [&](int argument) {
        return DataSource(
                   {.path = arguments.value(1), .maskFolder = arguments.value(argument), .ignoredValue = 255},
                   DataSource::Use::Read, job)
            .images();
    };
    Dataset dataset = withMasks(2);
    const double iou = meanIouOfGuesses(dataset, withMasks(3), job);
    Item& item = dataset.items.first();
    StrokeLearner learner;
    const auto stroke = [&](int i) {
        item.boxes << boxAround(maskOfStroke({{10, 10.0 + 8 * i}, {60, 10.0 + 8 * i}}, 6, item.size), 0);
        std::ignore = learner.guess(dataset, item.id, job);
    };
    Outliner outliner;
    const auto embed = [&](int i) { outliner.prepare(dataset.fileOf(dataset.items.at(i)), {}, job); };
    const auto click = [&](int i) {
        std::ignore = outliner.outline(dataset.fileOf(item), {}, {.inside = {{20.0 + 20 * i, 100}}}, job);
    };
    const QJsonObject figures{{"miou", iou},
                              {"first_stroke_seconds", medianSecondsOf(1, stroke)},
                              {"stroke_seconds", medianSecondsOf(9, stroke)},
                              {"embedding_seconds", medianSecondsOf(3, embed)},
                              {"click_ms", 1000 * medianSecondsOf(9, click)}};
    std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
