#include "core/models/safetensors.h"

#include "core/base/choice.h"
#include "core/base/files.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

#include <ATen/ops/empty.h>

#include <array>
#include <cstring>

namespace pupil {
namespace {

constexpr qint64 lengthBytes = 8;
constexpr qint64 fileByteLimit = qint64{2} << 30;
constexpr const char* metadataKey = "__metadata__";

constexpr auto numberTypes = std::to_array<Choice<at::ScalarType>>({{at::kFloat, "F32"},
                                                                    {at::kHalf, "F16"},
                                                                    {at::kBFloat16, "BF16"},
                                                                    {at::kDouble, "F64"},
                                                                    {at::kLong, "I64"}});

Error damaged() {
    return {tr("The file is damaged or cut short."), tr("Copy or download it again.")};
}

void requireHeader(QByteArrayView bytes) {
    if (bytes.size() <= lengthBytes || bytes[lengthBytes] != '{') {
        throw Error(
            tr("This is not a safetensors file."),
            tr("Choose a .safetensors file. Pupil does not open .pth or .pkl files, which can run code."));
    }
}

at::Tensor parseTensor(const QJsonObject& entry, QByteArrayView data) {
    const at::ScalarType type = valueOf(numberTypes, entry["dtype"].toString(), tr("number type"));
    std::vector<int64_t> shape;
    auto length = static_cast<qint64>(c10::elementSize(type));
    for (const auto& side : entry["shape"].toArray()) {
        shape.push_back(side.toInteger(-1));
        if (shape.back() < 0 || qMulOverflow(length, qint64{shape.back()}, &length)) {
            throw damaged();
        }
    }
    const qint64 begin = entry["data_offsets"][0].toInteger(-1);
    const qint64 end = entry["data_offsets"][1].toInteger(-1);
    if (begin < 0 || end < begin || end > data.size() || end - begin != length) {
        throw damaged();
    }
    at::Tensor tensor = at::empty(shape, type);
    std::copy_n(data.data() + begin, length, static_cast<char*>(tensor.data_ptr()));
    return tensor;
}

} // namespace

QByteArray readTensorFile(const QString& path) {
    QFile file(path);
    openToRead(file);
    try {
        requireHeader(file.read(lengthBytes + 1));
    } catch (const Error& error) {
        throw error.about(path);
    }
    return readFile(path, fileByteLimit);
}

TensorFile parseTensors(const QByteArray& bytes) {
    requireHeader(bytes);
    const auto headerLength = qFromLittleEndian<qint64>(bytes.constData());
    if (headerLength < 0 || headerLength > bytes.size() - lengthBytes) {
        throw damaged();
    }
    QJsonObject header = QJsonDocument::fromJson(bytes.sliced(lengthBytes, headerLength)).object();
    const QByteArrayView data = QByteArrayView(bytes).sliced(lengthBytes + headerLength);
    TensorFile file{.metadata = header.take(metadataKey).toObject()};
    qint64 unclaimed = data.size(); // so that tensors which overlap cannot multiply the memory
    for (auto entry = header.constBegin(); entry != header.constEnd() && unclaimed >= 0; ++entry) {
        const at::Tensor tensor = parseTensor(entry.value().toObject(), data);
        unclaimed -= static_cast<qint64>(tensor.nbytes());
        file.tensors[entry.key().toStdString()] = tensor;
    }
    if (unclaimed != 0 || file.tensors.empty()) {
        throw damaged();
    }
    return file;
}

QByteArray serialiseTensors(const TensorFile& file) {
    QJsonObject header{{metadataKey, file.metadata}};
    QByteArray data;
    for (const auto& [name, tensor] : file.tensors) {
        const at::Tensor plain = tensor.detach().cpu().contiguous();
        QJsonArray shape;
        for (const qint64 side : plain.sizes()) {
            shape << side;
        }
        const qint64 begin = data.size();
        data.append(static_cast<const char*>(plain.data_ptr()), static_cast<qsizetype>(plain.nbytes()));
        header[QString::fromStdString(name)] = QJsonObject{{"dtype", keyOf(numberTypes, plain.scalar_type())},
                                                           {"shape", shape},
                                                           {"data_offsets", QJsonArray{begin, data.size()}}};
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.append(-text.size() & 7, ' '); // aligns the numbers
    QByteArray length(lengthBytes, '\0');
    qToLittleEndian<qint64>(text.size(), length.data());
    return length + text + data;
}

} // namespace pupil
