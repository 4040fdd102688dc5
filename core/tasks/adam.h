#pragma once

#include "core/training/task.h"

#include <ATen/core/Tensor.h>

namespace pupil {

/// Adam with decoupled weight decay, which spares biases and norm layers.
class Adam {
public:
    struct State {
        std::vector<at::Tensor> moments; ///< Two for each parameter; undefined until it has had a gradient.
        qint64 steps = 0;
    };

    Adam(std::vector<std::vector<at::Tensor>> groups, double weightDecay);

    void step(const StepSettings& settings); ///< Uses up the gradients.
    void reset();
    [[nodiscard]] int groupCount() const { return static_cast<int>(m_groups.size()); }
    [[nodiscard]] State state() const; ///< A copy.
    void restore(const State& state);

private:
    std::vector<std::vector<at::Tensor>> m_groups;
    double m_weightDecay;
    State m_state;
};

} // namespace pupil
