#include "tests/support/window_driver.h"

#include "ui/app/rail.h"
#include "ui/app/theme.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_list.h"
#include "ui/widgets/fold_panel.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QtTest/qtest_widgets.h>

namespace pupil::test {
namespace {

void require(bool condition, const QString& complaint) {
    if (!condition) {
        throw std::runtime_error(complaint.toStdString());
    }
}

/// As a user does, to reach what is in a folded panel.
void unfoldAround(const QWidget& widget) {
    for (QWidget* outer = widget.parentWidget(); outer != nullptr; outer = outer->parentWidget()) {
        if (const auto* panel = qobject_cast<ui::FoldPanel*>(outer);
            panel != nullptr && panel->isVisible() && !panel->isOpen()) {
            QTest::mouseClick(&panel->handle(), Qt::LeftButton);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        }
    }
}

QWidget* usable(QWidget& widget) {
    unfoldAround(widget);
    require(widget.isVisible() && widget.isEnabled(), widget.objectName() + " is hidden or disabled");
    return &widget;
}

} // namespace

bool isInView(const QObject* object) {
    const auto* widget = qobject_cast<const QWidget*>(object);
    return widget != nullptr ? widget->isVisible() : object != nullptr && isInView(object->parent());
}

WindowDriver::WindowDriver() {
    ui::installTheme();
    ui::AssistantState::setAutomatic(false);
    bench.assistant.config = {.weights = noWeights, .framing = {.size = 32}};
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

void WindowDriver::drop(const QStringList& paths, const QString& className) {
    QList<QUrl> urls;
    for (const QString& path : paths) {
        urls << QUrl::fromLocalFile(path);
    }
    QMimeData data;
    data.setUrls(urls);
    drop(data, className);
}

void WindowDriver::drop(const QMimeData& data, const QString& className) {
    // Sent to the native window, so that Qt finds the widget under the pointer as it does for a real drag.
    const QPointF middle = className.isEmpty() ? window.rect().center() : placeOf(className);
    QDragEnterEvent enter(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent release(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window.windowHandle(), &enter);
    QApplication::sendEvent(window.windowHandle(), &release);
    require(release.isAccepted() && release.dropAction() == Qt::CopyAction,
            "The drop was not taken as a copy");
}

QPoint WindowDriver::placeOf(const QString& className) const {
    const auto& list = find<ui::ClassList>("classTable");
    const QModelIndex index =
        list.model()->index(static_cast<int>(cells("classes", 0).indexOf(className)), 0);
    require(index.isValid(), "There is no class " + className);
    return list.viewport()->mapTo(&window, list.visualRect(index).center());
}

void WindowDriver::select(const QList<int>& rows, const QString& grid) const {
    auto& view = find<ui::ImageGrid>(grid);
    usable(view)->setFocus();
    view.clearSelection();
    for (const int row : rows) {
        view.scrollTo(view.model()->index(row, 0));
        QTest::mouseClick(view.viewport(), Qt::LeftButton, Qt::ControlModifier,
                          view.visualRect(view.model()->index(row, 0)).center());
    }
}

void WindowDriver::press(const QKeySequence& keys) {
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "The window is not active");
    QTest::keySequence(QApplication::focusWidget(), keys);
    settle();
}

void WindowDriver::trigger(const QString& menu, const QStringList& path) const {
    auto& top = find<QMenu>(menu);
    QList<QAction*> actions = top.actions();
    QAction* chosen = nullptr;
    for (const QString& text : path) {
        const auto found = std::ranges::find(
            actions, text, [](const QAction* action) { return action->text().section(u'\t', 0, 0); });
        require(found != actions.end() && (*found)->isEnabled(), text + " cannot be picked");
        chosen = *found;
        actions = chosen->menu() != nullptr ? chosen->menu()->actions() : actions;
    }
    top.close();
    chosen->trigger();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    settle();
}

void WindowDriver::settle() const {
    const auto isQuiet = [this] {
        QList<JobRunner*> runners;
        for (const QObject* owner : std::initializer_list<const QObject*>{
                 &window, &bench.assistant, &bench.model, &bench.devices, &bench.training, &bench.exports,
                 &bench.storage, &bench.project}) {
            runners << owner->findChildren<JobRunner*>();
        }
        return !bench.data.isBusy() && !bench.data.isSaving() && !bench.table.isBusy() &&
               !bench.table.isSaving() && !bench.review.isBusy() && !bench.runs.isBusy() &&
               std::ranges::none_of(runners, &JobRunner::isRunning);
    };
    require(QTest::qWaitFor(isQuiet, patience), "The background work did not end");
}

void WindowDriver::finishTraining() const {
    settle();
    const auto isIdle = [this] {
        return bench.training.activity() == ui::TrainingState::Activity::Idle &&
               bench.training.queuedTitles().isEmpty();
    };
    require(QTest::qWaitFor(isIdle, patience), "The training did not end");
    settle();
}

QString WindowDriver::closeAnswering(const char* button) {
    QString asked;
    QTimer::singleShot(0, &window, [&] {
        if (const auto* question = window.findChild<QMessageBox*>()) {
            asked = question->text();
            click(button);
        }
    });
    window.close();
    QCoreApplication::processEvents();
    return asked;
}

void WindowDriver::goTo(ui::Step step) {
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "The window is not active");
    QTest::keySequence(&window, find<ui::Rail>().keyOf(step));
}

void WindowDriver::openAndWait(const QString& folder) {
    drop({folder});
    if (find<QWidget>("openFolder").isVisible()) {
        click("openFolder");
    }
    settle();
}

void WindowDriver::showTab(const QString& title) const {
    for (QTabWidget* tabs : window.findChildren<QTabWidget*>()) {
        for (int i = 0; i < tabs->count(); ++i) {
            if (tabs->tabText(i) == title) {
                unfoldAround(*tabs);
            }
            if (tabs->isVisible() && tabs->tabText(i) == title && tabs->isTabVisible(i)) {
                tabs->setCurrentIndex(i);
                settle();
                return;
            }
        }
    }
    throw std::runtime_error("No tab in view is called " + title.toStdString());
}

} // namespace pupil::test
