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

/// The graph's last node gives the output. Throws if ONNX's checker, with shape inference, finds a fault.
[[nodiscard]] QByteArray onnxBytes(const Graph& graph, const OnnxShapes& shapes, const QJsonObject& metadata);

} // namespace pupil
