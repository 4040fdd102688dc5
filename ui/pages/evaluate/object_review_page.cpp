#include "ui/pages/evaluate/object_review_page.h"

#include "core/report/report.h"
#include "core/runs/catalogue.h"
#include "ui/app/message_bar.h"
#include "ui/app/state/export_state.h"
#include "ui/tasks/generic_pages.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

ObjectReviewPage::ObjectReviewPage(const PageStates& states)
    : m_messenger(states.messenger), m_model(states.model),
      m_threshold(new ThresholdSlider("reviewThreshold", states.model)),
      m_score(named("objectScore", heading({}, 2.2))), m_text(named("objectScoreText", hintLabel())),
      m_tally(named("objectTally", plainLabel())),
      m_warnings(named("objectWarnings", new Notice(Notice::Tone::Warning))),
      m_problem(named("objectProblem", new Notice(Notice::Tone::Problem))),
      m_tabs(named("objectTabs", new QTabWidget)),
      m_report(named("objectReport", new QPushButton(tr("Report…")))) {
    m_tabs->setDocumentMode(true);
    m_score->setAccessibleName(tr("Score"));
    QPushButton* other = askingButton(
        new QPushButton(tr("Evaluate on another folder…")),
        [](QWidget* parent) { return askForImageFolder({}, parent); },
        [this](const QString& path) { review(path); });
    QWidget* footer = holder(row({m_report, nullptr, linkTo(Step::Predict, tr("Next: predict"))}));
    setParts(new QWidget, stretching(0, row({m_tabs, sidePanel(tr("Score"),
                                                               column({m_score, m_text, m_threshold, m_tally,
                                                                       m_warnings, m_problem, other}),
                                                               footer)})));
    setHasContent(true);

    askingButton(m_report, askWhereToSaveReport, [this, &exports = states.exports](const QString& path) {
        if (exports.canExport(!m_shown.isEmpty())) {
            exports.writeReport(path,
                                [path, file = m_model.path(), shown = m_shown](Job& job, FileNames names) {
                                    writeReport(path, runOf(file), shown, job, names);
                                });
        }
    });
    connect(&m_model.evaluator(), &JobRunner::failed, m_problem, &Notice::say);
    connect(m_threshold, &ThresholdSlider::moved, this, &ObjectReviewPage::count);
    // Once the window has chosen the page for this model.
    connect(&m_model, &ModelState::modelChanged, this, &ObjectReviewPage::refresh, Qt::QueuedConnection);
}

void ObjectReviewPage::addTab(QWidget* view, const QString& title) {
    m_tabs->insertTab(m_ownTabs++, view, title);
}

bool ObjectReviewPage::takeFiles(const QStringList& paths) {
    if (paths.size() == 1) {
        review(paths.first());
    }
    return paths.size() == 1;
}

void ObjectReviewPage::refresh() {
    const auto* model = m_model.as<ObjectModel>();
    if (isVisible() && model != nullptr && (!m_reviewed || !model->hasWeightsOf(*m_reviewed))) {
        review({});
    }
}

void ObjectReviewPage::review(const QString& path) {
    if (const auto model = std::dynamic_pointer_cast<const ObjectModel>(m_model.current())) {
        m_reviewed = model;
        m_review.reset();
        count();
        m_text->setText(tr("Going through the images…"));
        m_model.evaluator().start([path, model](Job& job) { return model->reviewOn(path, job); },
                                  [this](const ReviewPointer& done) {
                                      m_review = done;
                                      count();
                                  });
    }
}

void ObjectReviewPage::count() {
    m_counter.cancel();
    if (!m_review) {
        showCounted({}, {});
        return;
    }
    m_counter.start(
        [own = m_review, model = m_reviewed->atThreshold(m_threshold->threshold())](Job& job) {
            return std::pair(model->judge(*own, job), model->givesMasks()
                                                          ? ObjectTally()
                                                          : tallyOf(*own, model->description().threshold));
        },
        [this](const std::pair<Evaluation, ObjectTally>& done) { showCounted(done.first, done.second); });
}

void ObjectReviewPage::showCounted(const Evaluation& evaluation, const ObjectTally& tally) {
    m_shown = evaluation;
    const bool isEmpty = evaluation.isEmpty();
    m_score->setText(isEmpty ? "–" : scoreText(evaluation.headline));
    m_text->setText(isEmpty ? tr("Drop annotated images here to evaluate the model on them.")
                            : fill(tr("%1 on %2. %3"), pupil::tr(evaluation.headline.measure.title),
                                   evaluation.scope, evaluation.text));
    m_tally->setText(tally.counts.isEmpty() ? evaluation.details.lines.value(0) : tally.text());
    m_warnings->say(isEmpty ? QString() : (m_review->warnings + textsOf(evaluation.diagnoses)).join(u'\n'));
    m_problem->say({});
    m_report->setEnabled(!isEmpty);
    Q_EMIT counted(m_review, tally, m_threshold->threshold());
    const int current = m_tabs->currentIndex();
    while (m_tabs->count() > m_ownTabs) {
        delete m_tabs->widget(m_ownTabs);
    }
    Evaluation rest = evaluation;
    rest.worstFirst.clear();
    addTabsOf(rest, *m_tabs);
    for (int i = m_ownTabs; i < m_tabs->count(); ++i) {
        relayChartMessages(*m_tabs->widget(i), m_messenger);
    }
    m_tabs->setCurrentIndex(current);
}

} // namespace pupil::ui
