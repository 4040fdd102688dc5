#pragma once

// Small pieces that every page builds with.

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

class QDialog;
class QFormLayout;
class QTabWidget;

namespace pupil::ui {

inline constexpr int pageMargin = 16;
inline constexpr int sidePanelWidth = 310;
inline constexpr const char* primaryProperty = "primary";

/// Labels show their text as it is: a class or a file may be named like markup.
[[nodiscard]] QLabel* plainLabel(const QString& text = {});
[[nodiscard]] QLabel* hintLabel(const QString& text = {});
[[nodiscard]] QLabel* heading(const QString& text = {}, double scale = 1.1);
[[nodiscard]] QString plainToolTip(const QString& text);
/// The core's messages give the command line's flags in brackets.
[[nodiscard]] QString withoutFlags(QString message);
[[nodiscard]] QString capitalised(QString text);
[[nodiscard]] QString menuText(const QString& text); ///< With no mnemonic and no shortcut column.

[[nodiscard]] QPushButton* primaryButton(const QString& text); ///< A page's one obvious next step.

QPushButton* actionButton(QPushButton* button, const std::function<void()>& act); ///< A click calls `act`.

/// QTabWidget::setTabVisible() forgets a pending layout when it is told what is already so, which leaves a
/// gap.
void showTab(QTabWidget& tabs, int index, bool isShown);

/// Gives a widget the object name that tests and style sheets find it by.
template <class Widget>
Widget* named(const char* name, Widget* widget) {
    widget->setObjectName(name);
    return widget;
}

[[nodiscard]] QVBoxLayout* column(std::initializer_list<QWidget*> widgets = {});
[[nodiscard]] QHBoxLayout* row(std::initializer_list<QWidget*> widgets = {}); ///< Null stands for stretch.
/// Gives all the spare room to the widget at `index`.
[[nodiscard]] QBoxLayout* stretching(int index, QBoxLayout* layout);
[[nodiscard]] QWidget* holder(QLayout* layout);
/// Gives a dialog its title and its content, and has it delete itself when closed.
void setUpDialog(QDialog& dialog, const QString& title, QLayout* content);
/// Gives a control its name for screen readers, and its one-sentence explanation. One that shows its own
/// text needs no name.
void explain(QWidget* control, const QString& name, const QString& help);

/// Adds a labelled control with its one-sentence explanation.
void addField(QFormLayout* form, const QString& label, QWidget* field, const QString& help);

[[nodiscard]] QWidget* scrolling(QBoxLayout* content); ///< If the window is too low for it.
/// A column that can be folded away. It scrolls if the window is low, above a footer that does not.
[[nodiscard]] QWidget* sidePanel(const QString& title, QBoxLayout* content, QWidget* footer);
[[nodiscard]] QWidget* folded(const QString& title, QWidget* content); ///< Hidden until its title is pressed.
/// For a page with nothing to show yet: what it is for and what to do next.
[[nodiscard]] QWidget* emptyPage(const QString& title, const QString& text,
                                 std::initializer_list<QWidget*> buttons);

} // namespace pupil::ui
