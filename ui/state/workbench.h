#pragma once

#include "ui/state/data_state.h"
#include "ui/state/model_state.h"
#include "ui/state/training_state.h"

namespace pupil::ui {

/// All that the window shows. Pages read it and ask it for changes; they never talk to each other.
class Workbench : public QObject {
    Q_OBJECT
public:
    enum class Page { Data, Augment, Train, Evaluate, Predict };

    Workbench();

    void openFolder(const QString& folder);
    void openModel(const QString& path);
    void trySample(); ///< Draws it, opens it and trains on it.
    [[nodiscard]] Recipe recipe() const { return makeRecipe(training.config(), data.facts()); }

    DataState data;
    TrainingState training;
    ModelState model;
    JobRunner sampleDrawer;

Q_SIGNALS:
    void pageWanted(pupil::ui::Workbench::Page page);
    void recipeChanged();

private:
    std::optional<TrainingConfig> m_configBeforeSample;
    bool m_trainsWhenReady = false;
};

} // namespace pupil::ui
