#pragma once

// Telling Pupil's own outputs from other files by their content.

#include <QString>

namespace pupil {

enum class OutputKind {
    Predictions,
    Embeddings,
    Labels,
    Report,
    ModelFile,
    Weights,
    Onnx,
    Preview,
    HeatMap,
    Generated,
    Mask,
};

[[nodiscard]] QString nounFor(OutputKind kind); ///< As in "a report".

/// False for a table or an image that another program has saved since.
[[nodiscard]] bool isOutput(const QString& path, OutputKind kind);

/// An encoded image, with what tells it from one that Pupil did not write. The pixels stay as they are.
[[nodiscard]] QByteArray withMark(QByteArray image, OutputKind kind);
void markImage(const QString& path, OutputKind kind); ///< The same for one that has just been saved.

} // namespace pupil
