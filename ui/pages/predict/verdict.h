#pragma once

#include "core/dataset/scan.h"
#include "core/task/prediction.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class Notice;
class ProbabilityBars;

[[nodiscard]] QString answerText(const Prediction& answer);

// Rows of a list of predictions: the file's name, the prediction and its confidence.
[[nodiscard]] QStringList cellsOf(const Prediction& answer);
[[nodiscard]] QStringList cellsOf(const Unreadable& file);

/// A model's prediction for one image.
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
