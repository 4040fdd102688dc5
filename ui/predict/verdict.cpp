#include "ui/predict/verdict.h"

#include "ui/predict/probability_bars.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

QString answerText(const Prediction& answer) {
    const QString labels = answer.labels.isEmpty() ? tr("none of the classes") : answer.labels.join(", ");
    return answer.isAlarm() ? fill(tr("%1 (alarm)"), labels) : labels;
}

Verdict::Verdict(const char* name)
    : m_answer(named(name, heading({}, 1.8))), m_detail(hintLabel()),
      m_unfamiliar(new Notice(Notice::Tone::Warning)), m_bars(new ProbabilityBars) {
    m_detail->setObjectName(fill("%1Detail", name));
    m_unfamiliar->setObjectName(fill("%1Warning", name));
    setLayout(column({m_answer, m_detail, m_unfamiliar, m_bars}));
    m_detail->hide();
}

void Verdict::setAnswer(const Prediction& answer, const QStringList& classes) {
    m_answer->setText(answer.probabilities.isEmpty() && !answer.value ? QString() : answerText(answer));
    m_detail->setText(fill(tr("The tile at %1, %2 decided."), answer.tile.x(), answer.tile.y()));
    m_detail->setVisible(!answer.tile.isNull());
    const QString unlike = tr(
        "This is unlike the pictures that the model was made from. Do not trust the answer, however sure.");
    m_unfamiliar->say(((answer.unfamiliar ? unlike : QString()) + u'\n' + answer.note).trimmed());
    m_bars->setProbabilities(classes, answer.probabilities);
}

} // namespace pupil::ui
