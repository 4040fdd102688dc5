#pragma once

#include "ui/app/state/data_state.h"
#include "ui/app/state/model_state.h"
#include "ui/app/state/training_state.h"

#include <QPushButton>

namespace pupil::ui {

/// One click says what an image really is, and adds it to the project's training images. It shows only where
/// the project has one class for each image.
class Correction : public QWidget {
    Q_OBJECT
public:
    Correction(DataState& state, ModelState& model, TrainingState& training);

    void setImage(const DataState::Addition& image, const Prediction& answer);

private:
    void add(const QString& className);
    void askForClass();
    void refresh();

    DataState& m_data;
    ModelState& m_model;
    DataState::Addition m_image;
    Prediction m_answer;
    QList<QPushButton*> m_buttons;
    QStringList m_offered; ///< The classes of those.
    QPushButton* m_retrain;
};

} // namespace pupil::ui
