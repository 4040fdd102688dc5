#include "ui/pages/evaluate/picked_images.h"

#include "ui/pages/data/image_grid.h"
#include "ui/pages/evaluate/inspector.h"
#include "ui/pages/label/class_list.h"
#include "ui/pages/label/image_actions.h"
#include "ui/pages/predict/explanation_view.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

PickedImages::PickedImages(DataState& state, ModelState& model, ReviewState& review)
    : m_data(state), m_model(model), m_review(review), m_images(named("picked", new ImageListModel(this))),
      m_grid(named("pickedGrid", new ImageGrid(*m_images))), m_actions(new ImageActions(*m_grid, state)),
      m_classes(named("reviewClassTable", new ClassList(state))), m_title(named("pickTitle", heading({}, 1))),
      m_hint(hintLabel()), m_all(named("topLosses", new QPushButton(tr("Top losses")))),
      m_inspect(named("inspect", new QPushButton(tr("Look closer")))),
      m_exclude(named("excludePicked", new QPushButton(tr("Exclude")))) {
    m_title->setWordWrap(true);
    m_classes->model()->setObjectName("reviewClasses");
    m_classes->hideColumn(ClassModel::CountColumn);
    m_classes->setFixedWidth(165);
    m_inspect->setToolTip(tr("Shows a heat map of where the model looks, and the nearest training images."));
    setLayout(
        stretching(1, column({holder(stretching(0, row({m_title, m_all}))), holder(row({m_grid, m_classes})),
                              holder(stretching(0, row({m_hint, m_inspect, m_exclude})))})));

    connect(&m_review, &ReviewState::changed, this, [this] { showImages(true); });
    connect(&m_review, &ReviewState::pickChanged, this, [this] { showImages(false); });
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PickedImages::showButtons);
    connect(m_all, &QPushButton::clicked, this, [this] { m_review.setPick({}); });
    connect(m_exclude, &QPushButton::clicked, this,
            [this] { m_data.apply(edits::exclude(m_grid->selectedIds())); });
    connect(m_inspect, &QPushButton::clicked, this, &PickedImages::inspect);
    disconnect(m_grid, &ImageGrid::activated, nullptr, nullptr); // from the plain viewer
    connect(m_grid, &ImageGrid::activated, this, &PickedImages::inspect);
    connect(m_classes, &ClassList::chosen, this, [this] {
        const auto label = static_cast<int>(m_model.classes().indexOf(m_classes->chosenClass()));
        if (m_classes->hasFocus()) {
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
    ImageListModel::Content content;
    if (review != nullptr) {
        content = {
            .dataset = review->dataset, .rows = picked(*review, m_review.pick()), .notes = review->answers};
    }
    m_images->show(content, isUpdate);
    m_title->setText(review != nullptr ? titleOf(*review) : QString());
    showButtons();
}

void PickedImages::showButtons() {
    // Another folder's ids mean other images in the project.
    const bool isProject = m_review.folder().isEmpty();
    m_actions->setEnabled(isProject);
    m_grid->setDragEnabled(isProject);
    m_classes->setVisible(isProject);
    m_exclude->setVisible(isProject);
    m_exclude->setEnabled(m_grid->selectionModel()->hasSelection());
    m_inspect->setEnabled(m_images->rowCount() > 0);
    m_all->setVisible(m_review.pick().kind != Pick::Kind::All);
    m_hint->setText(isProject ? tr("To relabel, drag to a class or press its key.")
                              : tr("Open this folder to change its labels."));
}

void PickedImages::inspect() {
    if (!m_grid->selectionModel()->hasSelection()) {
        m_grid->selectRow(0);
    }
    auto* inspector = findChild<Inspector*>();
    if (inspector == nullptr) {
        auto* view = new ExplanationView(m_data, m_model, m_review);
        inspector = new Inspector(view, *m_grid, this);
        connect(view, &ExplanationView::failed, this, &PickedImages::failed);
        connect(&m_model, &ModelState::modelChanged, inspector, &QDialog::close);
    }
    inspector->show();
    inspector->raise();
}

} // namespace pupil::ui
