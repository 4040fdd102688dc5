#pragma once

#include "ui/app/state/training_state.h"
#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class DataState;
class ExplanationView;
class ExportState;
class ModelState;
class Notice;
class ReviewState;
class Table;
class TextTableModel;
class Verdict;

/// Shows the model's predictions for dropped images, and opens, saves and exports models.
class PredictPage : public Page {
    Q_OBJECT
public:
    PredictPage(DataState& state, ModelState& model, ReviewState& review, ExportState& exports,
                TrainingState& training);

private:
    [[nodiscard]] QWidget* makeFooter(const DataState& state);
    void chooseImages();
    void showModel();
    void showPredictions();

    ModelState& m_model;
    QStackedWidget* m_stage;
    ExplanationView* m_view;

    QWidget* m_list = nullptr;
    Verdict* m_verdict;

    Notice* m_problem;
};

} // namespace pupil::ui
