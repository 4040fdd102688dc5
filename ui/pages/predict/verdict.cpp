#include "ui/pages/predict/verdict.h"

#include "ui/pages/predict/probability_bars.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QFileInfo>

namespace pupil::ui {

QString answerText(const Prediction& answer) {
    const QString labels = answer.labels.isEmpty() ? tr("none of the classes") : answer.labels.join(", ");
    return answer.isAlarm() ? fill(tr("%1 (alarm)"), labels) : labels;
}

QStringList cellsOf(const Prediction& answer) {
    return {QFileInfo(answer.path).fileName(), answerText(answer),
            answer.unfamiliar ? tr("unfamiliar") : answer.confidenceText()};
}

QStringList cellsOf(const Unreadable& file) {
    return {QFileInfo(file.path).fileName(), file.reason, {}};
}

Verdict::Verdict(const char* name)
    : m_answer(named(name, heading({}, 1.8))), m_detail(hintLabel()),
      m_unfamiliar(new Notice(Notice::Tone::Warning)), m_bars(new ProbabilityBars) {
    m_detail->setObjectName(fill("%1Detail", name));
    m_unfamiliar->setObjectName(fill("%1Warning", name));
    setLayout(column({m_answer, m_detail, m_unfamiliar, m_bars}));
    m_detail->hide();
    m_answer->setWordWrap(true);
}

void Verdict::setAnswer(const Prediction& answer, const QStringList& classes) {
    m_answer->setText(
        answer.probabilities.isEmpty() && !answer.value && !answer.objects ? QString() : answerText(answer));
    // A long name has no spaces to wrap at, so it gets smaller letters.
    QFont large = m_answer->font();
    const double fitting =
        0.8 * sidePanelWidth / std::max(1, fontMetrics().horizontalAdvance(m_answer->text()));
    large.setPointSizeF(font().pointSizeF() * std::clamp(fitting, 0.9, 1.8));
    m_answer->setFont(large);
    m_detail->setText(fill(tr("The tile at %1, %2 decided."), answer.tile.x(), answer.tile.y()));
    m_detail->setVisible(!answer.tile.isNull());
    const QString unlike = tr("This is out of distribution: unlike the images that the model was made from. "
                              "Do not trust the prediction, however confident.");
    m_unfamiliar->say(((answer.unfamiliar ? unlike : QString()) + u'\n' + answer.note).trimmed());
    m_bars->setProbabilities(answer.objects ? QStringList() : classes, answer.probabilities);
}

} // namespace pupil::ui
