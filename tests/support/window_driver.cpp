#include "tests/support/window_driver.h"

#include "ui/shell/theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QtTest/qtest_widgets.h>

namespace pupil::test {
namespace {

void require(bool condition, const QString& complaint) {
    if (!condition) {
        throw std::runtime_error(complaint.toStdString());
    }
}

QWidget* usable(QWidget& widget) {
    require(widget.isVisible() && widget.isEnabled(), widget.objectName() + " is hidden or disabled");
    return &widget;
}

} // namespace

WindowDriver::WindowDriver() {
    ui::installTheme();
    window.resize(1350, 690);
    window.show();
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "The window did not open");
}

QString WindowDriver::shownText(const QString& label) const {
    return find<QLabel>(label).isVisible() ? find<QLabel>(label).text() : QString();
}

QStringList WindowDriver::cells(const QString& model, int column) const {
    const auto& table = find<QAbstractItemModel>(model);
    QStringList texts;
    for (int row = 0; row < table.rowCount(); ++row) {
        texts << table.index(row, column).data().toString();
    }
    return texts;
}

void WindowDriver::click(const QString& button) const {
    QTest::mouseClick(usable(find<QAbstractButton>(button)), Qt::LeftButton);
}

void WindowDriver::type(const QString& field, const QString& text) const {
    QWidget* widget = usable(find<QWidget>(field));
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(widget, Qt::Key_Delete);
    QTest::keyClicks(widget, text);
    QTest::keyClick(widget, Qt::Key_Return);
}

void WindowDriver::choose(const QString& comboBox, const QString& item) const {
    auto& box = find<QComboBox>(comboBox);
    for (int tries = 0; tries < box.count() && box.currentText() != item; ++tries) {
        QTest::keyClick(usable(box), box.findText(item) < box.currentIndex() ? Qt::Key_Up : Qt::Key_Down);
    }
    require(box.currentText() == item, item + " cannot be chosen");
}

void WindowDriver::drop(const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths) {
        urls << QUrl::fromLocalFile(path);
    }
    QMimeData data;
    data.setUrls(urls);
    // Sent to the native window, so that Qt finds the widget under the pointer as it does for a real drag.
    const QPointF middle = window.rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent release(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window.windowHandle(), &enter);
    QApplication::sendEvent(window.windowHandle(), &release);
    require(release.isAccepted() && release.dropAction() == Qt::CopyAction,
            "The drop was not taken as a copy");
}

void WindowDriver::goTo(ui::Workbench::Page page) {
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "The window is not active");
    QTest::keyClick(&window, static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(page)), Qt::ControlModifier);
}

void WindowDriver::openAndWait(const QString& folder) {
    drop({folder});
    require(QTest::qWaitFor([this] { return !bench.data.isBusy(); }, patience), "The scan did not end");
}

} // namespace pupil::test
