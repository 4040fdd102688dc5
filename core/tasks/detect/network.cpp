#include "core/tasks/detect/network.h"

#include "core/device/backend.h"
#include "core/nn/more_layers.h"

namespace pupil {
namespace {

constexpr double sharpness = 4; ///< The power of its score that a box has in an average.
constexpr double longestLogarithm = 6;
constexpr double tinyScore = 1e-9;

/// Left and top lie before a centre, right and bottom after it.
at::Tensor directions(double reach) {
    return (at::tensor({-1.0F, -1.0F, 1.0F, 1.0F}) * reach).view({1, -1, 1, 1});
}

} // namespace

DetectionNetwork::DetectionNetwork(const DetectorCard& card)
    // A few cells of the coarsest level span a large object.
    : DenseNetwork(card.backbone,
                   {.finest = card.stride, .deepest = card.deepest, .coarsest = 1.5 * card.reach}),
      m_card(card),
      m_output(addToHead(
          "output",
          generalConvolution({.in = pyramidWidth, .out = sides + card.classes.size(), .spread = 0.01}))) {}

void DetectionNetwork::startHead() {
    // Nearly every cell is background, and a head that did not begin by saying so would first have to learn
    // it.
    stateOf(*m_output).at("bias").slice(0, sides).fill_(-4.7);
}

at::Tensor DetectionNetwork::outputsOf(const Maps& maps, const Pass& pass) {
    return m_output->forward(pyramidOf(maps, pass), pass);
}

QSize DetectionNetwork::cells() const {
    return {(m_card.framing.size + stride() - 1) / stride(),
            (m_card.framing.rows() + stride() - 1) / stride()};
}

at::Tensor DetectionNetwork::centres() const {
    const auto along = [this](int count) { return (at::arange(count, at::kFloat) + 0.5) * stride(); };
    const std::vector<at::Tensor> places =
        at::meshgrid({along(cells().height()), along(cells().width())}, "ij");
    return at::stack({places[1], places[0], places[1], places[0]}).unsqueeze(0);
}

at::Tensor DetectionNetwork::cornersOf(const at::Tensor& outputs) const {
    return outputs.slice(1, 0, sides).clamp_max(longestLogarithm).exp() *
               sentTo(directions(m_card.reach), outputs.device()) +
           sentTo(centres(), outputs.device());
}

at::Tensor DetectionNetwork::decoded(const at::Tensor& outputs) const {
    const at::Tensor scores = outputs.slice(1, sides).sigmoid();
    const at::Tensor weights = scores.amax(1, true).pow(sharpness) + tinyScore;
    const auto pooled = [](const at::Tensor& map) { return at::avg_pool2d(map, 3, 1, 1); };
    return at::cat({pooled(cornersOf(outputs) * weights) / pooled(weights), scores}, 1);
}

std::string DetectionNetwork::describe(Graph& graph, const std::string& input) const {
    const auto with = [&](const char* operation, const std::string& value, const at::Tensor& constant) {
        return graph.add(operation, {value, constantIn(graph, constant)});
    };
    const std::string outputs = m_output->describe(graph, describePyramid(graph, input));
    const auto channels = [&](const std::string& map, int64_t first, int64_t end) {
        return graph.add("Slice", {map, graph.wholes({first}), graph.wholes({end}), graph.wholes({1})});
    };
    const auto joined = [&](const std::string& first, const std::string& second) {
        return graph.add("Concat", {first, second}, {{"axis", int64_t{1}}});
    };
    const std::string lengths = graph.add(
        "Exp", {with("Min", channels(outputs, 0, sides), at::full({1}, longestLogarithm, at::kFloat))});
    const std::string corners = with("Add", with("Mul", lengths, directions(m_card.reach)), centres());
    const std::string scores =
        graph.add("Sigmoid", {channels(outputs, sides, sides + m_card.classes.size())});
    const std::string best = graph.add("ReduceMax", {scores}, {{"axes", Graph::Numbers{1}}});
    const std::string weights = with("Add", with("Pow", best, at::full({1}, sharpness, at::kFloat)),
                                     at::full({1}, tinyScore, at::kFloat));
    // Pooled together, for OpenCV fails to divide one pooled map by another with fewer channels.
    const std::string sums = graph.add("AveragePool", {joined(graph.add("Mul", {corners, weights}), weights)},
                                       {{"kernel_shape", Graph::Numbers(2, 3)},
                                        {"pads", Graph::Numbers(4, 1)},
                                        {"count_include_pad", int64_t{1}}});
    return joined(graph.add("Div", {channels(sums, 0, sides), channels(sums, sides, sides + 1)}), scores);
}

} // namespace pupil
