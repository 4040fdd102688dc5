#include "core/nn/stablehlo.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/nn/hlo_writer.h"

namespace pupil {
namespace {

using Value = HloWriter::Value;
using Values = std::vector<Value>;

/// An operator's output, and how to get its first inputs' gradients from the output's.
struct Step {
    Value output;
    std::function<Values(const Value&)> pullBack;
};

HloWriter::Window windowOf(const Graph::Node& node) {
    const auto first = [&](const char* name) {
        return std::get<Graph::Numbers>(node.attributes.at(name)).front();
    };
    return {.side = first("kernel_shape"), .stride = first("strides"), .padding = first("pads")};
}

Graph::Numbers shapeAfter(const HloWriter::Window& window, const Value& maps, int64_t channels) {
    const auto side = [&](int i) {
        return (maps.shape[i] + 2 * window.padding - window.side) / window.stride + 1;
    };
    return {maps.shape[0], side(1), side(2), channels};
}

Step lowerConvolution(HloWriter& hlo, const Value& input, const Value& filter, HloWriter::Window window) {
    const auto pullBack = [&hlo, input, filter, window](const Value& gradient) -> Values {
        // How far the padded input goes on from where its last window begins.
        const auto rest = [&](int i) {
            return input.shape[i] + window.padding - (gradient.shape[i] - 1) * window.stride;
        };
        return {hlo.convolve(gradient, hlo.mirrored(filter),
                             {.dimensions = "[b, 0, 1, f]x[i, 0, 1, o]->[b, 0, 1, f]",
                              .before = window.side - 1 - window.padding,
                              .after = {rest(1) - 1, rest(2) - 1},
                              .inputDilation = window.stride},
                             input.shape),
                hlo.convolve(input, gradient,
                             {.dimensions = "[f, 0, 1, b]x[i, 0, 1, o]->[f, 0, 1, b]",
                              .before = window.padding,
                              .after = {window.side - rest(1), window.side - rest(2)},
                              .filterDilation = window.stride},
                             filter.shape)};
    };
    return {hlo.convolve(input, filter,
                         {.dimensions = "[b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]",
                          .stride = window.stride,
                          .before = window.padding,
                          .after = {window.padding, window.padding}},
                         shapeAfter(window, input, filter.shape[0])),
            pullBack};
}

/// With `observed`, it uses the batch's statistics and adds them there.
Step norm(HloWriter& hlo, const Values& inputs, double epsilon, Values* observed) {
    const Value& input = inputs[0];
    const auto rows = static_cast<double>(input.shape[0] * input.shape[1] * input.shape[2]);
    const auto each = [&hlo](const char* operation, const Value& maps, const Value& channels) {
        return hlo.apply(operation, {maps, hlo.spread(channels, maps.shape)});
    };
    const Value mean = observed != nullptr ? hlo.scaled(hlo.channelSums(input), 1 / rows) : inputs[3];
    const Value centred = each("subtract", input, mean);
    Value variance = inputs[4];
    if (observed != nullptr) {
        variance = hlo.scaled(hlo.channelSums(hlo.apply("multiply", {centred, centred})), 1 / rows);
        observed->insert(observed->end(), {mean, hlo.scaled(variance, rows / std::max(1.0, rows - 1))});
    }
    const Value inverse =
        hlo.apply("rsqrt", {hlo.apply("add", {variance, hlo.filled(epsilon, variance.shape)})});
    const Value unit = each("multiply", centred, inverse);
    const auto pullBack = [=, &hlo, weight = inputs[1]](const Value& gradient) -> Values {
        const Value ofWeight = hlo.channelSums(hlo.apply("multiply", {gradient, unit}));
        const Value ofBias = hlo.channelSums(gradient);
        Value own = gradient;
        if (observed != nullptr) { // each value also moves the statistics
            own = hlo.apply("subtract", {each("subtract", own, hlo.scaled(ofBias, 1 / rows)),
                                         each("multiply", unit, hlo.scaled(ofWeight, 1 / rows))});
        }
        return {each("multiply", own, hlo.apply("multiply", {weight, inverse})), ofWeight, ofBias};
    };
    return {each("add", each("multiply", unit, inputs[1]), inputs[2]), pullBack};
}

Step stepOf(HloWriter& hlo, const Graph::Node& node, const Values& inputs, Values* observed) {
    const Value& input = inputs[0];
    if (node.operation == "Conv") {
        return lowerConvolution(hlo, input, inputs[1], windowOf(node));
    }
    if (node.operation == "BatchNormalization") {
        return norm(hlo, inputs, std::get<float>(node.attributes.at("epsilon")), observed);
    }
    if (node.operation == "Relu") {
        return {hlo.apply("maximum", {input, hlo.filled(0, input.shape)}),
                [&hlo, input](const Value& gradient) { return Values{hlo.wherePositive(input, gradient)}; }};
    }
    if (node.operation == "MaxPool") {
        const HloWriter::Window window = windowOf(node);
        return {hlo.maxPool(input, window, shapeAfter(window, input, input.shape[3])),
                [&hlo, input, window](const Value& gradient) {
                    return Values{hlo.maxPoolGradient(input, gradient, window)};
                }};
    }
    if (node.operation == "Add") {
        return {hlo.apply("add", inputs), [](const Value& gradient) { return Values{gradient, gradient}; }};
    }
    throw Error(fill(tr("This model needs the operator %1, which Pupil cannot give to an XLA device."),
                     QString::fromStdString(node.operation)),
                tr("Choose a ResNet, or another device."), Error::Kind::Unsupported);
}

/// The compiler drops the gradients that nobody asks for.
std::map<std::string, Value> gradientsOf(HloWriter& hlo, const Graph& graph, const std::vector<Step>& steps) {
    std::map<std::string, Value> gradients{
        {graph.nodes.back().output, hlo.argument(steps.back().output.shape)}};
    for (size_t i = steps.size(); i-- > 0;) {
        const Graph::Node& node = graph.nodes[i];
        for (size_t input = 0; const Value& part : steps[i].pullBack(gradients.at(node.output))) {
            if (const auto [sum, isFirst] = gradients.emplace(node.inputs[input++], part); !isFirst) {
                sum->second = hlo.apply("add", {sum->second, part});
            }
        }
    }
    return gradients;
}

} // namespace

Lowered lower(const Graph& graph, const std::string& inputName, const Lowering& lowering) {
    HloWriter hlo(lowering.productType);
    std::vector arguments{inputName};
    std::map<std::string, Value> values{{inputName, hlo.argument(lowering.input)}};
    for (const Graph::Constant& constant : graph.constants) {
        const Graph::Numbers& shape = constant.shape;
        values[arguments.emplace_back(constant.name)] =
            hlo.argument(shape.size() == 4 ? Graph::Numbers{shape[0], shape[2], shape[3], shape[1]} : shape);
    }
    Lowered lowered;
    Values results{Value()};
    std::vector<Step> steps;
    for (const Graph::Node& node : graph.nodes) {
        Values inputs;
        std::ranges::transform(node.inputs, std::back_inserter(inputs),
                               [&](const std::string& name) { return values.at(name); });
        steps.push_back(stepOf(hlo, node, inputs, lowering.batchStatistics ? &results : nullptr));
        values[node.output] = results[0] = steps.back().output;
        for (size_t input = 3; lowered.statistics.size() + 1 < results.size(); ++input) {
            lowered.statistics.push_back(std::ranges::find(arguments, node.inputs[input]) -
                                         arguments.begin() - 1);
        }
    }
    if (!lowering.gradients.empty()) {
        const auto gradients = gradientsOf(hlo, graph, steps);
        results.clear();
        for (size_t i = 0; i < arguments.size(); ++i) {
            if (lowering.gradients[i]) {
                results.push_back(gradients.at(arguments[i]));
            }
        }
    }
    std::ranges::transform(results, std::back_inserter(lowered.results), &Value::shape);
    lowered.text = hlo.finish(results);
    return lowered;
}

} // namespace pupil
