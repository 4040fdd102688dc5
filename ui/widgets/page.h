#pragma once

#include "ui/app/state/messenger.h"

#include <QStackedWidget>

class QPushButton;

namespace pupil::ui {

/// One of the window's steps: its content, or until there is any, a note on what to do next.
class Page : public QStackedWidget {
    Q_OBJECT
Q_SIGNALS:
    void pageWanted(pupil::ui::Step page);

protected:
    void setParts(QWidget* empty, QLayout* content);
    void setHasContent(bool hasContent) { setCurrentIndex(hasContent ? 1 : 0); }
    [[nodiscard]] QPushButton* linkTo(Step page, const QString& text); ///< A primary button.
};

} // namespace pupil::ui
