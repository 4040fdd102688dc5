#pragma once

#include "ui/state/model_state.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class Notice;
class ProbabilityBars;
class ProbeView;

[[nodiscard]] QString answerText(const Prediction& answer);

/// The model's answer for the picture in a view, as that is cropped and covered.
class Verdict : public QWidget {
    Q_OBJECT
public:
    Verdict(const ModelState& model, ProbeView& view);
    void setAnswer(const Prediction& answer);

private:
    const ModelState& m_model;
    QLabel* m_answer;
    Notice* m_unfamiliar;
    ProbabilityBars* m_bars;
};

} // namespace pupil::ui
