#pragma once

#include "ui/shell/main_window.h"

#include <QTest>

namespace pupil::test {

/// The real window, and the things that a user does to it.
class WindowDriver {
public:
    WindowDriver();

    /// Throws if there is none, which fails the test.
    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name = {}) const {
        auto* widget = window.findChild<Widget*>(name);
        return widget != nullptr ? *widget
                                 : throw std::runtime_error("The window has no " + name.toStdString());
    }
    [[nodiscard]] QString shownText(const QString& label) const; ///< Empty if the label is not in view.
    [[nodiscard]] QStringList cells(const QString& model, int column) const;

    // These throw unless the control is in view and enabled.
    void click(const QString& button) const;
    void type(const QString& field,
              const QString& text) const; ///< Replaces what is there, then presses Enter.
    void choose(const QString& comboBox, const QString& item) const; ///< By the keyboard.

    void drop(const QStringList& paths);
    void goTo(ui::Workbench::Page page);
    void openAndWait(const QString& folder);

    ui::Workbench bench;
    ui::MainWindow window{bench};
};

inline constexpr int patience = 300'000; ///< Milliseconds before a wait is called a hang.

} // namespace pupil::test
