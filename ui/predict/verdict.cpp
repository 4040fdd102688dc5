#include "ui/predict/verdict.h"

#include "ui/predict/probability_bars.h"
#include "ui/predict/probe_view.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

QString answerText(const Prediction& answer) {
    return answer.labels.isEmpty() ? tr("none of the classes") : answer.labels.join(", ");
}

Verdict::Verdict(const ModelState& model, ProbeView& view)
    : m_model(model), m_answer(named("verdict", heading({}, 1.8))),
      m_unfamiliar(named("unfamiliar", new Notice(Notice::Tone::Warning))), m_bars(new ProbabilityBars) {
    setLayout(column({m_answer, m_unfamiliar, m_bars}));
    connect(&view, &ProbeView::answered, this, &Verdict::setAnswer);
}

void Verdict::setAnswer(const Prediction& answer) {
    m_answer->setText(answer.probabilities.isEmpty() && !answer.value ? QString() : answerText(answer));
    m_unfamiliar->say(answer.unfamiliar ? tr("This is unlike the pictures that the model was made from. Do "
                                             "not trust the answer, however sure.")
                                        : QString());
    m_bars->setProbabilities(m_model.classes(), answer.probabilities);
}

} // namespace pupil::ui
