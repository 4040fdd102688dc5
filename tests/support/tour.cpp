#include "tests/support/tour.h"

#include "tests/support/objects.h"
#include "tests/support/training.h"
#include "ui/app/rail.h"
#include "ui/pages/data/image_grid.h"
#include "ui/widgets/fold_panel.h"

#include <QDialog>
#include <QTabWidget>
#include <QToolButton>
#include <QtTest/qtest_widgets.h>

namespace pupil::test {
namespace {

void trainOn(WindowDriver& app, const QString& path, const std::function<void()>& choose) {
    app.bench.project.open(path);
    app.settle();
    choose();
    app.settle();
    app.bench.training.train();
    app.settle();
    if (!QTest::qWaitFor([&] { return !app.bench.training.runner().isRunning(); }, patience) ||
        !app.bench.model.current() || &app.bench.model.current()->task() != &app.bench.project.task()) {
        throw std::runtime_error("No model was trained on " + path.toStdString());
    }
    app.settle();
}

/// The canvas, the export dialog, and then the panels that are folded away.
void visitCloseUps(WindowDriver& app, const std::function<void(const QString&)>& visit) {
    for (ui::ImageGrid* grid : {&app.find<ui::ImageGrid>("grid"), &app.find<ui::ImageGrid>("pickedGrid")}) {
        if (grid->isVisible() && grid->model()->rowCount() > 0) {
            grid->selectRow(0);
            QTest::keyClick(grid, Qt::Key_Return);
            visit("canvas");
            app.click("closeCanvas");
        }
    }
    if (app.find<QWidget>("export").isVisible()) {
        app.click("export");
        visit("export");
        delete &app.find<QDialog>();
    }
    for (ui::FoldPanel* panel : app.window.findChildren<ui::FoldPanel*>()) {
        if (panel->isVisible() && !panel->isOpen()) {
            panel->setOpen(true);
            visit("panel");
        }
    }
}

} // namespace

void tour(WindowDriver& app, const std::function<void(const QString&)>& look) {
    auto& rail = app.find<ui::Rail>();
    const auto visit = [&](const QString& view) {
        app.settle();
        QTest::qWait(200); // plots redraw on a timer
        look(view);
    };
    for (const ui::Step page : QList(rail.pages())) {
        rail.setCurrent(page);
        const QString step = rail.titleOf(page);
        visit(step);
        visitCloseUps(app, [&](const QString& view) { visit(step + u' ' + view); });
        for (QToolButton* fold : app.window.findChildren<QToolButton*>()) {
            if (fold->isVisible() && fold->arrowType() == Qt::RightArrow && fold->isCheckable()) {
                fold->click();
                visit(step + " unfolded");
                fold->click();
            }
        }
        for (QTabWidget* tabs : app.window.findChildren<QTabWidget*>()) {
            const int first = tabs->currentIndex();
            for (int i = 0; tabs->isVisible() && i < tabs->count(); ++i) {
                if (i != first && tabs->isTabVisible(i)) {
                    tabs->setCurrentIndex(i);
                    visit(step + u' ' + tabs->tabText(i));
                }
            }
            tabs->setCurrentIndex(first);
        }
    }
}

void tourEveryKind(WindowDriver& app, const std::function<void(const QString&)>& look) {
    const auto tourAs = [&](const QString& kind) {
        tour(app, [&](const QString& view) { look(kind + u' ' + view); });
    };
    const auto choosing = [&](const QString& task) {
        return
            [&app, task] { app.bench.project.setSettings(quickConfig({{"task", task}, {"normal", "red"}})); };
    };
    tourAs("empty");
    const Folder files;
    const Folder images;
    images.putRedAndBlue(20);
    for (const QString task : {"images", "anomaly", "generate"}) {
        trainOn(app, images.path(), choosing(task));
        if (app.bench.model.classifier() != nullptr) {
            app.bench.model.predict(QStringList{images.filePath("blue")});
        }
        tourAs(task);
    }
    const Folder objects;
    putObjects(objects, 10, 10);
    trainOn(app, objects.path(),
            [&] { app.bench.project.setSettings(quickConfig({{"task", "detect"}, {"size", 64}})); });
    tourAs("detect");
    const Folder cells;
    putCells(cells, 10, 10);
    trainOn(app, cells.path(), [&] {
        app.bench.project.setSettings(
            quickConfig({{"task", app.bench.project.settings().task}, {"size", 64}}));
    });
    tourAs("segment");
    trainOn(app, files.put("doses.csv", doseTable(200)),
            [&] { app.bench.table.edit([](TableChoices& choices) { choices.target = "price"; }); });
    tourAs("table");
    trainOn(app, files.put("tastes.csv", tasteTable()), [] {});
    tourAs("ratings");
    app.bench.project.close();
    app.settle();
}

} // namespace pupil::test
