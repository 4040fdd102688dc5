#include "ui/state/table_review_state.h"

namespace pupil::ui {

TableReviewState::TableReviewState(TableState& table, ModelState& model) : m_table(table), m_model(model) {
    connect(&model, &ModelState::modelChanged, this, [this] { choose(m_path); });
    connect(&table, &TableState::opened, this, [this] { choose({}); });
    connect(&m_reviewer, &JobRunner::stateChanged, this, &TableReviewState::changed);
    connect(&m_reviewer, &JobRunner::failed, this, [this](const QString& message) {
        m_problem = message;
        Q_EMIT changed();
    });
}

void TableReviewState::choose(const QString& path) {
    m_path = path;
    m_review.reset();
    m_problem.clear();
    m_reviewer.cancel();
    refresh();
    Q_EMIT changed();
}

void TableReviewState::setShown(bool shown) {
    m_shown = shown;
    refresh();
}

void TableReviewState::refresh() {
    if (!m_shown || m_review || m_reviewer.isRunning() || m_model.tableModel() == nullptr ||
        (m_path.isEmpty() && !m_table.isOpen())) {
        return;
    }
    m_problem.clear();
    m_reviewer.start(
        [model = *m_model.tableModel(), path = m_path, open = m_table.view()](Job& job) {
            const SheetPointer sheet = path.isEmpty() ? open.sheet : readSheet(path, job);
            const bool isOwn = ownTable(model, sheet, job) != nullptr;
            return std::make_shared<const TableReview>(
                reviewTable(model, sheet, isOwn ? std::optional(Split::Valid) : std::nullopt, job,
                            path.isEmpty() ? open.choices.notation : Notation()));
        },
        [this](const std::shared_ptr<const TableReview>& review) {
            m_review = review;
            Q_EMIT changed();
        });
}

} // namespace pupil::ui
