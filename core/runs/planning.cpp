#include "core/runs/planning.h"

#include "core/base/files.h"
#include "core/device/crashes.h"
#include "core/device/doctor.h"
#include "core/device/machine.h"
#include "core/distributed/launch.h"
#include "core/distributed/sharing.h"
#include "core/nn/architecture.h"
#include "core/platform/system.h"
#include "core/runs/catalogue.h"
#include "core/task/run_files.h"
#include "core/task/task_definition.h"

#include <ATen/Parallel.h>

namespace pupil {
namespace {

Placement placementFor(const Settings& settings, Precision precision, Job& job) {
    const Placement placement = place(settings.machine.device, precision, job);
    if (placement.device.name == "xla" && !settings.definition().runsOnXla(settings)) {
        return settings.machine.device == "auto" ? place("cpu", precision, job) : throw unfitForXla();
    }
    return placement;
}

int samplesOf(const Plan& plan) {
    return plan.recipe.samples > 0 ? plan.recipe.samples : plan.data->counts().count(Split::Train);
}

void requireSomeForAll(const Plan& plan) {
    const int smallest = samplesOf(plan) / plan.recipe.stepsPerEpoch;
    if (const int workers = plan.settings.machine.workers;
        workers > 1 && !plan.recipe.phases.empty() && smallest < 2 * workers) {
        throw Error(fill(tr("A batch of %1 %2 cannot be shared by %3 workers, who need two each."), smallest,
                         plan.settings.definition().noun(), workers),
                    tr("Use a larger batch, more data or fewer workers."), Error::Kind::TooLittleData);
    }
}

Plan decided(const DataPointer& data, const Settings& settings, Job& job) {
    const TaskDefinition& task = settings.definition();
    Plan plan = task.plan(data, settings, job);
    if (plan.isOpen && plan.recipe.phases.empty()) {
        return plan; // the search decides whether there are steps
    }
    const Recipe& recipe = plan.recipe;
    const QString preset = titleOf(presetChoices, settings.training.preset);
    const QList<PlanChoice> own = plan.choices;
    plan.decide("batch_size", recipe.batchSize,
                fill(tr("It gives %1 steps an epoch on %2 training %3."), recipe.stepsPerEpoch,
                     plan.data->counts().count(Split::Train), task.noun()));
    plan.decide("epochs", recipe.epochs > 0 ? recipe.epochs : QJsonValue(),
                fill(tr("That makes the %1 steps that the preset %2 takes on this much data."),
                     recipe.totalSteps(), preset));
    plan.decide("lr", rateText(recipe.rate),
                tr("It is the usual learning rate for this network and schedule."));
    plan.choices = recipe.phases.empty() ? own : plan.choices; // they mean nothing without steps
    return plan;
}

/// Only the process that trains may time a device, and only after any search is the network known.
Plan withPrecision(Plan plan, Job& job) {
    Precision& precision = plan.settings.machine.precision;
    if (precision != Precision::Auto) {
        return plan;
    }
    const Device device =
        plan.recipe.phases.empty() ? Device() : placementFor(plan.settings, precision, job).device;
    const auto isSound = [&](Precision each) { return device.speedIn(each) > 0; };
    const bool isTimed = !device.hasCrashed && std::ranges::count_if(realPrecisions, isSound) > 1;
    precision = fastestOf([&, trial = plan](Precision each) mutable {
        trial.settings.machine.precision = each;
        const std::optional<double> own =
            isTimed && isSound(each) ? plan.settings.definition().trainingSpeed(trial, job) : std::nullopt;
        return own.value_or(device.speedIn(each));
    });
    return plan;
}

} // namespace

void fitInto(qint64 bytes, Plan& plan) {
    const Recipe& recipe = plan.recipe;
    MachineSettings& machine = plan.settings.machine;
    const int share = ceilDivide(recipe.batchSize, machine.workers);
    const int wanted = std::min(share, machine.microBatch.value_or(share));
    const qint64 fitting =
        recipe.bytesPerSample > 0 ? (bytes - recipe.fixedBytes) / recipe.bytesPerSample : wanted;
    if (recipe.phases.empty() || fitting >= wanted) {
        return;
    }
    const auto need = [&](int count) {
        const auto gigabytes = [](qint64 amount) {
            return QString::number(static_cast<double>(amount) / (1 << 30), 'f', 1);
        };
        return fill(
            tr("%1 %2 of this size at a time need about %3 GB of memory, and there are %4 GB to spare."),
            count, plan.settings.definition().noun(),
            gigabytes(recipe.fixedBytes + count * recipe.bytesPerSample), gigabytes(bytes));
    };
    if (fitting < 2) {
        throw Error(need(2), tr("Choose a smaller image size or model, or fewer workers."),
                    Error::Kind::OverLimit);
    }
    machine.microBatch = static_cast<int>(fitting);
    plan.machineWarnings
        << need(wanted) + u' ' +
               fill(tr("Each batch goes through in parts of up to %1, whose gradients are added up."),
                    fitting);
}

Plan makePlan(const DataPointer& data, const Settings& settings, Job& job) {
    Settings placed = settings;
    placed.machine.workers =
        job.processGroup != nullptr ? job.processGroup->place().size : settings.machine.workers;
    validate(placed);
    if (settings.training.continues && settings.definition().info().ignoredSettings.contains("continues")) {
        throw Error(fill(tr("A model for %1 cannot be trained on."), settings.definition().title()),
                    tr("Train a new one."), Error::Kind::Unsupported);
    }
    std::ignore = threadsAlone(); // before any run changes LibTorch's own choice
    placed.machine.device = placementFor(placed, Precision::Fp32, job).device.name;
    return placePlan(decided(data, placed, job), settings.machine, job);
}

Plan settled(const Plan& plan, double began, Job& job, const EventSink& sink) {
    if (!plan.isOpen) {
        return withPrecision(plan, job);
    }
    Plan found = plan.settings.definition().search(plan, began, job, sink);
    found.isOpen = false;
    found.machineWarnings = plan.machineWarnings;
    if (found.settings.machine.device == "cpu") {
        fitInto(usableMemory() / 4 * 3 / placeOf(job).localSize, found);
    }
    return withPrecision(found, job);
}

Plan placePlan(Plan plan, const MachineSettings& machine, Job& job) {
    const int alone = threadsAlone();
    const bool isAlone = job.processGroup == nullptr;
    MachineSettings& own = plan.settings.machine = machine;
    own.workers = isAlone ? own.workers : job.processGroup->place().size;
    requireSomeForAll(plan);

    // Only steps mix precisions, so a run with none need not wait for a check of which is faster.
    const bool heeds = !plan.settings.definition().info().ignoredSettings.contains("precision");
    const bool mayMix = heeds && (own.precision != Precision::Auto || !plan.recipe.phases.empty());
    const Placement placement = placementFor(plan.settings, mayMix ? own.precision : Precision::Fp32, job);
    own.device = placement.device.name;
    const bool isLeftOpen = heeds && own.precision == Precision::Auto &&
                            placement.device.precisions.size() > 1 && (mayMix || plan.isOpen);
    own.precision = isLeftOpen ? Precision::Auto : placement.precision;
    plan.machineWarnings = placement.warnings;

    // The window has more to lose than the run, so it does not wait for a first crash.
    const bool isRisky = placement.device.hasCrashed || (CrashWatch::isEnabled() && own.device != "cpu");
    plan.isOutOfProcess = isAlone && (own.workers > 1 || own.separate.value_or(isRisky));
    if (plan.isOutOfProcess && placement.device.hasCrashed && !own.separate && own.workers == 1) {
        plan.machineWarnings << fill(tr("%1 has crashed before, so this runs in a separate process."),
                                     placement.device.title);
    }
    if (isAlone) {
        requireRoomFor(own.workers);
    }
    const int here = isAlone ? own.workers : job.processGroup->place().localSize;
    own.threads = own.threads.value_or(own.workers > 1 ? threadsForEachOf(here) : alone);
    at::set_num_threads(plan.isOutOfProcess ? alone : *own.threads);
    if (own.device == "cpu") {
        fitInto(usableMemory() / 4 * 3 / here, plan);
    }
    return plan;
}

Plan readPlan(const QString& runPath, Job& job) {
    const Settings settings = readRunSettings(runPath);
    const TaskDefinition& task = settings.definition();
    if (!QFile::exists(runPath + task.snapshotFile())) {
        throw Error(fill(tr("This run has kept no list of its %1."), task.noun()), tr("Start it again."),
                    Error::Kind::Missing)
            .about(runPath);
    }
    const DataPointer data = task.readData(runPath, job);
    const QString path = runPath + run_files::plan;
    if (!QFile::exists(path)) {
        Plan plan = decided(data, settings, job);
        plan.details["chose_on_validation"] =
            QFile::exists(runPath + run_files::model) &&
            !readJson(runPath + run_files::config, 1 << 20).contains("tuning_pct");
        return plan;
    }
    try {
        const Plan plan = withJson(Plan{.data = data, .settings = settings}, readJson(path, 1 << 24));
        requireWithin(tr("number of steps per epoch"), plan.recipe.stepsPerEpoch, 1,
                      std::max(1, samplesOf(plan) / 2));
        return plan;
    } catch (const Error& error) {
        throw Error(error.cause(),
                    tr("Delete the file, and the run will be planned again from its settings."),
                    Error::Kind::Damaged)
            .about(path);
    }
}

} // namespace pupil
