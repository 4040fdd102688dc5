#pragma once

#include "ui/app/state/project_state.h"

#include <QPushButton>
#include <QWidget>

namespace pupil::ui {

class Notice;

/// Above every page: how the last action on the project went, and what to do with a dropped folder.
class MessageBar : public QWidget {
    Q_OBJECT
public:
    MessageBar(Messenger& messenger, ProjectState& project, DataState& state);
    void askAbout(const QString& folder);
    void clear();

private:
    Notice* m_problem;
    Notice* m_outcome;
    Notice* m_question;
    QWidget* m_answers;
    QPushButton* m_offer;
    Step m_offered = Step::Data;
    QWidget* m_close;
    QString m_folder;
};

/// Passes on what the charts in `view` say when they are saved.
void relayChartMessages(const QWidget& view, Messenger& messenger);

} // namespace pupil::ui
