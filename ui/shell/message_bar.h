#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

namespace pupil::ui {

class Notice;

/// Above every page: how the last action on the project went, and what to do with a dropped folder.
class MessageBar : public QWidget {
    Q_OBJECT
public:
    explicit MessageBar(Workbench& bench);
    void askAbout(const QString& folder);
    void clear();

private:
    Notice* m_problem;
    Notice* m_outcome;
    Notice* m_question;
    QWidget* m_answers;
    QWidget* m_close;
    QString m_folder;
};

} // namespace pupil::ui
