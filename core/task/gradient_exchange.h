#pragma once

#include "core/distributed/process_group.h"

#include <ATen/core/Tensor.h>
#include <c10/core/Event.h>

namespace pupil {

/// Adds up the workers' gradients. They go in buckets, from the head down, each as soon as the backward pass
/// has filled it, so that most of the exchange is over when the pass is.
class GradientExchange {
public:
    GradientExchange(const std::vector<at::Tensor>& parameters, ProcessGroup& processGroup);
    GradientExchange(const GradientExchange&) = delete;
    GradientExchange& operator=(const GradientExchange&) = delete;
    ~GradientExchange();

    void begin();
    void expectLastPass() { m_isLastPass = true; } ///< Earlier ones only accumulate.
    /// Gives each trained parameter the sum as its gradient, and returns the sum of `extras`, a row of
    /// floats, on the CPU. All workers must call it, even one whose pass has failed.
    [[nodiscard]] at::Tensor finish(const at::Tensor& extras);

    [[nodiscard]] double shareSentEarly() const {
        return m_shareSentEarly;
    } ///< During the latest backward pass.

private:
    struct Slot {
        at::Tensor parameter;
        unsigned hook = 0;
        at::Tensor place; ///< In m_flat; undefined while the parameter is frozen.
        size_t bucket = 0;
    };
    struct Bucket {
        int64_t first = 0;
        int64_t count = 0;
        int awaited = 0;
        std::optional<c10::Event> copied; ///< From a device, which goes on meanwhile.
    };

    void take(const Slot& slot, const at::Tensor& gradient);
    void send(const at::Tensor& values);

    ProcessGroup& m_processGroup;
    std::vector<Slot> m_slots;
    at::Tensor m_flat;
    std::vector<Bucket> m_buckets;
    std::vector<std::future<void>> m_sums;
    bool m_isLastPass = false;
    double m_shareSentEarly = 0;
};

} // namespace pupil
