#pragma once

#include "core/nn/safetensors.h"
#include "core/training/trainable.h"

namespace pupil {

/// Adam with decoupled weight decay, which spares biases and norm layers.
class Adam {
public:
    Adam(std::vector<std::vector<at::Tensor>> groups, double weightDecay);

    void step(const StepSettings& settings); ///< Uses up the gradients.
    void reset();
    [[nodiscard]] int groupCount() const { return static_cast<int>(m_groups.size()); }
    /// Its moments themselves, not copies, and its count of steps, with `prefix` before their names.
    [[nodiscard]] TensorMap state(const std::string& prefix) const;
    void load(const TensorMap& tensors, const std::string& prefix); ///< Throws an Error if they do not fit.

private:
    std::vector<std::vector<at::Tensor>> m_groups;
    double m_weightDecay;
    std::vector<at::Tensor> m_moments; ///< Two for each parameter; undefined until it has had a gradient.
    qint64 m_steps = 0;
};

} // namespace pupil
