#include "ui/evaluate/picked_pictures.h"

#include "ui/data/picture_grid.h"
#include "ui/evaluate/inspector.h"
#include "ui/label/class_list.h"
#include "ui/label/picture_actions.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

PickedPictures::PickedPictures(Workbench& bench)
    : m_bench(bench), m_pictures(named("picked", new PictureModel(this))),
      m_grid(named("pickedGrid", new PictureGrid(*m_pictures))),
      m_actions(new PictureActions(*m_grid, bench.data)),
      m_classes(named("reviewClassTable", new ClassList(bench.data))),
      m_title(named("pickTitle", heading({}, 1))), m_hint(hintLabel()),
      m_all(named("topLosses", new QPushButton(tr("Top losses")))),
      m_inspect(named("inspect", new QPushButton(tr("Look closer")))),
      m_exclude(named("excludePicked", new QPushButton(tr("Exclude")))) {
    m_title->setWordWrap(true);
    m_classes->model()->setObjectName("reviewClasses");
    m_classes->hideColumn(ClassModel::CountColumn);
    m_classes->setFixedWidth(165);
    m_inspect->setToolTip(tr("Shows where the model looks, and the nearest training pictures."));
    QHBoxLayout* header = row({m_all});
    header->insertWidget(0, m_title, 1);
    QHBoxLayout* footer = row({m_inspect, m_exclude});
    footer->insertWidget(0, m_hint, 1);
    QVBoxLayout* layout = column({holder(header), holder(footer)});
    layout->insertWidget(1, holder(row({m_grid, m_classes})), 1);
    setLayout(layout);

    ReviewState& state = bench.review;
    connect(&state, &ReviewState::changed, this, [this] { showPictures(true); });
    connect(&state, &ReviewState::pickChanged, this, [this] { showPictures(false); });
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PickedPictures::showButtons);
    connect(m_all, &QPushButton::clicked, this, [&state] { state.setPick({}); });
    connect(m_exclude, &QPushButton::clicked, this,
            [this] { m_bench.data.apply(edits::exclude(m_grid->selectedIds())); });
    connect(m_inspect, &QPushButton::clicked, this, &PickedPictures::inspect);
    disconnect(m_grid, &PictureGrid::activated, nullptr, nullptr); // from the plain viewer
    connect(m_grid, &PictureGrid::activated, this, &PickedPictures::inspect);
    connect(m_classes, &ClassList::chosen, this, [this, &state] {
        const auto label = static_cast<int>(m_bench.model.classes().indexOf(m_classes->chosenClass()));
        if (m_classes->hasFocus()) {
            state.setPick(label < 0 ? Pick() : Pick{.kind = Pick::Kind::Class, .actual = label});
        }
    });
}

QString PickedPictures::titleOf(const Review& review) const {
    const Pick& pick = m_bench.review.pick();
    switch (pick.kind) {
    case Pick::Kind::Cell:
        return review.evaluation().cellText(pick.actual, pick.predicted);
    case Pick::Kind::Class:
        return fill(tr("Labelled as or taken for %1, the worst first."),
                    review.evaluation().classes()[pick.actual]);
    case Pick::Kind::Chosen:
        return fill(tr("Chosen pictures: %1."), m_pictures->rowCount());
    default:
        return tr("Top losses: the answers that are most wrong come first.");
    }
}

void PickedPictures::showPictures(bool isUpdate) {
    const Review* review = m_bench.review.review();
    PictureModel::Content content;
    if (review != nullptr) {
        content = {.dataset = review->dataset,
                   .rows = picked(*review, m_bench.review.pick()),
                   .notes = review->answers};
    }
    m_pictures->show(content, isUpdate);
    m_title->setText(review != nullptr ? titleOf(*review) : QString());
    showButtons();
}

void PickedPictures::showButtons() {
    // Another folder's ids mean other pictures in the project.
    const bool isProject = m_bench.review.folder().isEmpty();
    m_actions->setEnabled(isProject);
    m_grid->setDragEnabled(isProject);
    m_classes->setVisible(isProject);
    m_exclude->setVisible(isProject);
    m_exclude->setEnabled(m_grid->selectionModel()->hasSelection());
    m_inspect->setEnabled(m_pictures->rowCount() > 0);
    m_all->setVisible(m_bench.review.pick().kind != Pick::Kind::All);
    m_hint->setText(isProject ? tr("To relabel, drag to a class or press its key.")
                              : tr("Open this folder to change its labels."));
}

void PickedPictures::inspect() {
    if (!m_grid->selectionModel()->hasSelection()) {
        m_grid->selectRow(0);
    }
    auto* inspector = findChild<Inspector*>();
    inspector = inspector != nullptr ? inspector : new Inspector(m_bench, *m_grid, this);
    inspector->show();
    inspector->raise();
}

} // namespace pupil::ui
