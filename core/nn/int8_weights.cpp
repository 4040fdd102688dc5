#include "core/nn/int8_weights.h"

#include "core/nn/layers.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

/// With the outputs along the first axis. It has as many axes as the weights.
at::Tensor stepsOf(const at::Tensor& weights) {
    std::vector<int64_t> shape(weights.dim(), 1);
    shape.front() = -1;
    return (weights.flatten(1).abs().amax(1) / 127).clamp_min(1e-30).view(shape);
}

} // namespace

void roundToInt8(Layer& layer) {
    const at::NoGradGuard noGradients;
    for (const auto& entry : layer.named_parameters()) {
        if (const at::Tensor& weights = entry.value();
            entry.key().ends_with("weight") && weights.dim() > 1 && weights.size(1) > 3) {
            const at::Tensor steps = stepsOf(weights);
            weights.div_(steps).round_().mul_(steps);
        }
    }
}

void storeAsInt8(Graph& graph) {
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
        Graph::Node& node = graph.nodes[i];
        if (node.operation != "Conv" && node.operation != "MatMul" && node.operation != "Gemm") {
            continue;
        }
        const auto constant = std::ranges::find(graph.constants, node.inputs[1], &Graph::Constant::name);
        if (constant == graph.constants.end() || constant->values.empty()) {
            continue;
        }
        const int64_t axis = node.operation == "MatMul" ? 1 : 0;
        const at::Tensor weights = at::from_blob(constant->values.data(), constant->shape).transpose(0, axis);
        const at::Tensor steps = stepsOf(weights).contiguous();
        const at::Tensor levels = weights / steps;
        if ((levels - levels.round()).abs().max().item<double>() < 1e-3) {
            const at::Tensor bytes = levels.round().transpose(0, axis).to(at::kChar).contiguous();
            constant->bytes.assign(bytes.data_ptr<int8_t>(), bytes.data_ptr<int8_t>() + bytes.numel());
            constant->values = {};
            const std::string name = constant->name;
            node.inputs[1] = name + "InFloats";
            graph.nodes.insert(graph.nodes.begin() + static_cast<ptrdiff_t>(i++),
                               {.operation = "DequantizeLinear",
                                .inputs = {name, constantIn(graph, steps.flatten())},
                                .output = node.inputs[1],
                                .attributes = {{"axis", axis}}});
        }
    }
}

} // namespace pupil
