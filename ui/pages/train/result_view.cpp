#include "ui/pages/train/result_view.h"

#include "ui/pages/evaluate/picked_images.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QDir>

namespace pupil::ui {

ResultView::ResultView(TrainingState& training, ReviewState& review)
    : m_review(review), m_score(named("resultScore", heading({}, 2))), m_detail(hintLabel()),
      m_title(named("resultTitle", heading({}, 1))),
      m_images(named("resultImages", new ImageListModel(this))) {
    auto* diagnosis = named("resultDiagnosis", new Notice(Notice::Tone::Warning));
    auto* grid = new ImageGrid(*m_images);
    grid->setDragEnabled(false);
    setLayout(stretching(4, column({m_score, m_detail, diagnosis, m_title, grid})));
    layout()->setContentsMargins(0, 8, 0, 0);
    const auto diagnose = [diagnosis](const RunRecord::Outcome& outcome) {
        diagnosis->say(textsOf(outcome.diagnoses).join(u'\n'));
    };
    connect(&training, &TrainingState::recalled, this, diagnose);
    connect(&training, &TrainingState::trained, this,
            [diagnose](const TrainingResult& result) { diagnose(result.outcome); });
    connect(&review, &ReviewState::changed, this, &ResultView::refresh);
    connect(grid, &ImageGrid::activated, this, &ResultView::closerLookWanted);
}

void ResultView::showEvent(QShowEvent* /*event*/) {
    m_review.setShown(this, true);
    refresh();
}

void ResultView::hideEvent(QHideEvent* /*event*/) {
    m_review.setShown(this, false);
}

void ResultView::refresh() {
    if (!isVisible()) {
        return;
    }
    const Review* review = m_review.review();
    if (review == nullptr) {
        m_score->setText("–");
        m_detail->setText(m_review.problem().isEmpty() ? tr("Running inference on the images…")
                                                       : withoutFlags(m_review.problem()));
        m_title->clear();
        m_images->show({}, false);
        return;
    }
    m_score->setText(headlineOf(*review));
    const QString scope = review->split ? fill(tr("On the %1 images:"), titleOf(splitChoices, *review->split))
                                        : fill(tr("On \"%1\":"), QDir(review->dataset.root).dirName());
    m_detail->setText((QStringList{scope, summaryOf(*review)} + m_review.warnings()).join(u' '));
    const bool hasMistakes = !review->mistakes.isEmpty();
    const QString otherwise = review->assessment.hasNumbers() ? tr("The largest errors come first")
                                                              : tr("No mistakes. It is least sure of these");
    m_title->setText(hasMistakes ? fill(tr("What it gets wrong (%1)"), review->mistakes.size()) : otherwise);
    m_images->show(contentOf(*review, {.kind = hasMistakes ? Pick::Kind::Mistakes : Pick::Kind::All}), true);
}

} // namespace pupil::ui
