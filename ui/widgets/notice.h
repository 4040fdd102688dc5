#pragma once

#include <QLabel>

namespace pupil::ui {

/// A message beside its cause. It takes no room while it has nothing to say.
class Notice : public QLabel {
    Q_OBJECT
public:
    enum class Tone { Success, Warning, Problem };

    explicit Notice(Tone tone);
    void say(const QString& text); ///< Empty text hides it.

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone;
};

} // namespace pupil::ui
