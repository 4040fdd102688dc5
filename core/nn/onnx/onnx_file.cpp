#include "core/nn/onnx/onnx_file.h"

#include <onnx/checker.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

namespace pupil {
namespace {

// Old enough for the runtimes that phones and cameras come with.
constexpr int irVersion = 7;
constexpr int operatorSet = 13;
constexpr const char* textLookUp = "LabelEncoder";
constexpr const char* textDomain = "ai.onnx.ml";

void declare(onnx::ValueInfoProto& proto, const OnnxValue& value) {
    proto.set_name(value.name);
    auto& type = *proto.mutable_type()->mutable_tensor_type();
    type.set_elem_type(static_cast<int>(value.type));
    for (auto& shape = *type.mutable_shape(); const auto& side : value.shape) {
        const auto* length = std::get_if<int64_t>(&side);
        length != nullptr ? shape.add_dim()->set_dim_value(*length)
                          : shape.add_dim()->set_dim_param(std::get<std::string>(side));
    }
}

void setValue(onnx::AttributeProto& attribute, int64_t value) {
    attribute.set_type(onnx::AttributeProto::INT);
    attribute.set_i(value);
}

void setValue(onnx::AttributeProto& attribute, float value) {
    attribute.set_type(onnx::AttributeProto::FLOAT);
    attribute.set_f(value);
}

void setValue(onnx::AttributeProto& attribute, const Graph::Numbers& values) {
    attribute.set_type(onnx::AttributeProto::INTS);
    attribute.mutable_ints()->Add(values.begin(), values.end());
}

void setValue(onnx::AttributeProto& attribute, const std::string& value) {
    attribute.set_type(onnx::AttributeProto::STRING);
    attribute.set_s(value);
}

void setValue(onnx::AttributeProto& attribute, const Graph::Texts& values) {
    attribute.set_type(onnx::AttributeProto::STRINGS);
    attribute.mutable_strings()->Add(values.begin(), values.end());
}

void fillIn(onnx::TensorProto& tensor, const Graph::Constant& constant) {
    tensor.set_name(constant.name);
    tensor.mutable_dims()->Add(constant.shape.begin(), constant.shape.end());
    const auto setRaw = [&](const auto& values, onnx::TensorProto::DataType type) {
        if (!values.empty()) {
            tensor.set_data_type(type);
            tensor.set_raw_data(values.data(), values.size() * sizeof(values[0]));
        }
    };
    tensor.set_data_type(constant.texts.empty() ? onnx::TensorProto::FLOAT : onnx::TensorProto::STRING);
    tensor.mutable_string_data()->Add(constant.texts.begin(), constant.texts.end());
    setRaw(constant.values, onnx::TensorProto::FLOAT);
    setRaw(constant.wholes, onnx::TensorProto::INT64);
    setRaw(constant.bytes, onnx::TensorProto::INT8);
    setRaw(constant.doubles, onnx::TensorProto::DOUBLE);
}

void fillIn(onnx::NodeProto& step, const Graph::Node& node, const std::vector<OnnxValue>& outputs) {
    const auto nameOf = [&](const std::string& value) {
        const auto output = std::ranges::find(outputs, value, &OnnxValue::source);
        return output != outputs.end() ? output->name : value;
    };
    step.set_name(node.output);
    step.set_op_type(node.operation);
    if (node.operation == textLookUp) {
        step.set_domain(textDomain);
    }
    for (const std::string& input : node.inputs) {
        step.add_input(nameOf(input));
    }
    step.add_output(nameOf(node.output));
    for (const auto& [name, value] : node.attributes) {
        onnx::AttributeProto& attribute = *step.add_attribute();
        attribute.set_name(name);
        std::visit([&](const auto& kind) { setValue(attribute, kind); }, value);
    }
}

/// Returns the body, which has all but its nodes and constants.
onnx::GraphProto& fillInLoop(onnx::NodeProto& step, const Graph::Node& start, const Graph::Node& end) {
    fillIn(step, {.operation = end.operation, .inputs = {end.inputs[0], ""}, .output = end.output}, {});
    onnx::AttributeProto& attribute = *step.add_attribute();
    attribute.set_name("body");
    attribute.set_type(onnx::AttributeProto::GRAPH);
    onnx::GraphProto& body = *attribute.mutable_g();
    body.set_name(end.output + "Body");
    const std::string goesOn = end.output + "GoesOn";
    declare(*body.add_input(), {.name = start.output, .type = Graph::Type::Whole});
    declare(*body.add_input(), {.name = goesOn, .type = Graph::Type::Truth});
    fillIn(*body.add_node(), {.operation = "Identity", .inputs = {goesOn}, .output = goesOn + "Still"}, {});
    body.add_output()->set_name(goesOn + "Still");
    body.add_output()->set_name(end.inputs[1]);
    return body;
}

void fillIn(onnx::GraphProto& proto, const Graph& graph, const std::vector<OnnxValue>& outputs) {
    // Runtimes optimise a loop's layers only if their weights are its own.
    std::vector<onnx::GraphProto*> owners(graph.constants.size(), &proto);
    onnx::GraphProto* current = &proto;
    for (auto node = graph.nodes.begin(); node != graph.nodes.end(); ++node) {
        if (node->operation == Graph::loopStart) {
            const auto end =
                std::ranges::find(node, graph.nodes.end(), Graph::loopEnd, &Graph::Node::operation);
            current = &fillInLoop(*proto.add_node(), *node, *end);
            const auto& own = std::get<Graph::Numbers>(end->attributes.at("constants"));
            std::fill(owners.begin() + own[0], owners.begin() + own[1], current);
        } else if (node->operation == Graph::loopEnd) {
            current = &proto;
        } else {
            fillIn(*current->add_node(), *node, outputs);
        }
    }
    for (size_t i = 0; i < owners.size(); ++i) {
        fillIn(*owners[i]->add_initializer(), graph.constants[i]);
    }
}

} // namespace

QByteArray onnxBytes(const Graph& graph, const OnnxEnds& ends, const QJsonObject& metadata) {
    onnx::ModelProto model;
    model.set_ir_version(irVersion);
    model.add_opset_import()->set_version(operatorSet);
    if (std::ranges::contains(graph.nodes, textLookUp, &Graph::Node::operation)) {
        onnx::OperatorSetIdProto& second = *model.add_opset_import();
        second.set_domain(textDomain);
        second.set_version(2);
    }
    model.set_producer_name("Pupil");
    model.set_producer_version(PUPIL_VERSION);
    for (auto entry = metadata.begin(); entry != metadata.end(); ++entry) {
        auto& property = *model.add_metadata_props();
        property.set_key(entry.key().toStdString());
        property.set_value(entry->toString().toStdString());
    }
    onnx::GraphProto& proto = *model.mutable_graph();
    proto.set_name("model");
    for (const OnnxValue& input : ends.inputs) {
        declare(*proto.add_input(), input);
    }
    for (const OnnxValue& output : ends.outputs) {
        declare(*proto.add_output(), output);
    }
    fillIn(proto, graph, ends.outputs);
    onnx::checker::check_model(model, /*full_check=*/true);
    return QByteArray::fromStdString(model.SerializeAsString());
}

OnnxEnds endsOf(const Graph& graph, const OnnxShapes& shapes) {
    using Side = std::variant<int64_t, std::string>;
    const Side batch = shapes.batchSize ? Side(*shapes.batchSize) : Side("batch");
    const Side rows = shapes.poolsBatch ? Side(1) : batch;
    return {.inputs = {{.name = onnxInput, .shape = {batch, shapes.planes, graph.height, graph.width}}},
            .outputs = {{.name = shapes.outputName,
                         .shape = {shapes.rowName != nullptr ? Side(shapes.rowName) : rows, shapes.outputs},
                         .source = graph.nodes.back().output}}};
}

} // namespace pupil
