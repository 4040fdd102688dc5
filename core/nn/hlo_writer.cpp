#include "core/nn/hlo_writer.h"

#include <c10/util/accumulate.h>

#include <bit>
#include <format>

namespace pupil {
namespace {

using Value = HloWriter::Value;

std::string typeOf(const Value& value) {
    std::string type = "tensor<";
    for (const int64_t side : value.shape) {
        type += std::to_string(side) + 'x';
    }
    return type + value.element + '>';
}

std::string listOf(const std::vector<Value>& values, const std::function<std::string(const Value&)>& text) {
    std::string list;
    for (const Value& value : values) {
        list += (list.empty() ? "" : ", ") + text(value);
    }
    return list;
}

std::string region(const std::string& operation, const std::string& type) {
    return std::format("{{^bb0(%a: tensor<f32>, %b: tensor<f32>): %r = stablehlo.{0} %a, %b : (tensor<f32>, "
                       "tensor<f32>) -> tensor<{1}>\n stablehlo.return %r : tensor<{1}>}}",
                       operation, type);
}

std::string attributesOf(const HloWriter::Window& window) {
    return std::format(
        "{{window_dimensions = array<i64: 1, {0}, {0}, 1>, window_strides = array<i64: 1, {1}, {1}, 1>, "
        "padding = dense<[[0, 0], [{2}, {2}], [{2}, {2}], [0, 0]]> : tensor<4x2xi64>}}",
        window.side, window.stride, window.padding);
}

} // namespace

Value HloWriter::write(const std::string& call, const std::vector<Value>& operands, const Shape& shape,
                       const std::string& element) {
    Value result{.name = "%v" + std::to_string(m_count++), .shape = shape, .element = element};
    m_body += std::format("{} = {} : {}{}\n", result.name, call,
                          operands.empty() ? "" : '(' + listOf(operands, typeOf) + ") -> ", typeOf(result));
    return result;
}

Value HloWriter::argument(const Shape& shape) {
    const Value flat{.name = "%arg" + std::to_string(m_arguments.size()),
                     .shape = {c10::multiply_integers(shape)}};
    m_arguments.push_back(flat);
    return write("stablehlo.reshape " + flat.name, {flat}, shape);
}

std::string HloWriter::finish(const std::vector<Value>& results) {
    std::vector<Value> flat;
    flat.reserve(results.size());
    for (const Value& result : results) {
        flat.push_back(
            write("stablehlo.reshape " + result.name, {result}, {c10::multiply_integers(result.shape)}));
    }
    return std::format(
        "module {{ func.func @main({0}) -> ({1}) {{\n{2}return {3} : {1}\n}} }}",
        listOf(m_arguments, [](const Value& value) { return value.name + ": " + typeOf(value); }),
        listOf(flat, typeOf), m_body, listOf(flat, &Value::name));
}

Value HloWriter::filled(double number, const Shape& shape) {
    const Value scalar = write(std::format("stablehlo.constant dense<0x{:08X}>",
                                           std::bit_cast<uint32_t>(static_cast<float>(number))),
                               {}, {});
    return write("stablehlo.broadcast_in_dim " + scalar.name + ", dims = []", {scalar}, shape);
}

Value HloWriter::apply(const std::string& operation, const std::vector<Value>& operands) {
    return write("stablehlo." + operation + ' ' + listOf(operands, &Value::name), operands,
                 operands.back().shape);
}

Value HloWriter::scaled(const Value& value, double factor) {
    return apply("multiply", {value, filled(factor, value.shape)});
}

Value HloWriter::converted(const Value& value, const std::string& element) {
    return write("stablehlo.convert " + value.name, {value}, value.shape, element);
}

Value HloWriter::wherePositive(const Value& test, const Value& value) {
    const Value zeros = filled(0, value.shape);
    const Value positive =
        write("stablehlo.compare GT, " + test.name + ", " + zeros.name, {test, zeros}, test.shape, "i1");
    return apply("select", {positive, value, zeros});
}

Value HloWriter::channelSums(const Value& maps) {
    const Value zero = filled(0, {});
    return write(
        std::format("stablehlo.reduce({} init: {}) applies stablehlo.add across dimensions = [0, 1, 2]",
                    maps.name, zero.name),
        {maps, zero}, {maps.shape.back()});
}

Value HloWriter::spread(const Value& channels, const Shape& maps) {
    return write("stablehlo.broadcast_in_dim " + channels.name + ", dims = [3]", {channels}, maps);
}

Value HloWriter::mirrored(const Value& filter) {
    return write("stablehlo.reverse " + filter.name + ", dims = [1, 2]", {filter}, filter.shape);
}

Value HloWriter::convolve(const Value& input, const Value& filter, const Convolution& how,
                          const Shape& shape) {
    const std::vector operands{converted(input, m_productType), converted(filter, m_productType)};
    // Left to itself, a TPU multiplies 32-bit numbers as bf16.
    const std::string call = std::format(
        "stablehlo.convolution({0}) dim_numbers = {1}, window = {{stride = [{2}, {2}], pad = [[{3}, {4}], "
        "[{3}, {5}]], "
        "lhs_dilate = [{6}, {6}], rhs_dilate = [{7}, {7}]}} {{batch_group_count = 1 : i64, "
        "feature_group_count = 1 : i64, "
        "precision_config = [#stablehlo<precision {8}>, #stablehlo<precision {8}>]}}",
        listOf(operands, &Value::name), how.dimensions, how.stride, how.before, how.after[0], how.after[1],
        how.inputDilation, how.filterDilation, m_productType == "f32" ? "HIGHEST" : "DEFAULT");
    return converted(write(call, operands, shape, m_productType), "f32");
}

Value HloWriter::maxPool(const Value& maps, const Window& window, const Shape& shape) {
    const Value lowest = filled(-std::numeric_limits<double>::infinity(), {});
    return write(std::format("\"stablehlo.reduce_window\"({}, {}) ({}) {}", maps.name, lowest.name,
                             region("maximum", "f32"), attributesOf(window)),
                 {maps, lowest}, shape);
}

Value HloWriter::maxPoolGradient(const Value& maps, const Value& gradient, const Window& window) {
    const std::vector operands{maps, gradient, filled(0, {})};
    return write(std::format("\"stablehlo.select_and_scatter\"({}) ({}, {}) {}",
                             listOf(operands, &Value::name), region("compare GE,", "i1"),
                             region("add", "f32"), attributesOf(window)),
                 operands, maps.shape);
}

} // namespace pupil
