#include "core/output/output_kind.h"

#include "core/base/choice.h"
#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/imaging/format.h"

#include <QFile>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QtEndian>

#include <zlib.h>

namespace pupil {
namespace {

constexpr std::array outputKindChoices{
    Choice{OutputKind::Predictions, "predictions", QT_TR_NOOP("a table of predictions")},
    Choice{OutputKind::Embeddings, "embeddings", QT_TR_NOOP("a table of embeddings")},
    Choice{OutputKind::Labels, "labels", QT_TR_NOOP("an export of labels")},
    Choice{OutputKind::Report, "report", QT_TR_NOOP("a report")},
    Choice{OutputKind::ModelFile, "model", QT_TR_NOOP("a model")},
    Choice{OutputKind::Weights, "weights", QT_TR_NOOP("an export for timm")},
    Choice{OutputKind::Onnx, "onnx", QT_TR_NOOP("an ONNX export")},
    Choice{OutputKind::Preview, "preview", QT_TR_NOOP("a preview")},
    Choice{OutputKind::HeatMap, "heat map", QT_TR_NOOP("a heat map")},
    Choice{OutputKind::Generated, "generated image", QT_TR_NOOP("a generated image")},
    Choice{OutputKind::Mask, "mask", QT_TR_NOOP("a mask")},
};

constexpr qsizetype pngEndLength = 12;

/// With its ending, and with the line breaks inside its cells.
QString nextRecord(QFile& file) {
    constexpr qsizetype lengthLimit = 1 << 22;
    QByteArray record;
    for (qsizetype quotes = 0; !file.atEnd() && record.size() < lengthLimit;) {
        const QByteArray line = file.readLine(lengthLimit);
        record += line;
        quotes += line.count('"');
        if (quotes % 2 == 0 || line.isEmpty()) {
            break;
        }
    }
    return QString::fromLatin1(record);
}

/// Pupil quotes every text and ends each line with CR LF, which spreadsheets and most libraries do not.
/// In the patterns, CELL is any quoted cell.
bool isTableOf(QFile& file, const QString& firstPattern, const QString& otherPattern) {
    const auto expressionFor = [](QString pattern) {
        return QRegularExpression(R"(\A(?:)" + pattern.replace("CELL", R"((?:"[^"]*+")++)") + R"()\r\n\z)");
    };
    const QRegularExpression other = expressionFor(otherPattern);
    bool fits = nextRecord(file).contains(expressionFor(firstPattern));
    while (fits && !file.atEnd()) {
        fits = nextRecord(file).contains(other);
    }
    return fits;
}

bool isTableOf(QFile& file, OutputKind kind) {
    if (kind == OutputKind::Embeddings) {
        const QString row = R"(CELL(?>,-?\d(?:\.\d{1,5})?e-\d\d|,-?[01](?:\.\d{1,9})?){64,}+)";
        return isTableOf(file, R"((?=.*,-?0\.\d))" + row, row);
    }
    const QString mark = QString::fromLatin1(spreadsheetMark);
    if (kind == OutputKind::Labels) {
        return isTableOf(file, mark + R"("path",(?:CELL,)*"split","origin")", "CELL(?:,CELL)++");
    }
    return isTableOf(
        file,
        mark +
            R"re((?:"path","(?:label|value)","confidence","unfamiliar","problem")re"
            R"re(|(?:CELL,)+"prediction","confidence","unknown")re"
            R"re(|"path","class","score","left","top","width","height",(?:"area",(?:(?!"problem")CELL,)++)?"problem")re"
            R"re(|"path","pixels","problem"(?:,(?="area\()CELL)++)re"
            R"re(|"path","objects","problem"(?:,(?="n\()CELL)++))re"
            R"re((?:,(?="p\()CELL)*+(?:,"alarm")?(?:,"tile")?)re",
        "CELL(?:,CELL)++");
}

QByteArray tailOf(QFile& file, qint64 length) {
    return file.seek(std::max<qint64>(0, file.size() - length)) ? file.readAll() : QByteArray();
}

bool isReport(QFile& file) {
    static const QRegularExpression ending(R"(<p>[^<]*Pupil [^<]*</p>\n</body>\n</html>\n\z)");
    return file.read(200).startsWith("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                                     "<meta http-equiv=\"Content-Security-Policy\"") &&
           QString::fromUtf8(tailOf(file, 200)).contains(ending);
}

/// Empty unless it is a safetensors file. Its tensors are not read.
QJsonObject tensorMetadataOf(QFile& file) {
    constexpr quint64 headerLimit = 1 << 28;
    const auto length = qFromLittleEndian<quint64>(file.read(8).leftJustified(8, '\0').constData());
    return length > headerLimit
               ? QJsonObject()
               : QJsonDocument::fromJson(file.read(static_cast<qint64>(length)))["__metadata__"].toObject();
}

QByteArray bigEndian(std::integral auto number) {
    QByteArray bytes(4, '\0');
    qToBigEndian(static_cast<quint32>(number), bytes.data());
    return bytes;
}

/// A PNG's is a private chunk of the kind that editors must drop. Other formats' follows the image, where
/// readers pass it over; it is shaped like a box of padding, for those that are made of boxes.
QByteArray markFor(OutputKind kind, bool isPng) {
    const QByteArray text = "Pupil " + keyOf(outputKindChoices, kind).toLatin1();
    const QByteArray chunk = "puPL" + text;
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.constData()), chunk.size());
    return isPng ? bigEndian(text.size()) + chunk + bigEndian(checksum)
                 : bigEndian(text.size() + 8) + "free" + text;
}

bool hasMark(QFile& file, OutputKind kind) {
    const bool isPng = formatOf(file.read(formatHeadLength)) == Format::Png;
    const QByteArray mark = markFor(kind, isPng);
    return tailOf(file, mark.size() + (isPng ? pngEndLength : 0)).startsWith(mark);
}

} // namespace

QString nounFor(OutputKind kind) {
    return titleOf(outputKindChoices, kind);
}

bool isOutput(const QString& path, OutputKind kind) {
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    switch (kind) {
    case OutputKind::Predictions:
    case OutputKind::Labels:
        return isTableOf(file, kind) ||
               tailOf(file, 64).endsWith(
                   fill(R"("info":{"description":"Pupil %1"}})", keyOf(outputKindChoices, kind)).toLatin1());
    case OutputKind::Embeddings:
        return isTableOf(file, kind);
    case OutputKind::Report:
        return isReport(file);
    case OutputKind::ModelFile:
        return tensorMetadataOf(file).contains("pupil_version");
    case OutputKind::Weights:
        return std::ranges::all_of(
            std::array{"model", "head", "classes", "size", "resize", "mean", "std"},
            [metadata = tensorMetadataOf(file)](const char* key) { return metadata.contains(key); });
    case OutputKind::Onnx:
        // The first two fields: the version of the format, and the producer's name.
        return file.read(9).mid(2) == "\x12\x05Pupil";
    case OutputKind::Preview:
    case OutputKind::HeatMap:
    case OutputKind::Generated:
    case OutputKind::Mask:
        break;
    }
    return hasMark(file, kind);
}

QByteArray withMark(QByteArray image, OutputKind kind) {
    const bool isPng = formatOf(image) == Format::Png;
    image.insert(image.size() - (isPng ? pngEndLength : 0), markFor(kind, isPng));
    return image;
}

void markImage(const QString& path, OutputKind kind) {
    writeFile(path, withMark(readFile(path, imageByteLimit), kind));
}

} // namespace pupil
