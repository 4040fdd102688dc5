#include "core/report/report.h"
#include "core/runs/catalogue.h"
#include "core/task/data_source.h"
#include "core/task/image_task.h"
#include "core/tasks/detect/detector.h"
#include "ui/app/message_bar.h"
#include "ui/app/state/export_state.h"
#include "ui/tasks/detect/mistake_gallery.h"
#include "ui/tasks/detect/pages.h"
#include "ui/tasks/detect/threshold_slider.h"
#include "ui/tasks/generic_pages.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/page.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/answer_plot.h"

#include <QTabWidget>

namespace pupil::ui {
namespace {

using ReviewPointer = std::shared_ptr<const ObjectReview>;

/// `path` is empty for the data of the model's own run, without which there is no review.
ReviewPointer objectReviewOn(const QString& path, const Detector& model, Job& job) {
    job.report(tr("Evaluating"));
    if (const QString& run = model.card().provenance.run; path.isEmpty()) {
        return run.isEmpty() ? nullptr
                             : std::make_shared<ObjectReview>(model.review(
                                   datasetOf(*model.task().readData(run, job)), Split::Valid, job));
    }
    DataSource source({.path = path}, DataSource::Use::Read, job);
    return std::make_shared<ObjectReview>(model.review(source, std::nullopt));
}

class ObjectReviewPage : public Page, public DropTarget {
public:
    explicit ObjectReviewPage(const PageStates& states)
        : m_messenger(states.messenger), m_model(states.model), m_gallery(new MistakeGallery(states.data)),
          m_threshold(new ThresholdSlider("reviewThreshold", states.model)) {
        m_tabs->setDocumentMode(true);
        m_tabs->addTab(m_gallery, tr("Mistakes"));
        m_counts->xAxis->setLabel(tr("Objects annotated in an image"));
        m_counts->yAxis->setLabel(tr("Objects found"));
        m_tabs->addTab(m_counts, tr("Counts"));
        m_score->setAccessibleName(tr("Score"));
        QPushButton* other = askingButton(
            new QPushButton(tr("Evaluate on another folder…")),
            [](QWidget* parent) { return askForImageFolder({}, parent); },
            [this](const QString& path) { review(path); });
        QWidget* footer = holder(row({m_report, nullptr, linkTo(Step::Predict, tr("Next: predict"))}));
        setParts(new QWidget,
                 stretching(0, row({m_tabs, sidePanel(tr("Score"),
                                                      column({m_score, m_text, m_threshold, m_tally,
                                                              m_warnings, m_problem, other}),
                                                      footer)})));
        setHasContent(true);

        askingButton(m_report, askWhereToSaveReport, [this, &exports = states.exports](const QString& path) {
            if (exports.canExport(!m_shown.isEmpty())) {
                exports.writeReport(
                    path, [path, file = m_model.path(), shown = m_shown](Job& job, FileNames names) {
                        writeReport(path, runOf(file), shown, job, names);
                    });
            }
        });
        connect(&m_model.evaluator(), &JobRunner::failed, m_problem, &Notice::say);
        connect(m_threshold, &ThresholdSlider::moved, this, &ObjectReviewPage::count);
        // Once the window has chosen the page for this model.
        connect(&m_model, &ModelState::modelChanged, this, &ObjectReviewPage::refresh, Qt::QueuedConnection);
    }

    bool takeFiles(const QStringList& paths) override {
        if (paths.size() == 1) {
            review(paths.first());
        }
        return paths.size() == 1;
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    struct Counted {
        Evaluation evaluation;
        ObjectTally tally;
    };

    void refresh() {
        const auto* detector = m_model.as<Detector>();
        if (isVisible() && detector != nullptr && (!m_reviewed || !detector->hasWeightsOf(*m_reviewed))) {
            review({});
        }
    }

    void review(const QString& path) {
        if (const auto* detector = m_model.as<Detector>()) {
            m_reviewed = *detector;
            m_review.reset();
            count();
            m_text->setText(tr("Looking for the objects…"));
            m_model.evaluator().start(
                [path, own = *detector](Job& job) { return objectReviewOn(path, own, job); },
                [this](const ReviewPointer& done) {
                    m_review = done;
                    count();
                });
        }
    }

    void count() {
        m_counter.cancel();
        if (!m_review) {
            showCounted({});
            return;
        }
        m_counter.start(
            [own = m_review, threshold = m_threshold->threshold()](Job& job) {
                return Counted{.evaluation = evaluationOf(*own, threshold, job),
                               .tally = tallyOf(*own, threshold)};
            },
            [this](const Counted& counted) { showCounted(counted); });
    }

    void showCounted(const Counted& counted) {
        const Evaluation& evaluation = m_shown = counted.evaluation;
        const bool isEmpty = evaluation.isEmpty();
        m_score->setText(isEmpty ? "–" : scoreText(evaluation.headline));
        m_text->setText(isEmpty ? tr("Drop annotated images here to evaluate the model on them.")
                                : fill(tr("AP50 on %1. %2"), evaluation.scope, evaluation.text));
        m_tally->setText(isEmpty ? QString() : counted.tally.text());
        m_warnings->say(isEmpty ? QString()
                                : (m_review->warnings + textsOf(evaluation.diagnoses)).join(u'\n'));
        m_problem->say({});
        m_report->setEnabled(!isEmpty);
        m_gallery->show(m_review, counted.tally.mistakes, m_threshold->threshold());
        Regression counts;
        for (const auto& [truths, found] : counted.tally.counts) {
            counts.pairs.emplace_back(truths, found);
        }
        isEmpty ? m_counts->clearPoints() : m_counts->setAnswers(counts);
        constexpr int ownTabs = 2;
        const int current = m_tabs->currentIndex();
        while (m_tabs->count() > ownTabs) {
            delete m_tabs->widget(ownTabs);
        }
        Evaluation rest = evaluation;
        rest.worstFirst.clear();
        addTabsOf(rest, *m_tabs);
        for (int i = ownTabs; i < m_tabs->count(); ++i) {
            relayChartMessages(*m_tabs->widget(i), m_messenger);
        }
        m_tabs->setCurrentIndex(current);
    }

    Messenger& m_messenger;
    ModelState& m_model;
    std::optional<Detector> m_reviewed;
    ReviewPointer m_review;
    Evaluation m_shown;
    MistakeGallery* m_gallery;
    ThresholdSlider* m_threshold;
    AnswerPlot* m_counts = named("objectCounts", new AnswerPlot);
    QLabel* m_score = named("objectScore", heading({}, 2.2));
    QLabel* m_text = named("objectScoreText", hintLabel());
    QLabel* m_tally = named("objectTally", plainLabel());
    Notice* m_warnings = named("objectWarnings", new Notice(Notice::Tone::Warning));
    Notice* m_problem = named("objectProblem", new Notice(Notice::Tone::Problem));
    QTabWidget* m_tabs = named("objectTabs", new QTabWidget);
    QPushButton* m_report = named("objectReport", new QPushButton(tr("Report…")));
    JobRunner m_counter{this};
};

} // namespace

QWidget* objectReviewPage(const PageStates& states) {
    return new ObjectReviewPage(states);
}

} // namespace pupil::ui
