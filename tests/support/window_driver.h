#pragma once

#include "ui/app/main_window.h"

#include <QMimeData>
#include <QTest>

namespace pupil::test {

[[nodiscard]] bool isInView(const QObject* object); ///< For one that is no widget, whether its parent is.

/// The real window, and the things that a user does to it.
class WindowDriver {
public:
    WindowDriver(); ///< Its assistant waits to be started, and then needs no network.

    /// One that is in view, if there are several. Throws if there is none, which fails the test.
    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name = {}) const {
        const QList<Widget*> all = window.findChildren<Widget*>(name);
        const auto shown = std::ranges::find_if(all, isInView);
        auto* widget = shown != all.end() ? *shown : window.findChild<Widget*>(name);
        return widget != nullptr ? *widget
                                 : throw std::runtime_error("The window has no " + name.toStdString());
    }
    [[nodiscard]] QString shownText(const QString& label) const; ///< Empty if the label is not in view.
    [[nodiscard]] QStringList cells(const QString& model, int column) const;

    // These throw unless the control is in view and enabled, once its panel is unfolded.
    void click(const QString& button) const;
    void type(const QString& field,
              const QString& text) const; ///< Replaces what is there, then presses Enter.
    void choose(const QString& comboBox, const QString& item) const; ///< By the keyboard.

    void drop(const QStringList& paths, const QString& className = {}); ///< On a class, or else on the grid.
    void drop(const QMimeData& data, const QString& className);
    [[nodiscard]] QPoint placeOf(const QString& className) const;            ///< In the window.
    void select(const QList<int>& rows, const QString& grid = "grid") const; ///< By clicking.
    void press(const QKeySequence& keys);                                    ///< In whatever has the focus.
    void trigger(const QString& menu, const QStringList& path) const;        ///< Picks from an open menu.
    void settle() const;         ///< Waits until all background work but training has ended.
    void finishTraining() const; ///< Waits for that too, and for its queue.
    void goTo(ui::Step step);
    void showTab(const QString& title) const; ///< Throws unless such a tab is in view.
    void openAndWait(const QString& folder);

    /// Closes the window, and presses a button of the question. Returns its text, or none if none was asked.
    QString closeAnswering(const char* button);

    ui::Workbench bench;
    ui::MainWindow window{bench};
};

inline constexpr int patience = 300'000; ///< Milliseconds before a wait is called a hang.

} // namespace pupil::test
