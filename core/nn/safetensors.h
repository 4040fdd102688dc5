#pragma once

// The safetensors format: the header's length, a JSON header, then raw little-endian numbers.

#include <QJsonObject>

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

namespace pupil {

using TensorMap = std::map<std::string, at::Tensor>;

struct TensorFile {
    TensorMap tensors;
    QJsonObject metadata; ///< Its values are strings.
};

/// The bytes of a file, once its start shows it to be safetensors and its size is within the limit.
[[nodiscard]] QByteArray readTensorFile(const QString& path);
/// A file with Pupil's description is written with a checksum, and is refused if it does not match that.
[[nodiscard]] TensorFile parseTensors(const QByteArray& bytes);
[[nodiscard]] QJsonObject parseMetadata(const QByteArray& bytes); ///< Without copying the tensors.
[[nodiscard]] QByteArray serialiseTensors(const TensorFile& file);
void writeTensors(const QString& path, const TensorFile& file); ///< Whole or not at all.

[[nodiscard]] TensorMap copyOf(const TensorMap& tensors); ///< On the CPU.

} // namespace pupil
