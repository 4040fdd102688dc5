#include "core/task/stepper.h"

#include "core/device/backend.h"
#include "core/training/recipe.h"

namespace pupil {
namespace {

constexpr const char* optimiserPrefix = "optimiser.";
constexpr const char* scaleName = "loss_scale";
constexpr double largestScale = 65'536;
constexpr int stepsBetweenRaises = 200;

Rows partOf(const Rows& rows, int parts, int part) {
    const int first = batchStart(rows.count, parts, part);
    return {.first = rows.first + first,
            .count = batchStart(rows.count, parts, part + 1) - first,
            .total = rows.total};
}

} // namespace

Stepper::Stepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups, const Settings& run,
                 ProcessGroup* processGroup, EventSink sink)
    : m_parameters(network.parameters()), m_statistics(network.buffers()),
      m_place(processGroup != nullptr ? processGroup->place() : ProcessGroup::Place()),
      m_sink(std::move(sink)), m_optimiser(std::move(groups), run.training.weightDecay),
      m_exchange(processGroup != nullptr ? std::make_unique<GradientExchange>(m_parameters, *processGroup)
                                         : nullptr),
      m_passLimit(run.machine.microBatch.value_or(batchLimit)),
      m_scalesLoss(run.machine.precision == Precision::Fp16), m_lossScale(m_scalesLoss ? largestScale : 1) {
    startClock();
}

Rows Stepper::shareOf(int batchSize) const {
    return partOf({.count = batchSize, .total = batchSize}, m_place.size, m_place.rank);
}

double Stepper::step(const StepSettings& settings, int batchSize, const Loss& loss) {
    const double value = differentiate(batchSize, loss);
    m_isWhole = false;
    m_optimiser.step(settings);
    book(Activity::Optimiser);
    m_isWhole = true;
    if (m_scalesLoss && (settings.step + 1) % stepsBetweenRaises == 0) {
        m_lossScale = std::min(largestScale, 2 * m_lossScale);
    }
    ++m_profile.steps;
    m_stepsDone = settings.step + 1;
    return value;
}

double Stepper::differentiate(int batchSize, const Loss& loss) {
    keepBackwardOnThisThread();
    const at::Tensor before = statistics();
    try {
        // A batch that overflows is done again and not skipped: a short run has no steps to spare.
        for (;; undo(before)) {
            const std::optional<at::Tensor> sum = joined(ownPasses(batchSize, loss), before);
            if (!sum) {
                splitFurther(batchSize);
                continue;
            }
            const at::Tensor read =
                (m_scalesLoss ? at::stack({sentTo(*sum, before.device()), unscale()}) : sum->view(1)).cpu();
            book(Activity::Backward);
            const auto value = read[0].item<double>();
            if (read.isfinite().all().item<bool>() || !std::isfinite(value) ||
                m_lossScale < 1 / largestScale) {
                return value;
            }
            m_lossScale /= 2;
        }
    } catch (const std::exception&) {
        undo(before);
        throw;
    }
}

int Stepper::passesFor(int count) const {
    // Norm layers need two images to have a variance.
    return std::clamp(ceilDivide(count, m_passLimit), 1, std::max(1, count / 2));
}

std::optional<at::Tensor> Stepper::ownPasses(int batchSize, const Loss& loss) try {
    if (m_exchange) {
        m_exchange->begin();
    }
    const Rows share = shareOf(batchSize);
    const int passes = passesFor(share.count);
    at::Tensor sum;
    for (int pass = 0; pass < passes; ++pass) {
        const at::Tensor part = loss(partOf(share, passes, pass));
        book(Activity::Forward);
        if (m_exchange && pass + 1 == passes) {
            m_exchange->expectLastPass();
        }
        (m_scalesLoss ? part * m_lossScale : part).backward();
        sum = sum.defined() ? sum + part.detach() : part.detach().to(at::kFloat).reshape({});
        book(Activity::Backward);
    }
    return sum;
} catch (const std::exception&) {
    if (!ranOutOfMemory()) {
        throw;
    }
    return {};
}

/// The running statistics move by the mean of the workers' changes, so that all keep one model.
std::optional<at::Tensor> Stepper::joined(const std::optional<at::Tensor>& loss,
                                          const at::Tensor& statisticsBefore) {
    if (!m_exchange) {
        return loss;
    }
    const at::Tensor failures = at::full({1}, loss ? 0 : 1, statisticsBefore.options());
    const at::Tensor changes = (statistics() - statisticsBefore) / m_place.size;
    const at::Tensor sums = m_exchange->finish(at::cat({loss.value_or(failures).view(1), failures, changes}));
    setStatistics(statisticsBefore + sentTo(sums.slice(0, 2), statisticsBefore.device()));
    book(Activity::Exchange);
    return sums[1].item<double>() > 0 ? std::nullopt : std::optional(sums[0]);
}

void Stepper::splitFurther(int batchSize) {
    const int share = ceilDivide(batchSize, m_place.size);
    const int passes = passesFor(share);
    m_passLimit = std::max(2, ceilDivide(ceilDivide(share, passes), 2));
    if (passesFor(share) == passes) {
        throw Error(tr("The device's memory is too small even for two or three images at a time."),
                    tr("Close other programs that use it, or choose a smaller model or image size."),
                    Error::Kind::Memory);
    }
    if (m_sink) {
        m_sink(NoticeEvent{fill(tr("The device ran out of memory. Each batch now goes through in %1 parts of "
                                   "up to %2 images, whose gradients are added up."),
                                passesFor(share), m_passLimit)});
    }
}

at::Tensor Stepper::unscale() {
    std::vector<at::Tensor> sums;
    for (const at::Tensor& parameter : m_parameters) {
        if (parameter.grad().defined()) {
            sums.push_back(parameter.grad().mul_(1 / m_lossScale).sum());
        }
    }
    return at::stack(sums).sum();
}

at::Tensor Stepper::statistics() const {
    std::vector parts{at::zeros({0}, m_parameters.front().options())}; // a network may have none
    std::ranges::transform(m_statistics, std::back_inserter(parts),
                           [](const at::Tensor& each) { return each.flatten(); });
    return at::cat(parts);
}

void Stepper::setStatistics(const at::Tensor& flat) {
    for (int64_t next = 0; const at::Tensor& statistic : m_statistics) {
        statistic.copy_(flat.narrow(0, std::exchange(next, next + statistic.numel()), statistic.numel())
                            .view_as(statistic));
    }
}

void Stepper::undo(const at::Tensor& statisticsBefore) {
    m_isWhole = false;
    for (const at::Tensor& parameter : m_parameters) {
        parameter.mutable_grad().reset();
    }
    setStatistics(statisticsBefore);
    m_isWhole = true;
}

void Stepper::book(Activity activity) {
    m_profile[activity] += static_cast<double>(m_clock.nsecsElapsed()) * 1e-9;
    startClock();
}

TensorMap Stepper::state(const std::string& prefix) const {
    TensorMap tensors = m_optimiser.state(prefix + optimiserPrefix);
    if (m_scalesLoss) {
        tensors[prefix + scaleName] = at::full({}, m_lossScale, at::kFloat);
    }
    return tensors;
}

void Stepper::load(const TensorMap& tensors, const std::string& prefix) {
    m_optimiser.load(tensors, prefix + optimiserPrefix);
    if (m_scalesLoss && tensors.contains(prefix + scaleName)) {
        m_lossScale =
            std::clamp(tensors.at(prefix + scaleName).item<double>(), 1 / largestScale, largestScale);
    }
}

} // namespace pupil
