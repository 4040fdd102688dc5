#include "ui/pages/evaluate/picked_images.h"

#include "core/vision/vision_task.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_list.h"
#include "ui/pages/label/image_actions.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

PickedImages::PickedImages(DataState& state, ModelState& model, ReviewState& review, ClassList& classes)
    : m_data(state), m_model(model), m_review(review), m_images(named("picked", new ImageListModel(this))),
      m_grid(named("pickedGrid", new ImageGrid(*m_images))), m_actions(new ImageActions(*m_grid, state)),
      m_title(named("pickTitle", heading({}, 1))), m_hint(hintLabel()),
      m_all(named("topLosses", new QPushButton(tr("Top losses")))),
      m_inspect(named("inspect", new QPushButton(tr("Look closer")))),
      m_exclude(named("excludePicked", new QPushButton(tr("Exclude")))) {
    m_title->setWordWrap(true);
    m_inspect->setToolTip(tr("Shows a heat map of where the model looks, and the nearest training images."));
    setLayout(stretching(1, column({holder(stretching(0, row({m_title, m_all}))), m_grid,
                                    holder(stretching(0, row({m_hint, m_inspect, m_exclude})))})));

    connect(&m_review, &ReviewState::changed, this, [this] { showImages(true); });
    connect(&m_review, &ReviewState::pickChanged, this, [this] { showImages(false); });
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PickedImages::showButtons);
    connect(m_all, &QPushButton::clicked, this, [this] { m_review.setPick({}); });
    connect(m_exclude, &QPushButton::clicked, this,
            [this] { m_data.apply(edits::exclude(m_grid->selectedIds())); });
    connect(m_inspect, &QPushButton::clicked, this, &PickedImages::inspect);

    connect(m_grid, &ImageGrid::activated, this, &PickedImages::inspect);
    connect(&classes, &ClassList::chosen, this, [this, &classes] {
        const auto label = static_cast<int>(m_model.classes().indexOf(classes.chosenClass()));
        if (isVisible() && classes.hasFocus()) {
            m_review.setPick(label < 0 ? Pick() : Pick{.kind = Pick::Kind::Class, .actual = label});
        }
    });
}

QString PickedImages::titleOf(const Review& review) const {
    const Pick& pick = m_review.pick();
    switch (pick.kind) {
    case Pick::Kind::Cell:
        return review.evaluation().cellText(pick.actual, pick.predicted);
    case Pick::Kind::Class:
        return fill(tr("Labelled or predicted as %1, the worst first."),
                    review.evaluation().classes()[pick.actual]);
    case Pick::Kind::Chosen:
        return fill(tr("Chosen images: %1."), m_images->rowCount());
    default:
        return tr("Top losses: the predictions that are most wrong come first.");
    }
}

void PickedImages::showImages(bool isUpdate) {
    const Review* review = m_review.review();
    m_images->show(review != nullptr ? contentOf(*review, m_review.pick()) : ImageListModel::Content(),
                   isUpdate);
    m_title->setText(review != nullptr ? titleOf(*review) : QString());
    showButtons();
}

void PickedImages::showButtons() {
    // Another folder's ids mean other images in the project.
    const bool isProject = m_review.folder().isEmpty();
    m_actions->setEnabled(isProject);
    m_grid->setDragEnabled(isProject);

    m_exclude->setVisible(isProject);
    m_exclude->setEnabled(m_grid->selectionModel()->hasSelection());
    m_inspect->setEnabled(m_images->rowCount() > 0);
    m_all->setVisible(m_review.pick().kind != Pick::Kind::All);
    m_hint->setText(isProject ? tr("To relabel, drag to a class on the left or press its key.")
                              : tr("Open this folder to change its labels."));
}

void PickedImages::inspect() {
    if (!m_grid->selectionModel()->hasSelection()) {
        m_grid->selectRow(0);
    }
    if (m_grid->currentIndex().isValid()) {
        Q_EMIT inspectWanted();
    }
}

ImageListModel::Content contentOf(const Review& review, const Pick& pick) {
    return {.dataset = review.dataset,
            .rows = picked(review, pick),
            .answers = review.answers,
            .mistakes = review.mistakes};
}

QString headlineOf(const Review& review) {
    const std::optional<int> sought = review.card.definition().soughtClass();
    const auto tally = sought ? review.evaluation().tallies()[*sought] : ClassEvaluation::Tally();
    return tally.images() == 0 ? headlineOf(review.assessment)
                               : fill(tally.falseAlarms == 1 ? tr("%1 caught, %2 missed, %3 false alarm")
                                                             : tr("%1 caught, %2 missed, %3 false alarms"),
                                      tally.found, tally.missed, tally.falseAlarms);
}

QString summaryOf(const Review& review) {
    const QString score = headlineOf(review.assessment);
    return (score == headlineOf(review) ? QString() : score + ". ") +
           summaryOf(review.assessment, review.scores, review.card.definition().noun());
}

} // namespace pupil::ui
