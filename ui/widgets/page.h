#pragma once

#include "ui/state/workbench.h"

#include <QStackedWidget>

class QPushButton;

namespace pupil::ui {

/// One of the window's steps: its content, or until there is any, a note on what to do next.
class Page : public QStackedWidget {
    Q_OBJECT
public:
    explicit Page(Workbench& bench) : m_bench(bench) {}

protected:
    void setParts(QWidget* empty, QLayout* content);
    void setHasContent(bool hasContent) { setCurrentIndex(hasContent ? 1 : 0); }
    [[nodiscard]] QPushButton* linkTo(Workbench::Page page, const QString& text) const; ///< A primary button.
    [[nodiscard]] Workbench& bench() const { return m_bench; }

private:
    Workbench& m_bench;
};

} // namespace pupil::ui
