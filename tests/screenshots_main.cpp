// pupil-screenshots FOLDER saves the manual's pictures. With --all it saves every view in both themes
// instead.
#include "core/base/files.h"
#include "tests/support/suite.h"
#include "tests/support/tour.h"
#include "ui/shell/theme.h"

#include <QApplication>

namespace {

using namespace pupil;
using Page = ui::Workbench::Page;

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
    app.bench.trySample();
    if (!QTest::qWaitFor([&] { return app.bench.model.task() == TaskKind::Images; }, test::patience)) {
        throw std::runtime_error("The sample did not train");
    }
    app.bench.model.predict(QStringList{app.bench.data.folder() + "/spirals"});
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("pupil");
    const test::OwnHome home;
    const QString folder = QApplication::arguments().value(1, ".");
    makeFolder(folder);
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
         {std::pair(Page::Data, "data"), std::pair(Page::Augment, "augment"), std::pair(Page::Train, "train"),
          std::pair(Page::Evaluate, "evaluate"), std::pair(Page::Predict, "predict")}) {
        app.goTo(page);
        if (page == Page::Predict) {
            app.settle();
            app.click("showHeat");
        }
        save(app, fill("%1/%2.png", folder, name),
             page == Page::Predict ? Qt::ColorScheme::Dark : Qt::ColorScheme::Light);
    }
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
