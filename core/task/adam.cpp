#include "core/task/adam.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros_like.h>

#include <ranges>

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

} // namespace

Adam::Adam(std::vector<std::vector<at::Tensor>> groups, double weightDecay)
    : m_groups(std::move(groups)), m_weightDecay(weightDecay) {
    reset();
}

void Adam::step(const StepSettings& settings) {
    const at::NoGradGuard noGradients;
    const auto steps = static_cast<double>(++m_steps);
    auto moment = m_moments.begin();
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
    m_moments.clear();
    m_steps = 0;
    for (const auto& group : m_groups) {
        m_moments.resize(m_moments.size() + 2 * group.size());
    }
}

TensorMap Adam::state(const std::string& prefix) const {
    TensorMap tensors{{prefix + "steps", at::full({}, int64_t{m_steps}, at::kLong)}};
    for (size_t i = 0; i < m_moments.size(); ++i) {
        if (m_moments[i].defined()) {
            tensors[prefix + std::to_string(i)] = m_moments[i];
        }
    }
    return tensors;
}

void Adam::load(const TensorMap& tensors, const std::string& prefix) {
    const auto find = [&](const std::string& name, at::IntArrayRef shape) {
        const auto found = tensors.find(prefix + name);
        if (found == tensors.end() || found->second.sizes() != shape) {
            throw Error(tr("The optimiser's state does not fit the model."), {}, Error::Kind::Damaged);
        }
        return found->second;
    };
    reset();
    m_steps = find("steps", {}).item<int64_t>();
    size_t next = 0;
    for (const at::Tensor& parameter : m_groups | std::views::join) {
        const size_t first = std::exchange(next, next + 2);
        for (size_t i = first; i < next && tensors.contains(prefix + std::to_string(first)); ++i) {
            // The fused step needs them laid out in memory as the parameter is.
            m_moments[i] = at::zeros_like(parameter).copy_(find(std::to_string(i), parameter.sizes()));
        }
    }
}

} // namespace pupil
