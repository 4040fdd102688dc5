// Qt's offscreen platform ignores drags, so this one is made by the pointer of a private X server.

#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/pages/data/image_grid.h"

#include <QProcess>
#include <QStandardPaths>

using namespace pupil;
using namespace pupil::test;
using namespace pupil::ui;

namespace {

constexpr const char* insideVariable = "PUPIL_IN_XVFB";

void xdotool(const QString& commands) {
    QProcess process;
    process.start("xdotool", commands.split(u' '));
    QTRY_COMPARE_WITH_TIMEOUT(process.state(), QProcess::NotRunning, patience);
    QCOMPARE(process.exitCode(), 0);
}

QString moveTo(QPoint point) {
    return fill("mousemove %1 %2 sleep 0.1", point.x(), point.y());
}

class MouseTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aRealDragLabelsTheSelection() {
        if (QStandardPaths::findExecutable("xvfb-run").isEmpty() ||
            QStandardPaths::findExecutable("xdotool").isEmpty()) {
            QSKIP("It needs xvfb-run and xdotool.");
        }
        if (!qEnvironmentVariableIsSet(insideVariable)) {
            qputenv(insideVariable, "1");
            qputenv("QT_QPA_PLATFORM", "xcb");
            QCOMPARE(QProcess::execute("xvfb-run", {"--auto-servernum", "--server-args=-screen 0 1400x800x24",
                                                    QCoreApplication::applicationFilePath(), "mouse_test"}),
                     0);
            return;
        }
        const Folder folder;
        folder.putRedAndBlue(3);
        WindowDriver app;
        app.openAndWait(folder.path());
        const auto& grid = app.find<ImageGrid>("grid");
        const auto tile = [&](int row) {
            return grid.viewport()->mapToGlobal(grid.visualRect(grid.model()->index(row, 0)).center());
        };
        const QPoint target = app.window.mapToGlobal(app.placeOf("red"));

        xdotool(moveTo(tile(0)) + " click 1 " + moveTo(tile(2)) +
                " keydown ctrl click 1 keyup ctrl sleep 0.6");
        QTRY_COMPARE(grid.selectedRows(), QList({0, 2}));
        QString drag = "mousedown 1 sleep 0.1";
        for (int step = 1; step <= 8; ++step) {
            drag += u' ' + moveTo(tile(2) + (target - tile(2)) * step / 8);
        }
        xdotool(drag + " sleep 0.3 mouseup 1");
        QTRY_COMPARE(app.cells("images", 1), QStringList({"red", "blue", "red", "red", "red", "red"}));
    }
};

PUPIL_SUITE(MouseTest);

} // namespace

#include "mouse_test.moc"
