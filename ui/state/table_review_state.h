#pragma once

#include "core/insight/table_review.h"
#include "ui/state/model_state.h"
#include "ui/state/table_state.h"

namespace pupil::ui {

/// What the model in use makes of a table: of its own, the validation rows, and of any other, all.
class TableReviewState : public QObject {
    Q_OBJECT
public:
    TableReviewState(TableState& table, ModelState& model);

    void choose(const QString& path); ///< Empty for the open table.
    void setShown(bool shown);        ///< Nothing is worked out for a review that is not.

    [[nodiscard]] const TableReview* review() const { return m_review.get(); }
    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] const QString& problem() const { return m_problem; }
    [[nodiscard]] JobRunner& reviewer() { return m_reviewer; }

Q_SIGNALS:
    void changed();

private:
    void refresh();

    TableState& m_table;
    ModelState& m_model;
    QString m_path;
    QString m_problem;
    bool m_shown = false;
    std::shared_ptr<const TableReview> m_review;
    JobRunner m_reviewer{this};
};

} // namespace pupil::ui
