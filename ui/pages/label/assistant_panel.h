#pragma once

#include "core/quality/query.h"
#include "ui/app/state/assistant_state.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QSlider;

namespace pupil::ui {

class Browser;
class Notice;
class Table;
class TextTableModel;

/// The assistant's status, its suggestions, and its ways of bringing images up in the browser.
class AssistantPanel : public QWidget {
    Q_OBJECT
public:
    AssistantPanel(Messenger& messenger, DataState& state, AssistantState& assistant, Browser& browser);

private:
    void connectButtons();
    void showStatus();
    void showSuggestions();
    void showGroups();
    void findSimilar();
    [[nodiscard]] QHash<int, QStringList> confidentSuggestions() const;

    Messenger& m_messenger;
    DataState& m_data;
    AssistantState& m_assistant;
    Browser& m_browser;
    QLabel* m_status;
    Notice* m_problem;
    QPushButton* m_start;
    QLabel* m_outlook;
    QSlider* m_threshold;
    QPushButton* m_acceptAll;
    QPushButton* m_review;
    QPushButton* m_next;
    QPushButton* m_similar;
    QPushButton* m_regroup;
    TextTableModel* m_groups;
    Table* m_groupTable;
    QList<int> m_listedGroups;       ///< Those with an image left to label.
    QList<QStringList> m_groupFiles; ///< Of the first of those images.
    JobRunner m_finder{this};
};

} // namespace pupil::ui
