#pragma once

#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_list.h"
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
                 TrainingState& training, ClassList& classes);

    void exportReport(const QString& path); ///< Of the review that is shown.

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void chooseSource(int row);
    void inspect(ImageGrid& grid);
    void showTabsFor(const Review& review);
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
    QPushButton* m_toValidation;
    QStackedWidget* m_results;
    QPushButton* m_report;
    QPushButton* m_retrain;
    bool m_isInspecting = false;
    int m_firstTab = -1; ///< For the kind of model that was shown last.
};

} // namespace pupil::ui
