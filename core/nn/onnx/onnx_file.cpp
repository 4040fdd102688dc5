#include "core/nn/onnx/onnx_file.h"

#include <onnx/checker.h>
#include <onnx/onnx_pb.h>

namespace pupil {
namespace {

// Old enough for the runtimes that phones and cameras come with.
constexpr int irVersion = 7;
constexpr int operatorSet = 13;

void declare(onnx::ValueInfoProto& value, const char* name, std::optional<int> batchSize,
             const Graph::Numbers& shape, const char* rowName = "batch") {
    value.set_name(name);
    auto& type = *value.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    auto& batch = *type.mutable_shape()->add_dim();
    batchSize ? batch.set_dim_value(*batchSize) : batch.set_dim_param(rowName);
    for (const int64_t side : shape) {
        type.mutable_shape()->add_dim()->set_dim_value(side);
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

void fillIn(onnx::GraphProto& proto, const Graph& graph, const char* outputName) {
    for (const Graph::Constant& constant : graph.constants) {
        onnx::TensorProto& tensor = *proto.add_initializer();
        tensor.set_name(constant.name);
        tensor.mutable_dims()->Add(constant.shape.begin(), constant.shape.end());
        if (constant.wholes.empty()) {
            tensor.set_data_type(onnx::TensorProto::FLOAT);
            tensor.set_raw_data(constant.values.data(), constant.values.size() * sizeof(float));
        } else {
            tensor.set_data_type(onnx::TensorProto::INT64);
            tensor.set_raw_data(constant.wholes.data(), constant.wholes.size() * sizeof(int64_t));
        }
    }
    for (const Graph::Node& node : graph.nodes) {
        onnx::NodeProto& step = *proto.add_node();
        step.set_name(node.output);
        step.set_op_type(node.operation);
        step.mutable_input()->Add(node.inputs.begin(), node.inputs.end());
        step.add_output(&node == &graph.nodes.back() ? outputName : node.output);
        for (const auto& [name, value] : node.attributes) {
            onnx::AttributeProto& attribute = *step.add_attribute();
            attribute.set_name(name);
            std::visit([&](const auto& kind) { setValue(attribute, kind); }, value);
        }
    }
}

} // namespace

QByteArray onnxBytes(const Graph& graph, const OnnxShapes& shapes, const QJsonObject& metadata) {
    onnx::ModelProto model;
    model.set_ir_version(irVersion);
    model.add_opset_import()->set_version(operatorSet);
    model.set_producer_name("Pupil");
    model.set_producer_version(PUPIL_VERSION);
    for (auto entry = metadata.begin(); entry != metadata.end(); ++entry) {
        auto& property = *model.add_metadata_props();
        property.set_key(entry.key().toStdString());
        property.set_value(entry->toString().toStdString());
    }
    onnx::GraphProto& proto = *model.mutable_graph();
    proto.set_name("model");
    declare(*proto.add_input(), onnxInput, shapes.batchSize, {shapes.planes, graph.height, graph.width});
    if (shapes.rowName != nullptr) {
        declare(*proto.add_output(), shapes.outputName, {}, {shapes.outputs}, shapes.rowName);
    } else {
        declare(*proto.add_output(), shapes.outputName, shapes.poolsBatch ? 1 : shapes.batchSize,
                {shapes.outputs});
    }
    fillIn(proto, graph, shapes.outputName);
    onnx::checker::check_model(model, /*full_check=*/true);
    return QByteArray::fromStdString(model.SerializeAsString());
}

} // namespace pupil
