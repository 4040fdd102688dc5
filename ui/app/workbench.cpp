#include "ui/app/workbench.h"

#include "ui/tasks/registry.h"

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
    QObject::connect(&project, &ProjectState::settingsChanged, &assistant, [this] {
        model.device = assistant.config.device = project.settings().machine.device;
        assistant.setLearns(taskUiFor(project.settings().task).offersAssistant());
    });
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

void Workbench::makeFirstModel() {
    const bool hasModel =
        model.current() || model.opener().isRunning() || training.hasBegun() || !runs.runs().isEmpty();
    if (hasModel || !assistant.learning().hasBegun() || assistant.unembedded() > 0 || !project.isReady() ||
        training.runner().isRunning()) {
        return;
    }
    // These have the assistant's embeddings, which are cached.
    const Settings& own = project.settings();
    const EmbeddingConfig& embedding = assistant.config;
    training.trainWith(
        withJson({.task = own.task, .training = {.seed = own.training.seed}, .machine = own.machine},
                 {{"preset", "quick"},
                  {"search", false},
                  {"model", embedding.model},
                  {"weights", embedding.weights},
                  {"size", embedding.framing.size}}));
    messenger.say(
        tr("Pupil makes a first model of what it has learnt from your labels. Train makes a better one."));
}

} // namespace pupil::ui
