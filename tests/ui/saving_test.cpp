#include "core/base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/widgets/plots/save_button.h"

#include <QAction>
#include <QApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>

using namespace pupil;
using namespace pupil::test;

namespace {

class SavingTest : public QObject {
    Q_OBJECT

    /// Types the path into the file dialog, and gives this answer if asked whether to replace the file.
    static void exportLabels(WindowDriver& app, const QString& path, QMessageBox::StandardButton answer) {
        QTimer user;
        connect(&user, &QTimer::timeout, [&, hasTyped = false]() mutable {
            QWidget* modal = QApplication::activeModalWidget();
            if (auto* question = qobject_cast<QMessageBox*>(modal)) {
                question->button(answer)->click();
            } else if (modal != nullptr && !std::exchange(hasTyped, true)) {
                modal->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                QMetaObject::invokeMethod(modal, "accept", Qt::QueuedConnection);
            }
        });
        user.start(20);
        const auto actions = app.window.findChildren<QAction*>();
        const auto exporting = std::ranges::find(actions, "&Export labels as CSV…", &QAction::text);
        QVERIFY(exporting != actions.end());
        (*exporting)->trigger();
        app.settle();
    }

private Q_SLOTS:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }

    void confirmingReplacesAnyFileButThoseInUse() {
        const Folder home;
        home.putColoured("data/red/", 3, {180, 0, 0});
        const QString image = home.filePath("data/red/1.png");
        const QByteArray pixels = readFile(image, 1 << 20);
        const QString mine = home.put("mine.csv", "mine");
        WindowDriver app;
        app.openAndWait(home.filePath("data"));

        exportLabels(app, home.filePath("mine"), QMessageBox::No);
        QCOMPARE(readFile(mine, 1 << 20), "mine");
        exportLabels(app, mine, QMessageBox::Yes);
        VERIFY_CONTAINS(readFile(mine, 1 << 20), "red/1.png");

        exportLabels(app, image, QMessageBox::Yes);
        VERIFY_CONTAINS(app.shownText("windowProblem"), "1.png");
        QCOMPARE(readFile(image, 1 << 20), pixels);

        app.find<ui::SaveButton>().save(home.filePath("data/red/2.png"));
        app.settle();
        VERIFY_CONTAINS(app.shownText("windowProblem"), "2.png");

        const QString table = home.put("doses.csv", doseTable(30));
        app.bench.project.open(table);
        app.settle();
        app.find<ui::SaveButton>().save(table);
        app.settle();
        VERIFY_CONTAINS(app.shownText("windowProblem"), "doses.csv");
        QCOMPARE(readFile(table, 1 << 20), doseTable(30));
    }
};

PUPIL_SUITE(SavingTest);

} // namespace

#include "saving_test.moc"
