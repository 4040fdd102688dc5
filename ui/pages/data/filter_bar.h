#pragma once

#include "core/quality/query.h"

#include <QLineEdit>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace pupil::ui {

class FilterBar : public QWidget {
    Q_OBJECT
public:
    FilterBar();
    [[nodiscard]] Query query() const; ///< With its own fields filled in.
    [[nodiscard]] QWidget* nameField() const {
        return m_text;
    } ///< It is not among the others, so a layout must take it.
    void setExpanded(bool isExpanded); ///< Folded away, it narrows nothing.
    void reset(Query::Order order = Query::Order::Natural);

Q_SIGNALS:
    void changed();

private:
    QLineEdit* m_text;
    QComboBox* m_split;
    QComboBox* m_origin;
    QComboBox* m_problem;
    QComboBox* m_order;
};

} // namespace pupil::ui
