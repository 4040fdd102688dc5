#pragma once

#include "ui/widgets/page.h"

class QComboBox;
class QLabel;
class QTabWidget;

namespace pupil::ui {

class DataState;
class ExportState;
class ModelState;
class Notice;
class ReviewState;
class TrainingState;

/// How the model does on labelled images, and the images that it gets wrong.
class EvaluatePage : public Page {
    Q_OBJECT
public:
    EvaluatePage(DataState& state, ModelState& model, ReviewState& review, ExportState& exports,
                 TrainingState& training);

    void exportReport(const QString& path); ///< Of the review that is shown.

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void chooseSource(int row);
    void showReview();
    void showStatus();

    DataState& m_data;
    ModelState& m_model;
    ReviewState& m_review;
    ExportState& m_exports;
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
