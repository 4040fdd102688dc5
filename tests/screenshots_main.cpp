// pupil-screenshots FOLDER saves the manual's images. With --all it saves every view in both themes
// instead.
#include "core/base/files.h"
#include "tests/support/objects.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"
#include "tests/support/tour.h"
#include "ui/app/theme.h"
#include "ui/tasks/registry.h"
#include "ui/tasks/segment/mask_editor.h"

#include <QApplication>
#include <QTableView>

namespace {

using namespace pupil;
using ui::Step;

void save(test::WindowDriver& app, const QString& path, Qt::ColorScheme scheme) {
    ui::chooseColourScheme(scheme);
    QTest::qWait(400); // some work starts on a timer
    app.settle();
    if (!QTest::qWaitFor([&] { return !app.bench.training.estimator().isRunning(); }, test::patience)) {
        throw std::runtime_error("The times were not estimated");
    }
    QTest::qWait(200);
    if (!app.window.grab().save(path)) {
        throw std::runtime_error("Cannot write " + path.toStdString());
    }
}

void trainSample(test::WindowDriver& app) {
    app.bench.project.trySample();
    if (!QTest::qWaitFor([&] { return app.bench.model.current() != nullptr; }, test::patience)) {
        throw std::runtime_error("The sample did not train");
    }
    app.bench.model.predict(QStringList{app.bench.data.folder() + "/spirals"});
}

void train(test::WindowDriver& app) {
    app.bench.training.train();
    app.finishTraining();
    app.settle();
}

/// The README's picture: some real photos, half of them labelled.
void saveLabelling(test::WindowDriver& app, const QString& path) {
    const QDir pets(test::realData("pets/images"));
    const QStringList breeds{"Bengal", "Egyptian_Mau", "basset_hound", "beagle", "samoyed"};
    const test::Folder folder;
    for (int i = 0; i < 150; ++i) {
        const QString name = pets.entryList({breeds[i % 5] + "_*"}).at(i / 5);
        folder.put(fill("Pets/%1.jpg", 1000 + 7 * i), readFile(pets.filePath(name), 1 << 24));
    }
    const EmbeddingConfig usual = std::exchange(app.bench.assistant.config, {});
    app.bench.project.open(folder.filePath("Pets"));
    app.settle();
    for (int i = 0; i < 100; ++i) {
        if (i % 9 < 6) {
            app.bench.data.apply(edits::label({i}, breeds[i % 5]));
        }
    }
    app.bench.assistant.start();
    app.settle();
    save(app, path, Qt::ColorScheme::Light);
    app.bench.project.close();
    app.settle();
    app.bench.assistant.config = usual;
}

/// The views of the how-to pages that need other data than the sample.
void saveOtherJobs(test::WindowDriver& app, const QString& folder) {
    const auto saveView = [&](Step step, const char* name) {
        app.goTo(step);
        save(app, fill("%1/%2.png", folder, name), Qt::ColorScheme::Light);
    };
    app.bench.project.setSettings({}); // the sample's own need no pretrained weights
    train(app);
    saveView(Step::Train, "train-result");
    app.showTab("Search");
    saveView(Step::Train, "train-search");
    saveView(Step::Augment, "augment");
    app.goTo(Step::Predict);
    app.settle();
    app.click("showHeat");
    save(app, folder + "/predict.png", Qt::ColorScheme::Dark);

    const test::Folder files;
    const test::Folder deep;
    test::putDimAndBright(deep, 12);
    app.bench.project.open(deep.path());
    app.settle();
    app.showTab("Pixels");
    saveView(Step::Data, "data-pixels");

    for (int i = 0; i < 24; ++i) { // the last four are copies
        files.put(fill("Scenes/%1/%2.png", i % 2 == 0 ? "day" : "night", i), test::scene(1 + i % 20));
    }
    app.bench.project.open(files.filePath("Scenes"));
    app.goTo(Step::Health);
    app.settle();
    app.find<QTableView>("problemTable").selectRow(1);
    saveView(Step::Health, "health");

    const test::Folder plates;
    test::putPlates(plates, {160, 160}, 30, 10);
    app.bench.project.open(plates.path());
    app.settle();
    app.choose("goal", "Anomaly detection");
    app.settle();
    train(app);
    app.bench.model.predict(QStringList{plates.filePath("marked")});
    saveView(Step::Predict, "anomaly-predict");
    saveView(Step::Evaluate, "anomaly-limit");

    const test::Folder objects;
    test::putObjects(objects, 30, 29, {480, 352}, 36);
    for (int i = 0; i < 29; i += 2) { // a box has been forgotten
        const QByteArray lines = readFile(objects.filePath(fill("labels/%1.txt", i)), 1 << 20);
        objects.put(fill("labels/%1.txt", i), lines.sliced(lines.indexOf('\n') + 1));
    }
    app.bench.project.open(objects.path());
    app.goTo(Step::Data);
    app.settle();
    app.click("drawBoxes");
    if (!QTest::qWaitFor([&] { return app.find<QWidget>("acceptBoxes").isVisible(); }, test::patience)) {
        throw std::runtime_error("No boxes were proposed");
    }
    saveView(Step::Data, "detect-draw");
    app.click("closeCanvas");
    app.bench.project.setSettings(
        withJson(app.bench.project.settings(), {{"preset", "quick"}, {"epochs", 16}}));
    train(app);
    saveView(Step::Evaluate, "detect-evaluate");

    const test::Folder cells;
    test::putCells(cells, 16, 15, {384, 256}, 32);
    app.bench.project.open(cells.path());
    app.goTo(Step::Data);
    app.settle();
    app.click("drawBoxes");
    if (!QTest::qWaitFor([&] { return app.find<ui::MaskEditor>().hasGuess(); }, test::patience)) {
        throw std::runtime_error("Nothing was predicted");
    }
    saveView(Step::Data, "segment-paint");
    app.click("closeCanvas");
    app.bench.project.setSettings(
        withJson(app.bench.project.settings(), {{"preset", "quick"}, {"epochs", 25}}));
    train(app);
    saveView(Step::Evaluate, "segment-evaluate");
    app.goTo(Step::Predict);
    app.window.openPaths({cells.filePath("images/15.png")});
    saveView(Step::Predict, "segment-measure");

    app.bench.project.open(files.put("doses.csv", test::doseTable(200)));
    app.settle();
    app.bench.table.edit([](TableChoices& choices) { choices.target = "price"; });
    saveView(Step::Data, "table-data");
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("pupil");
    const test::OwnHome home;
    const QString folder = QApplication::arguments().value(1, ".");
    makeFolder(folder);
    ui::registerBuiltInTaskUis();
    test::WindowDriver app;
    if (QApplication::arguments().contains("--all")) {
        const auto saveBoth = [&, number = 100](const QString& view) mutable {
            const QString stem = fill("%1/%2 %3", folder, ++number, view);
            save(app, stem + " dark.png", Qt::ColorScheme::Dark);
            save(app, stem + " light.png", Qt::ColorScheme::Light);
        };
        const std::function<void(const QString&)> look = saveBoth;
        test::tourEveryKind(app, look);
        trainSample(app);
        test::tour(app, look);
        return EXIT_SUCCESS;
    }
    save(app, folder + "/welcome.png", Qt::ColorScheme::Light);
    trainSample(app);
    for (const auto& [page, name] :
         {std::pair(Step::Data, "data"), std::pair(Step::Settings, "devices"),
          std::pair(Step::Train, "train"), std::pair(Step::Evaluate, "evaluate")}) {
        app.goTo(page);
        save(app, fill("%1/%2.png", folder, name), Qt::ColorScheme::Light);
    }
    app.goTo(Step::Train);
    app.showTab("Cross-validation");
    app.bench.project.setSettings(withPreset({}, Preset::Quick));
    app.click("crossValidate");
    app.finishTraining();
    save(app, folder + "/train-cross-validation.png", Qt::ColorScheme::Light);
    saveOtherJobs(app, folder);
    if (!test::realData("pets/images").isEmpty()) {
        saveLabelling(app, folder + "/labelling.png");
    }
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
