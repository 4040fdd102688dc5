#pragma once

#include "ui/widgets/page.h"

class QComboBox;
class QLabel;
class QTabWidget;

namespace pupil::ui {

class Notice;

/// How the model does on labelled pictures, and the pictures that it gets wrong.
class EvaluatePage : public Page {
    Q_OBJECT
public:
    explicit EvaluatePage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void chooseSource(int row);
    void showReview();
    void showStatus();

    QComboBox* m_source;
    QLabel* m_accuracy;
    QLabel* m_detail;
    Notice* m_warnings;
    Notice* m_problem;
    QTabWidget* m_tabs;
    QLabel* m_waiting;
    QStackedWidget* m_results;
    QPushButton* m_report;
    QPushButton* m_retrain;
};

} // namespace pupil::ui
