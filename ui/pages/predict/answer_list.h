#pragma once

#include "ui/app/state/model_state.h"
#include "ui/widgets/text_table.h"

#include <QLabel>

namespace pupil::ui {

/// The latest predictions, each with its thumbnail. Those that differ from the last model's come first.
class AnswerList : public QWidget {
    Q_OBJECT
public:
    explicit AnswerList(ModelState& model);

Q_SIGNALS:
    void chosen(const pupil::Prediction& answer); ///< An empty one for a file that could not be read.

private:
    void refresh();

    ModelState& m_model;
    QList<Prediction> m_shown;
    TextTableModel* m_rows;
    Table* m_table;
    QLabel* m_changes;
};

} // namespace pupil::ui
