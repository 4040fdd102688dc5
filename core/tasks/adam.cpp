#include "core/tasks/adam.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace pupil {
namespace {

constexpr double squareMemory = 0.99;
constexpr double epsilon = 1e-5;

Adam::State copyOf(Adam::State state) {
    for (at::Tensor& moment : state.moments) {
        moment = moment.defined() ? moment.clone() : moment;
    }
    return state;
}

} // namespace

Adam::Adam(std::vector<std::vector<at::Tensor>> groups, double weightDecay)
    : m_groups(std::move(groups)), m_weightDecay(weightDecay) {
    reset();
}

void Adam::step(const StepSettings& settings) {
    const at::NoGradGuard noGradients;
    const auto steps = static_cast<double>(++m_state.steps);
    const double meanDebias = 1 - std::pow(settings.momentum, steps);
    const double squareDebias = 1 - std::pow(squareMemory, steps);
    auto moment = m_state.moments.begin();
    for (size_t group = 0; group < m_groups.size(); ++group) {
        const double rate = settings.rates.at(group);
        for (const at::Tensor& parameter : m_groups[group]) {
            at::Tensor& mean = *moment++;
            at::Tensor& square = *moment++;
            const at::Tensor gradient = std::exchange(parameter.mutable_grad(), {});
            if (!gradient.defined()) {
                continue;
            }
            if (!mean.defined()) {
                mean = at::zeros_like(parameter);
                square = at::zeros_like(parameter);
            }
            if (parameter.dim() > 1) {
                parameter.mul_(1 - rate * m_weightDecay);
            }
            mean.lerp_(gradient, 1 - settings.momentum);
            square.mul_(squareMemory).addcmul_(gradient, gradient, 1 - squareMemory);
            parameter.addcdiv_(mean, square.div(squareDebias).sqrt_().add_(epsilon), -rate / meanDebias);
        }
    }
}

void Adam::reset() {
    m_state = {};
    for (const auto& group : m_groups) {
        m_state.moments.resize(m_state.moments.size() + 2 * group.size());
    }
}

Adam::State Adam::state() const {
    return copyOf(m_state);
}

void Adam::restore(const State& state) {
    m_state = copyOf(state);
}

} // namespace pupil
