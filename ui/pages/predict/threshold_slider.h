#pragma once

#include "ui/app/state/model_state.h"

#include <QLabel>
#include <QSlider>
#include <QTimer>

namespace pupil::ui {

/// The threshold of the ObjectModel in use, if that counts objects. Once it rests, it is saved in the model.
class ThresholdSlider : public QWidget {
    Q_OBJECT
public:
    static constexpr double lowest = 0.05;

    ThresholdSlider(const char* name, ModelState& model);
    [[nodiscard]] double threshold() const { return m_slider->value() / 100.0; }

Q_SIGNALS:
    void moved();

private:
    QSlider* m_slider;
    QTimer m_resting;
};

} // namespace pupil::ui
