#include "ui/state/training_state.h"

#include "core/training/run_folder.h"

namespace pupil::ui {

TrainingState::TrainingState() {
    connect(&m_deviceLister, &JobRunner::failed, &m_runner, &JobRunner::failed);
    connect(&m_runner, &JobRunner::stateChanged, &m_estimator, &JobRunner::cancel);
    m_deviceLister.start([](Job& /*job*/) { return listDevices(); },
                         [this](const QList<Device>& devices) {
                             m_devices = devices;
                             Q_EMIT devicesChanged();
                         });
}

void TrainingState::setConfig(const TrainingConfig& config) {
    if (config != m_config) {
        m_config = config;
        Q_EMIT configChanged();
    }
}

void TrainingState::edit(const std::function<void(TrainingConfig&)>& change) {
    TrainingConfig config = m_config;
    change(config);
    setConfig(config);
}

void TrainingState::train(const Dataset& dataset, const QString& runsFolder) {
    m_activity = Activity::Training;
    m_hasStepped = false;
    Q_EMIT trainingBegan();
    m_runner.start(
        [this, dataset, runsFolder, config = m_config](BackgroundJob& job) {
            return trainClassifier(dataset, config, newRunPath(dataset.root, runsFolder), job,
                                   relay(job, &TrainingState::trainingEvent));
        },
        [this](const TrainingResult& result) {
            m_result = result;
            Q_EMIT trained(result);
        });
}

void TrainingState::findRate(const Dataset& dataset) {
    m_activity = Activity::FindingRate;
    m_hasStepped = false;
    Q_EMIT searchBegan();
    m_runner.start(
        [this, dataset, config = m_config](BackgroundJob& job) {
            return findClassifierRate(dataset, config, {}, job, relay(job, &TrainingState::searchEvent));
        },
        [this](const RateSearch& search) { Q_EMIT rateFound(search); });
}

void TrainingState::stop() {
    if (m_runner.isRunning() && m_hasStepped) {
        m_runner.finishEarly();
    } else {
        m_runner.cancel();
    }
}

EventSink TrainingState::relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&)) {
    return [this, &job, signal](const Event& event) {
        job.deliver([this, signal, event] {
            m_hasStepped = m_hasStepped || std::holds_alternative<StepEvent>(event);
            (this->*signal)(event);
        });
    };
}

} // namespace pupil::ui
