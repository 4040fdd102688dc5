#pragma once

#include "core/device/pjrt.h"
#include "core/nn/layers.h"
#include "core/nn/stablehlo.h"

#include <mutex>

namespace pupil {

/// Runs a graph on the XLA device, as one operator of autograd. Its tensors stay on the CPU, and go to the
/// device with each pass. Each new shape of input is compiled once.
class XlaLayer {
public:
    static constexpr const char* inputName = "input";

    /// The graph's constants are the parameters and statistics of `owner`.
    XlaLayer(Graph graph, const Layer& owner);
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass);

private:
    struct Compiled {
        Lowered lowered;
        pjrt::Executable run;
    };
    const Compiled& compiled(const Lowering& lowering);
    [[nodiscard]] std::vector<at::Tensor> run(const Lowering& lowering, std::vector<at::Tensor> arguments);

    Graph m_graph;
    std::vector<at::Tensor> m_constants;
    std::mutex m_mutex;
    std::map<Lowering, Compiled> m_programs;
};

} // namespace pupil
