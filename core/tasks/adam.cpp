#include "core/tasks/adam.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros_like.h>

namespace pupil {
namespace {

constexpr double squareMemory = 0.99;
constexpr double epsilon = 1e-5;

/// Parameters that take their step in one pass over memory.
struct Update {
    void apply(double steps, double rate, double momentum, double decay) const {
        if (!parameters.empty()) {
            const std::vector counts(parameters.size(), at::full({}, steps, parameters.front().options()));
            at::_fused_adamw_(parameters, gradients, means, squares, {}, counts, rate, momentum, squareMemory,
                              decay, epsilon, false, false);
        }
    }

    std::vector<at::Tensor> parameters;
    std::vector<at::Tensor> gradients;
    std::vector<at::Tensor> means;
    std::vector<at::Tensor> squares;
};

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
    auto moment = m_state.moments.begin();
    for (size_t group = 0; group < m_groups.size(); ++group) {
        std::array<Update, 2> updates; // without decay, and with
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
            Update& update = updates.at(parameter.dim() > 1 ? 1 : 0);
            update.parameters.push_back(parameter);
            update.gradients.push_back(gradient);
            update.means.push_back(mean);
            update.squares.push_back(square);
        }
        updates[0].apply(steps, settings.rates.at(group), settings.momentum, 0);
        updates[1].apply(steps, settings.rates.at(group), settings.momentum, m_weightDecay);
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
