#include "ui/state/workbench.h"

#include "core/dataset/sample.h"

namespace pupil::ui {

Workbench::Workbench() {
    connect(&data, &DataState::datasetChanged, this, &Workbench::recipeChanged);
    connect(&training, &TrainingState::configChanged, this, [this] {
        DatasetRules rules = data.rules();
        rules.seed = training.config().seed;
        data.setRules(rules);
        Q_EMIT recipeChanged();
    });
    connect(&training, &TrainingState::trained, this, [this](const TrainingResult& result) {
        model.use(result.classifier, result.saveError ? QString() : result.modelPath);
    });
    connect(&data, &DataState::statusChanged, this, [this] {
        if (!data.isBusy() && std::exchange(m_trainsWhenReady, false) && data.isReady() &&
            !training.runner().isRunning()) {
            training.train(data.dataset());
            Q_EMIT pageWanted(Page::Train);
        }
    });
}

void Workbench::openFolder(const QString& folder) {
    m_trainsWhenReady = false;
    sampleDrawer.cancel();
    // The sample trains from scratch on tiny pictures, which would be a poor start for the user's own.
    if (const auto before = std::exchange(m_configBeforeSample, {})) {
        training.setConfig(*before);
    }
    data.open(folder);
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::openModel(const QString& path) {
    model.open(path);
    Q_EMIT pageWanted(Page::Predict);
}

void Workbench::trySample() {
    sampleDrawer.start(drawSample, [this](const QString& folder) {
        openFolder(folder);
        m_configBeforeSample = training.config();
        training.setConfig(sampleConfig());
        m_trainsWhenReady = true;
    });
}

} // namespace pupil::ui
