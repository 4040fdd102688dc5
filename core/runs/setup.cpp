#include "core/runs/setup.h"

#include "core/device/crashes.h"
#include "core/device/doctor.h"
#include "core/team/launch.h"

#include <ATen/Parallel.h>

namespace pupil {
namespace {

void requireSomeForAll(const Setup& setup) {
    const int smallest = setup.subject->counts().count(Split::Train) / setup.recipe.stepsPerEpoch;
    if (const int workers = setup.config.workers;
        workers > 1 && !setup.recipe.phases.empty() && smallest < 2 * workers) {
        throw Error(fill(tr("A batch of %1 %2 cannot be shared by %3 workers, who need two each."), smallest,
                         examplesNoun(setup.config.task), workers),
                    tr("Use a larger batch, more data or fewer workers."));
    }
}

void settleOnMachine(Setup& setup, Job& job) {
    TrainingConfig& config = setup.config;
    // Only steps mix precisions, so a run with none need not wait for a check of which is faster.
    const bool mayMix = appliesTo("precision", config.task) &&
                        (config.precision != Precision::Auto || !setup.recipe.phases.empty());
    const Precision wanted = mayMix ? config.precision : Precision::Fp32;
    Placement placement = place(config.device, wanted, job);
    if (placement.device.name == "xla" && !setup.subject->runsOnXla(config)) {
        placement = config.device == "auto" ? place("cpu", wanted, job) : throw unfitForXla();
    }
    config.device = placement.device.name;
    config.precision = placement.precision;
    setup.warnings << placement.warnings;
    // The window has more to lose than the run, so it does not wait for a first crash.
    const bool isRisky = placement.device.hasCrashed || (CrashWatch::isEnabled() && config.device != "cpu");
    setup.goesApart = job.team == nullptr && (config.workers > 1 || config.separate.value_or(isRisky));
    if (setup.goesApart && placement.device.hasCrashed && !config.separate && config.workers == 1) {
        setup.warnings << fill(tr("%1 has crashed before, so this runs in a separate process."),
                               placement.device.title);
    }
    if (job.team == nullptr) {
        requireRoomFor(config.workers);
    }
    const int here = job.team != nullptr ? job.team->place().sizeHere : config.workers;
    config.threads = config.threads.value_or(config.workers > 1 ? threadsForEachOf(here) : threadsAlone());
    at::set_num_threads(setup.goesApart ? threadsAlone() : *config.threads);
    if (config.device == "cpu") {
        setup.subject->fit(usableMemory() / 4 * 3 / here, setup);
    }
}

bool canFetch(const Backbone& backbone, Job& job) try {
    std::ignore = fetchWeights(backbone.weights, job);
    return true;
} catch (const Error&) {
    return false;
}

/// The data is judged before anything is downloaded.
Setup planWithModelAtHand(const Subject& subject, TrainingConfig config, Job& job) {
    Setup setup = subject.plan(config);
    const Backbone& wanted = backboneOf(config);
    if (const Backbone& atHand = backboneAtHand(config, job); &atHand != &wanted) {
        config.model = atHand.key;
        setup = subject.plan(config);
        setup.warnings << fill(tr("The weights of %1 cannot be downloaded, so this run uses %2."),
                               wanted.title, atHand.title);
    }
    return setup;
}

} // namespace

const Backbone& backboneAtHand(const TrainingConfig& config, Job& job) {
    const Backbone& wanted = backboneOf(config);
    const Architecture usual;
    const Backbone& plain = backboneNamed(usual.backbone);
    const bool mayChange =
        config.model == automaticModel && appliesTo("model", config.task) && &wanted != &plain;
    return mayChange && !canFetch(wanted, job) && canFetch(plain, job) ? plain : wanted;
}

Setup setUp(const SubjectPointer& subject, TrainingConfig config, Job& job) {
    config.task = subject->task();
    config.workers = job.team != nullptr ? job.team->place().size : config.workers;
    validate(config);
    if (config.continues && !appliesTo("continues", config.task)) {
        throw Error(fill(tr("A model cannot be trained on for %1."), titleOf(taskChoices, config.task)),
                    tr("Train a new one."));
    }
    std::ignore = threadsAlone(); // before any run changes LibTorch's own choice
    Setup setup = planWithModelAtHand(*subject, config, job);
    setup.config.batchSize = setup.recipe.batchSize;
    setup.config.epochs = setup.recipe.epochs > 0 ? std::optional(setup.recipe.epochs) : std::nullopt;
    setup.config.rate = setup.recipe.rate;
    requireSomeForAll(setup);
    settleOnMachine(setup, job);
    return setup;
}

} // namespace pupil
