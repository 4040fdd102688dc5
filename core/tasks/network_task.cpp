#include "core/tasks/network_task.h"

#include "core/base/random.h"
#include "core/device/backend.h"
#include "core/jobs/prefetcher.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

const std::string frozenName = std::string(checkpointPrefix) + "frozen";

std::string prefixOfStepper(size_t number) {
    return std::string(checkpointPrefix) + (number == 0 ? "" : std::to_string(number + 1) + '.');
}

} // namespace

Invitation invitationFrom(const QByteArray& bytes) {
    Invitation invitation;
    Recipe& recipe = invitation.recipe;
    QJsonObject config;
    bool continues = false;
    unpack(bytes, config, continues, recipe.head, recipe.solvesHead, recipe.size, recipe.height,
           recipe.earlySize, recipe.earlySteps, recipe.stepsPerEpoch, invitation.material);
    invitation.config = withJson({}, config);
    invitation.config.continues = continues;
    return invitation;
}

NetworkTask::NetworkTask(TrainingConfig config, Recipe recipe, Job& job, EventSink sink)
    : m_config(std::move(config)), m_recipe(std::move(recipe)), m_job(job), m_sink(std::move(sink)) {}

void NetworkTask::invite(const std::function<QByteArray()>& material) {
    instruct(m_job, Order::Prepare, [&] {
        TrainingConfig theirs = m_config;
        theirs.weights = noWeights;
        theirs.continues = false;
        return pack(toJson(theirs), m_config.continues, m_recipe.head, m_recipe.solvesHead, m_recipe.size,
                    m_recipe.height, m_recipe.earlySize, m_recipe.earlySteps, m_recipe.stepsPerEpoch,
                    material());
    });
}

Stepper& NetworkTask::addStepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups) {
    if (groups.empty()) {
        groups.push_back(network.parameters());
    }
    return m_steppers.emplace_back(network, std::move(groups), m_config, m_job.team, m_sink);
}

at::Device NetworkTask::moveToDevice(Layer& network) {
    m_watch.emplace(m_config.device);
    const at::Device device = torchDevice(m_config.device);
    network.to(device);
    return device;
}

int NetworkTask::loaderThreads() const {
    return std::max(1, m_config.loaderThreads.value_or(defaultLoaderThreads() / placeOf(m_job).sizeHere));
}

Pass NetworkTask::passFor(qint64 step, const Rows& rows) const {
    // Running statistics start as a plain mean, or a short run would end with mostly their starting values.
    return {.training = true,
            .normMomentum = std::max(0.1, m_config.continues ? 0 : 1.0 / static_cast<double>(step + 1)),
            .random = at::detail::createCPUGenerator(
                Random{m_config.seed, ~static_cast<std::uint64_t>(step)}.next()),
            .rows = rows,
            .type = scalarTypeOf(m_config.precision)};
}

void NetworkTask::tell(Order order, const QByteArray& details) {
    if (std::exchange(m_othersAreBehind, false)) {
        instruct(m_job, Order::Load, [this] { return serialiseTensors({.tensors = state()}); });
    }
    instruct(m_job, order, [&] { return details; });
}

void NetworkTask::obey(Order order, const QByteArray& details) {
    if (order == Order::Load) {
        load(parseTensors(details).tensors);
    } else if (order == Order::Step) {
        StepSettings settings;
        QList<double> rates;
        unpack(details, settings.step, rates, settings.momentum);
        settings.rates.assign(rates.begin(), rates.end());
        step(settings);
    } else {
        check(m_job);
    }
}

void NetworkTask::beginPhase(bool frozen) {
    m_frozen = frozen;
    setFrozen(frozen);
    std::ranges::for_each(m_steppers, &Stepper::reset);
    noteNewWeights();
}

StepResult NetworkTask::step(const StepSettings& settings) {
    tell(Order::Step,
         pack(settings.step, QList(settings.rates.begin(), settings.rates.end()), settings.momentum));
    m_steppers.front().startClock();
    return learn(settings);
}

Metrics NetworkTask::validate(Job& job) {
    tell(Order::Validate);
    m_steppers.front().startClock();
    const Metrics metrics = check(job);
    m_steppers.front().book(Activity::Validation);
    return metrics;
}

bool NetworkTask::standsAfter(qint64 steps) const {
    return std::ranges::all_of(m_steppers,
                               [steps](const Stepper& stepper) { return stepper.standsAfter(steps); });
}

Profile NetworkTask::profile() {
    Profile sum{.steps = m_steppers.front().profile().steps};
    for (Stepper& stepper : m_steppers) {
        std::ranges::transform(sum.seconds, stepper.profile().seconds, sum.seconds.begin(), std::plus());
    }
    return sum;
}

TensorMap NetworkTask::state() const {
    TensorMap tensors = weights();
    for (size_t i = 0; i < m_steppers.size(); ++i) {
        tensors.merge(m_steppers[i].state(prefixOfStepper(i)));
    }
    if (m_frozen) {
        tensors[frozenName] = at::ones({});
    }
    return tensors;
}

void NetworkTask::load(const TensorMap& tensors) {
    beginPhase(tensors.contains(frozenName));
    loadWeights(tensors);
    for (size_t i = 0; i < m_steppers.size(); ++i) {
        m_steppers[i].load(tensors, prefixOfStepper(i));
    }
}

void NetworkTask::loadWeights(const TensorMap& tensors) {
    setWeights(tensors);
    noteNewWeights();
}

} // namespace pupil
