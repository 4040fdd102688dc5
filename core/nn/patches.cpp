#include "core/nn/patches.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

constexpr float leastLength = 1e-6F;
constexpr float leastDistance = 1e-3F; ///< Keeps the logarithms clear of rounding errors.
constexpr float logitPerScore = 1.5F;

std::string reduced(Graph& graph, const char* operation, const std::string& input, int64_t axis,
                    bool keepsAxis = false) {
    return graph.add(operation, {input},
                     {{"axes", Graph::Numbers{axis}}, {"keepdims", int64_t{keepsAxis ? 1 : 0}}});
}

std::string withoutFirst(Graph& graph, const std::string& input, const Graph::Numbers& axes) {
    return graph.add("Slice", {input, graph.wholes(Graph::Numbers(axes.size(), 1)),
                               graph.wholes(Graph::Numbers(axes.size(), 1 << 30)), graph.wholes(axes)});
}

/// One minus the cosine to the nearest of the rows, for each place of each image.
at::Tensor distancesTo(const at::Tensor& rows, const at::Tensor& patches, const at::Tensor& usable = {}) {
    const bool leavesSome = usable.defined() && usable.any().item<bool>();
    const at::Tensor own = leavesSome ? rows.index({usable.to(rows.device())}) : rows;
    return (1 + leastDistance) - directionsOf(patches).matmul(own.t()).amax(2);
}

std::string distancesIn(Graph& graph, const at::Tensor& rows, const std::string& patches) {
    const std::string squares = graph.add(
        "MatMul", {graph.add("Mul", {patches, patches}), constantIn(graph, at::ones({rows.size(1), 1}))});
    const std::string length =
        graph.add("Add", {graph.add("Sqrt", {squares}), graph.constant({1}, {leastLength})});
    const std::string cosines =
        graph.add("MatMul", {graph.add("Div", {patches, length}), constantIn(graph, rows.t())});
    return graph.add("Sub",
                     {graph.constant({1}, {1 + leastDistance}), reduced(graph, "ReduceMax", cosines, 2)});
}

} // namespace

LayerPointer mirroredMargin() {
    static constexpr int64_t width = 8;
    const auto forward = [](const at::Tensor& input) {
        return at::reflection_pad2d(input, {width, width, width, width})
            .contiguous(at::MemoryFormat::ChannelsLast);
    };
    return stateless(forward, [](Graph& graph, const std::string& input) {
        return graph.add("Pad", {input, graph.wholes({0, 0, width, width, 0, 0, width, width})},
                         {{"mode", "reflect"}});
    });
}

LayerPointer patchesOf(PatchSource source, int64_t width, bool smooths) {
    if (source == PatchSource::Tokens) {
        return stateless(
            [](const at::Tensor& input) { return input.to(at::kFloat).slice(1, 1); },
            [](Graph& graph, const std::string& input) { return withoutFirst(graph, input, {1}); });
    }
    const bool hasMargin = source == PatchSource::MapWithMargin;
    const auto forward = [=](const at::Tensor& input) {
        at::Tensor map = input.to(at::kFloat);
        map = smooths ? at::avg_pool2d(map, 3, 1, 1) : map;
        return (hasMargin ? map.slice(2, 1).slice(3, 1) : map).flatten(2).transpose(1, 2);
    };
    return stateless(forward, [=](Graph& graph, const std::string& input) {
        std::string map = smooths ? graph.add("AveragePool", {input},
                                              {{"kernel_shape", Graph::Numbers(2, 3)},
                                               {"pads", Graph::Numbers(4, 1)},
                                               {"count_include_pad", int64_t{1}}})
                                  : input;
        map = hasMargin ? withoutFirst(graph, map, {2, 3}) : map;
        return graph.add("Transpose", {graph.add("Reshape", {map, graph.wholes({0, width, -1})})},
                         {{"perm", Graph::Numbers{0, 2, 1}}});
    });
}

LayerPointer patchPool() {
    const auto forward = [](const at::Tensor& input) { return at::cat({input.amax(1), input.mean(1)}, 1); };
    return stateless(forward, [](Graph& graph, const std::string& input) {
        return graph.add("Concat",
                         {reduced(graph, "ReduceMax", input, 1), reduced(graph, "ReduceMean", input, 1)},
                         {{"axis", int64_t{1}}});
    });
}

at::Tensor directionsOf(const at::Tensor& patches) {
    return patches / (patches.square().sum(-1, true).sqrt() + leastLength);
}

PatchBank::PatchBank(int64_t width)
    : entries(register_parameter("entries", at::zeros({size, width}))),
      summaries(register_parameter("summaries", at::zeros({summaryCount, width}))),
      centre(register_parameter("centre", at::zeros({2}))),
      spread(register_parameter("spread", at::ones({2}))),
      limit(register_parameter("limit", at::zeros({1}))) {}

at::Tensor PatchBank::signsOf(const at::Tensor& patches, const Usable& usable) const {
    return at::cat({distancesTo(entries, patches, usable.entries).amax(1, true),
                    distancesTo(summaries, patches.mean(1, true), usable.summaries)},
                   1)
        .log();
}

at::Tensor PatchBank::scoresOf(const at::Tensor& signs) const {
    return ((signs - centre) / spread).amax(1);
}

at::Tensor PatchBank::forward(const at::Tensor& input, const Pass& /*pass*/) {
    const at::Tensor logit = (scoresOf(signsOf(input, {})) - limit) * logitPerScore;
    return at::stack({at::zeros_like(logit), logit}, 1);
}

std::string PatchBank::describe(Graph& graph, const std::string& input) const {
    const std::string farthest = reduced(graph, "ReduceMax", distancesIn(graph, entries, input), 1, true);
    const std::string overall = distancesIn(graph, summaries, reduced(graph, "ReduceMean", input, 1, true));
    const std::string signs =
        graph.add("Log", {graph.add("Concat", {farthest, overall}, {{"axis", int64_t{1}}})});
    const std::string standard =
        graph.add("Div", {graph.add("Sub", {signs, constantIn(graph, centre)}), constantIn(graph, spread)});
    const std::string excess =
        graph.add("Sub", {reduced(graph, "ReduceMax", standard, 1, true), constantIn(graph, limit)});
    return graph.add("MatMul", {excess, graph.constant({1, 2}, {0, logitPerScore})});
}

at::Tensor PatchBank::levelsOf(const at::Tensor& patches) const {
    return distancesTo(entries, patches)[0] / (centre[0] + limit[0] * spread[0]).exp();
}

at::Tensor PatchBank::heatOf(const at::Tensor& patches) const {
    const at::Tensor own = distancesTo(entries, patches)[0];
    const at::Tensor usual = centre[0].exp() / 2;
    const at::Tensor alarming = at::maximum((centre[0] + (limit[0] + 2) * spread[0]).exp(), own.max());
    return ((own - usual) / (alarming - usual).clamp_min(leastDistance)).clamp(0, 1).square();
}

} // namespace pupil
