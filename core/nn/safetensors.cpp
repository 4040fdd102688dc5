#include "core/nn/safetensors.h"

#include "core/base/choice.h"
#include "core/base/files.h"
#include "core/base/replace_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

#include <ATen/ops/empty.h>
#include <xxhash.h>

#include <array>
#include <span>

namespace pupil {
namespace {

constexpr qint64 lengthBytes = 8;
constexpr qint64 fileByteLimit = qint64{2} << 30;
constexpr const char* metadataKey = "__metadata__";
constexpr const char* descriptionKey = "pupil";
constexpr const char* checksumKey = "pupil_checksum";

constexpr auto numberTypes = std::to_array<Choice<at::ScalarType>>({{at::kFloat, "F32"},
                                                                    {at::kHalf, "F16"},
                                                                    {at::kBFloat16, "BF16"},
                                                                    {at::kDouble, "F64"},
                                                                    {at::kLong, "I64"}});

Error damaged() {
    return {tr("The file is damaged or cut short."), tr("Copy or download it again."), Error::Kind::Damaged};
}

void requireHeader(QByteArrayView bytes) {
    if (bytes.size() <= lengthBytes || bytes[lengthBytes] != '{') {
        throw Error(
            tr("This is not a safetensors file."),
            tr("Choose a .safetensors file. Pupil does not open .pth or .pkl files, which can run code."),
            Error::Kind::Unsupported);
    }
}

/// The header, and the numbers that follow it.
std::pair<QJsonObject, QByteArrayView> splitAtHeader(const QByteArray& bytes) {
    requireHeader(bytes);
    const auto headerLength = qFromLittleEndian<qint64>(bytes.constData());
    if (headerLength < 0 || headerLength > bytes.size() - lengthBytes) {
        throw damaged();
    }
    const QJsonObject header = QJsonDocument::fromJson(bytes.sliced(lengthBytes, headerLength)).object();
    if (header.isEmpty()) {
        throw damaged();
    }
    return {header, QByteArrayView(bytes).sliced(lengthBytes + headerLength)};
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

QByteArrayView bytesOf(const at::Tensor& plain) {
    return {static_cast<const char*>(plain.data_ptr()), static_cast<qsizetype>(plain.nbytes())};
}

/// LibTorch's own copy of a channels-last filter makes a call for every three numbers, which would take most
/// of a checkpoint's time.
at::Tensor inRowOrder(const at::Tensor& given) {
    const at::Tensor tensor = given.detach().cpu();
    if (tensor.is_contiguous() || tensor.scalar_type() != at::kFloat ||
        !tensor.is_contiguous(at::MemoryFormat::ChannelsLast)) {
        return tensor.contiguous();
    }
    at::Tensor plain = at::empty(tensor.sizes());
    const std::span from(tensor.const_data_ptr<float>(), tensor.numel());
    const int64_t channels = tensor.size(1);
    const int64_t filter = tensor.numel() / tensor.size(0);
    auto next = std::span(plain.mutable_data_ptr<float>(), plain.numel()).begin();
    for (int64_t first = 0; first < std::ssize(from); first += filter) {
        for (int64_t channel = 0; channel < channels; ++channel) {
            for (int64_t place = channel; place < filter; place += channels) {
                *next++ = from[first + place];
            }
        }
    }
    return plain;
}

/// Of Pupil's description, and of each tensor's name and numbers in the order of the names.
QString checksumOf(const TensorFile& file) {
    XXH64_hash_t sum = 0;
    const auto add = [&](QByteArrayView bytes) {
        sum = XXH3_64bits_withSeed(bytes.constData(), bytes.size(), sum);
    };
    add(QJsonDocument::fromJson(file.metadata[descriptionKey].toString().toUtf8())
            .toJson(QJsonDocument::Compact));
    for (const auto& [name, tensor] : file.tensors) {
        add(name);
        add(bytesOf(inRowOrder(tensor)));
    }
    return QString::number(sum, 16);
}

void serialise(const TensorFile& file, const std::function<void(QByteArrayView)>& write) {
    QJsonObject metadata = file.metadata;
    if (metadata.contains(descriptionKey)) {
        metadata[checksumKey] = checksumOf(file);
    }
    QJsonObject header{{metadataKey, metadata}};
    qint64 end = 0;
    for (const auto& [name, tensor] : file.tensors) {
        QJsonArray shape;
        for (const qint64 side : tensor.sizes()) {
            shape << side;
        }
        const qint64 begin = std::exchange(end, end + static_cast<qint64>(tensor.nbytes()));
        header[QString::fromStdString(name)] =
            QJsonObject{{"dtype", keyOf(numberTypes, tensor.scalar_type())},
                        {"shape", shape},
                        {"data_offsets", QJsonArray{begin, end}}};
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.append(-text.size() & 7, ' '); // aligns the numbers
    QByteArray length(lengthBytes, '\0');
    qToLittleEndian<qint64>(text.size(), length.data());
    write(length + text);
    for (const auto& [name, tensor] : file.tensors) {
        write(bytesOf(inRowOrder(tensor)));
    }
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

QJsonObject parseMetadata(const QByteArray& bytes) {
    return splitAtHeader(bytes).first.value(metadataKey).toObject();
}

TensorFile parseTensors(const QByteArray& bytes) {
    auto [header, data] = splitAtHeader(bytes);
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
    if (const QJsonValue stated = file.metadata.take(checksumKey);
        stated.isString() && stated != checksumOf(file)) {
        throw Error(tr("The file is damaged: its contents do not match their checksum."),
                    tr("Copy it again from its source."), Error::Kind::Damaged);
    }
    return file;
}

QByteArray serialiseTensors(const TensorFile& file) {
    QByteArray bytes;
    serialise(file, [&](QByteArrayView part) { bytes.append(part); });
    return bytes;
}

void writeTensors(const QString& path, const TensorFile& file) {
    replaceFile(path, [&](const Append& append) { serialise(file, append); });
}

TensorMap copyOf(const TensorMap& tensors) {
    TensorMap copies;
    for (const auto& [name, tensor] : tensors) {
        copies[name] = tensor.detach().to(at::kCPU, tensor.scalar_type(), false, /*copy=*/true);
    }
    return copies;
}

} // namespace pupil
