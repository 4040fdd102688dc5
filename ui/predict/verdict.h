#pragma once

#include "core/tasks/prediction.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class Notice;
class ProbabilityBars;

[[nodiscard]] QString answerText(const Prediction& answer);

/// A model's answer for one picture.
class Verdict : public QWidget {
    Q_OBJECT

public:
    explicit Verdict(const char* name = "verdict"); ///< The object name of the answer in words.

    void setAnswer(const Prediction& answer, const QStringList& classes);

private:
    QLabel* m_answer;
    QLabel* m_detail;
    Notice* m_unfamiliar;
    ProbabilityBars* m_bars;
};

} // namespace pupil::ui
