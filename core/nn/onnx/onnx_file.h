#pragma once

#include "core/nn/graph.h"

#include <QJsonObject>

#include <optional>

namespace pupil {

inline constexpr const char* onnxInput = "pictures";

struct OnnxShapes {
    std::optional<int> batchSize;
    bool poolsBatch = false; ///< It gives one row, whatever the batch.
    int planes = 3;
    int outputs = 0;
    const char* outputName = "probabilities";
    const char* rowName = nullptr; ///< What the output has a row for, if that is not each image.
};

/// An input or an output.
struct OnnxValue {
    std::string name;
    Graph::Type type = Graph::Type::Float;
    std::vector<std::variant<int64_t, std::string>> shape; ///< A word stands for any length.
    std::string source;                                    ///< For an output: its value in the graph.
};

struct OnnxEnds {
    std::vector<OnnxValue> inputs;
    std::vector<OnnxValue> outputs;
};

struct OnnxModel {
    Graph graph;
    OnnxEnds ends;
};

[[nodiscard]] OnnxEnds endsOf(const Graph& graph,
                              const OnnxShapes& shapes); ///< Its last node gives the output.
/// Throws if ONNX's checker, with shape inference, finds a fault.
[[nodiscard]] QByteArray onnxBytes(const Graph& graph, const OnnxEnds& ends, const QJsonObject& metadata);
[[nodiscard]] inline QByteArray onnxBytes(const Graph& graph, const OnnxShapes& shapes,
                                          const QJsonObject& metadata) {
    return onnxBytes(graph, endsOf(graph, shapes), metadata);
}

} // namespace pupil
