#pragma once

#include "core/nn/network.h"
#include "core/task/adam.h"
#include "core/task/gradient_exchange.h"
#include "core/task/settings.h"

#include <QElapsedTimer>

namespace pupil {

/// A network's training step, whatever its data: this worker's share of the batch, in as many passes as the
/// memory needs, with the loss scaled for fp16, the workers' gradients added up, and the time accounted for.
/// It waits for the device once, to read the loss.
class Stepper {
public:
    /// For some rows of the batch, their part of its loss.
    using Loss = std::function<at::Tensor(const Rows&)>;

    /// Each of the `groups` of its parameters gets a rate of its own.
    Stepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups, const Settings& run,
            ProcessGroup* processGroup, EventSink sink);
    Stepper(const Network& network, const Settings& run, ProcessGroup* processGroup, EventSink sink)
        : Stepper(network, network.parameterGroups(), run, processGroup, std::move(sink)) {}

    [[nodiscard]] Rows shareOf(int batchSize) const;
    /// Leaves the whole batch's gradients in the parameters, and returns its loss. If it throws, nothing has
    /// changed.
    double differentiate(int batchSize, const Loss& loss);
    double step(const StepSettings& settings, int batchSize, const Loss& loss);
    /// Whether the weights are what that many steps left, which after a failure they need not be.
    [[nodiscard]] bool standsAfter(qint64 steps) const { return m_isWhole && m_stepsDone == steps; }

    void reset() { m_optimiser.reset(); }
    [[nodiscard]] int groupCount() const { return m_optimiser.groupCount(); }
    [[nodiscard]] TensorMap state(const std::string& prefix) const;
    void load(const TensorMap& tensors, const std::string& prefix);

    void startClock() { m_clock.start(); }
    void book(Activity activity); ///< The time since the last booking. It does not wait for the device.
    [[nodiscard]] Profile& profile() { return m_profile; }
    [[nodiscard]] const GradientExchange* exchange() const { return m_exchange.get(); }

private:
    [[nodiscard]] int passesFor(int count) const;
    [[nodiscard]] std::optional<at::Tensor> ownPasses(int batchSize,
                                                      const Loss& loss); ///< None if memory ran out.
    [[nodiscard]] std::optional<at::Tensor> joined(const std::optional<at::Tensor>& loss,
                                                   const at::Tensor& statisticsBefore);
    void splitFurther(int batchSize);
    [[nodiscard]] at::Tensor unscale();          ///< A sum that is not finite if a gradient has overflowed.
    [[nodiscard]] at::Tensor statistics() const; ///< A copy, in one row.
    void setStatistics(const at::Tensor& flat);
    void undo(const at::Tensor& statisticsBefore);

    std::vector<at::Tensor> m_parameters;
    std::vector<at::Tensor> m_statistics;
    ProcessGroup::Place m_place;
    EventSink m_sink;
    Adam m_optimiser;
    std::unique_ptr<GradientExchange> m_exchange;
    int m_passLimit;
    bool m_scalesLoss;
    double m_lossScale;
    bool m_isWhole = true;
    qint64 m_stepsDone = 0;
    Profile m_profile;
    QElapsedTimer m_clock;
};

} // namespace pupil
