#pragma once

#include <QTimer>

#include <functional>

namespace pupil::ui {

/// Holds back changes that the user did not ask for while a modal dialog is open, so that the dialog's answer
/// applies to what was shown when it opened.
class DialogGate {
public:
    DialogGate();
    void pass(const std::function<void()>& change); ///< Now, or in order once the dialogs have closed.

private:
    void look();

    QList<std::function<void()>> m_held;
    bool m_wasClear = false;
    QTimer m_timer;
};

} // namespace pupil::ui
