#include "core/task/trainer.h"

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

WorkerSetup workerSetupFrom(const QByteArray& bytes) {
    QJsonObject settings;
    QJsonObject plan;
    bool continues = false;
    QByteArray material;
    unpack(bytes, settings, continues, plan, material);
    WorkerSetup setup{.plan = withJson(Plan{.settings = withJson(Settings(), settings)}, plan),
                      .material = material};
    setup.plan.settings.training.continues = continues;
    return setup;
}

Trainer::Trainer(Plan plan, Job& job, EventSink sink)
    : m_plan(std::move(plan)), m_job(job), m_sink(std::move(sink)) {}

void Trainer::setUpWorkers(const std::function<QByteArray()>& material) {
    instruct(m_job, Instruction::Prepare, [&] {
        Settings theirs = m_plan.settings;
        theirs.training.weights = noWeights;
        theirs.training.continues = false;
        return pack(toJson(theirs), m_plan.settings.training.continues, toJson(m_plan), material());
    });
}

Stepper& Trainer::addStepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups) {
    if (groups.empty()) {
        groups.push_back(network.parameters());
    }
    return m_steppers.emplace_back(network, std::move(groups), m_plan.settings, m_job.processGroup, m_sink);
}

at::Device Trainer::moveToDevice(Layer& network) {
    m_watch.emplace(m_plan.settings.machine.device);
    const at::Device device = torchDevice(m_plan.settings.machine.device);
    network.to(device);
    return device;
}

int Trainer::loaderThreads() const {
    return std::max(
        1, m_plan.settings.machine.loaderThreads.value_or(defaultLoaderThreads() / placeOf(m_job).localSize));
}

Pass Trainer::passFor(qint64 step, const Rows& rows) const {
    // Running statistics start as a plain mean, or a short run would end with mostly their starting values.
    return {.training = true,
            .normMomentum =
                std::max(0.1, m_plan.settings.training.continues ? 0 : 1.0 / static_cast<double>(step + 1)),
            .random = at::detail::createCPUGenerator(
                Random{m_plan.settings.training.seed, ~static_cast<std::uint64_t>(step)}.next()),
            .rows = rows,
            .type = scalarTypeOf(m_plan.settings.machine.precision)};
}

void Trainer::tell(Instruction instruction, const QByteArray& details) {
    if (std::exchange(m_othersAreBehind, false)) {
        instruct(m_job, Instruction::Load, [this] { return serialiseTensors({.tensors = state()}); });
    }
    instruct(m_job, instruction, [&] { return details; });
}

void Trainer::obey(Instruction instruction, const QByteArray& details) {
    if (instruction == Instruction::Load) {
        load(parseTensors(details).tensors);
    } else if (instruction == Instruction::Step) {
        StepSettings next;
        QList<double> rates;
        unpack(details, next.step, rates, next.momentum);
        next.rates.assign(rates.begin(), rates.end());
        step(next);
    } else {
        check(m_job);
    }
}

void Trainer::beginPhase(bool frozen) {
    m_frozen = frozen;
    setFrozen(frozen);
    std::ranges::for_each(m_steppers, &Stepper::reset);
    noteNewWeights();
}

StepResult Trainer::step(const StepSettings& next) {
    tell(Instruction::Step, pack(next.step, QList(next.rates.begin(), next.rates.end()), next.momentum));
    m_steppers.front().startClock();
    return learn(next);
}

Metrics Trainer::validate(Job& job) {
    tell(Instruction::Validate);
    m_steppers.front().startClock();
    const Metrics metrics = check(job);
    m_steppers.front().book(Activity::Validation);
    return metrics;
}

bool Trainer::standsAfter(qint64 steps) const {
    return std::ranges::all_of(m_steppers,
                               [steps](const Stepper& stepper) { return stepper.standsAfter(steps); });
}

Profile Trainer::profile() {
    Profile sum{.steps = m_steppers.front().profile().steps};
    for (Stepper& stepper : m_steppers) {
        std::ranges::transform(sum.seconds, stepper.profile().seconds, sum.seconds.begin(), std::plus());
    }
    return sum;
}

TensorMap Trainer::state() const {
    TensorMap tensors = weights();
    for (size_t i = 0; i < m_steppers.size(); ++i) {
        tensors.merge(m_steppers[i].state(prefixOfStepper(i)));
    }
    if (m_frozen) {
        tensors[frozenName] = at::ones({});
    }
    return tensors;
}

void Trainer::load(const TensorMap& tensors) {
    beginPhase(tensors.contains(frozenName));
    loadWeights(tensors);
    for (size_t i = 0; i < m_steppers.size(); ++i) {
        m_steppers[i].load(tensors, prefixOfStepper(i));
    }
}

void Trainer::loadWeights(const TensorMap& tensors) {
    setWeights(tensors);
    noteNewWeights();
}

} // namespace pupil
