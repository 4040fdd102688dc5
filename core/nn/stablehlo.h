#pragma once

// A graph of convolutions, norms, ReLUs, pooling and sums as a StableHLO program, forward or backward.
// Maps and filters have their channels last, and all arguments and results are flat arrays of floats.

#include "core/nn/graph.h"

namespace pupil {

/// All that a program is compiled for.
struct Lowering {
    Graph::Numbers input; ///< Count, height, width, channels.
    bool batchStatistics = false;
    std::string productType = "f32"; ///< Of the convolutions.
    /// Which gradients are wanted: the input's, then each constant's. Empty for the forward pass.
    std::vector<bool> gradients;

    auto operator<=>(const Lowering&) const = default;
};

/// Its arguments are the input and the constants. Forward, its results are the output and then the batch's
/// statistics. Backward, it takes the output's gradient last, does the forward pass again, and gives the
/// wanted gradients.
struct Lowered {
    std::string text;
    std::vector<Graph::Numbers> results;
    std::vector<size_t> statistics; ///< For each of those results, the constant that is its running mean.
};

/// Throws an Error for any other operator.
[[nodiscard]] Lowered lower(const Graph& graph, const std::string& inputName, const Lowering& lowering);

} // namespace pupil
