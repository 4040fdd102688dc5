#include "ui/app/workbench.h"

namespace pupil::ui {
namespace {

/// Training gets the whole machine, and so does timing it.
void giveWayToTraining(JobRunner* embedder, TrainingState& training) {
    const QList<JobRunner*> rivals{&training.runner(), &training.estimator(), &training.timer()};
    for (const JobRunner* runner : rivals + QList{embedder}) {
        QObject::connect(runner, &JobRunner::stateChanged, &training, [embedder, rivals] {
            const bool isWanted = std::ranges::any_of(rivals, &JobRunner::isRunning);
            if (embedder->isRunning() && embedder->isPaused() != isWanted) {
                embedder->setPaused(isWanted);
            }
        });
    }
}

} // namespace

Workbench::Workbench() {
    QObject::connect(&project, &ProjectState::settingsChanged, &assistant,
                     [this] { assistant.config.device = project.settings().machine.device; });
    QObject::connect(&project, &ProjectState::switching, &assistant, [this] {
        if (project.isOnSample()) {
            assistant.stop(); // it would need the network
        }
    });
    QObject::connect(&project, &ProjectState::sampleReady, &training, [this] {
        training.train();
        messenger.goTo(Step::Train);
    });
    QObject::connect(&live, &LiveState::recordingChanged, &project,
                     [this] { project.setRecording(live.isRecording()); });
    QObject::connect(&assistant, &AssistantState::groupsChanged, &training, &TrainingState::embeddingsCached);
    QObject::connect(&keeper, &ModelKeeper::adopted, &review, [this](const TrainingResult& result) {
        if (model.classifier() != nullptr) {
            review.takeOutputs(outputsFrom(result.evaluation.outputs));
        }
    });
    QObject::connect(
        &training, &TrainingState::trained, &data, [this](const TrainingResult& result, bool wasFollowed) {
            if (assistant.embedder().isRunning()) { // the run may have cached what it was about to do
                assistant.stop();
                assistant.start();
            }
            if (!wasFollowed) {
                data.recordRun(result);
            }
        });
    QObject::connect(&training, &TrainingState::choicesKnown, &project, &ProjectState::setChoices);
    QObject::connect(&training.runner(), &JobRunner::stateChanged, &runs, &RunsState::refresh);
    QObject::connect(&training.runner(), &JobRunner::failed, &devices, [this] {
        if (!devices.checker().isRunning()) {
            devices.check(Checking::IfThereIsAChoice); // a device may have crashed
        }
    });
    giveWayToTraining(&assistant.embedder(), training);
    giveWayToTraining(&assistant.scorer(), training);
}

} // namespace pupil::ui
