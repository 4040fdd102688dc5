#include "ui/app/state/dialog_gate.h"

#include <QGuiApplication>
#include <QThread>

namespace pupil::ui {

DialogGate::DialogGate() {
    m_timer.setInterval(50);
    m_timer.callOnTimeout([this] { look(); });
}

void DialogGate::pass(const std::function<void()>& change) {
    // A dialog is hidden a moment before its own event loop ends and its answer is used.
    const bool isNested = QThread::currentThread()->loopLevel() > 1;
    if (m_held.isEmpty() && !isNested && QGuiApplication::modalWindow() == nullptr) {
        change();
        return;
    }
    m_held << change;
    m_wasClear = false;
    m_timer.start();
}

void DialogGate::look() {
    const bool isClear = QGuiApplication::modalWindow() == nullptr;
    if (std::exchange(m_wasClear, isClear) && isClear) { // twice, for that same moment
        m_timer.stop();
        for (const auto& change : std::exchange(m_held, {})) {
            change();
        }
    }
}

} // namespace pupil::ui
