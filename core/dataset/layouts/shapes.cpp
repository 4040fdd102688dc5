#include "core/dataset/layouts/shapes.h"

#include "core/annotations/box_readers.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>
#include <QXmlStreamReader>

namespace pupil {
namespace {

struct ShapeCount {
    qsizetype boxes = 0;
    qsizetype outlines = 0;
};

ShapeCount countVoc(const QByteArray& bytes) {
    ShapeCount count;
    for (QXmlStreamReader xml(bytes); !xml.atEnd();) {
        count.boxes += xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"bndbox" ? 1 : 0;
    }
    return count;
}

ShapeCount countCvat(const QByteArray& bytes) {
    return {.boxes = bytes.count("<box label="), .outlines = bytes.count("<polygon label=")};
}

ShapeCount countYolo(const QByteArray& bytes) {
    static const QRegularExpression line(
        R"(^\x{feff}?[ \t]*\d+(?:\.0)?(?:[ \t,;]+-?(?:[01](?:[.,][\de+-]+)?|\d\.\d+e-\d+)){4}((?:[ \t]+[\d.e+-]+){2,}+)?[ \t\d.]*\r?$)",
        QRegularExpression::MultilineOption);
    ShapeCount count;
    for (const QRegularExpressionMatch& match : line.globalMatch(QString::fromUtf8(bytes))) {
        ++(match.hasCaptured(1) ? count.outlines : count.boxes);
    }
    return count;
}

ShapeCount countLabelMe(const QByteArray& bytes) {
    ShapeCount count;
    for (const QJsonValue shape : QJsonDocument::fromJson(bytes)["shapes"].toArray()) {
        ++(QStringList{"rectangle", "point"}.contains(shape["shape_type"].toString()) ? count.boxes
                                                                                      : count.outlines);
    }
    return count;
}

/// Such a file can have hundreds of megabytes, so only its keys are looked for.
ShapeCount countCoco(const QByteArray& bytes) {
    const qsizetype first = bytes.contains("\"category_id\"") ? bytes.indexOf("\"bbox\"") : -1;
    static const QRegularExpression outline(R"("segmentation"\s*:\s*(\[\s*\[\s*\d|\{))");
    constexpr qsizetype around = 100'000;
    const bool hasOutlines =
        first >= 0 &&
        QString::fromLatin1(bytes.mid(std::max<qsizetype>(0, first - around), 2 * around)).contains(outline);
    return {.boxes = first >= 0 && !hasOutlines ? 1 : 0, .outlines = hasOutlines ? 1 : 0};
}

ShapeCount countCsv(const QByteArray& bytes) {
    static const QRegularExpression corner(
        R"(\b(x[ _-]?min|bbox(_x)?|x_?1\W+y_?1|(x|left)\W+(y|top)\W+w(idth)?\W+h(eight)?)\b)",
        QRegularExpression::CaseInsensitiveOption);
    constexpr int titleLines = 5;
    const QString head = QString::fromUtf8(bytes.left(2000)).remove(QChar::Null);
    return {.boxes = head.section(u'\n', 0, titleLines).contains(corner) ? 1 : 0};
}

struct ShapeFormat {
    const char* key;
    const char* title;
    QStringView extension;
    bool isPerImage; ///< Each file is named as its image is.
    ShapeCount (*count)(const QByteArray& bytes);
};

constexpr auto shapeFormats = std::to_array<ShapeFormat>({
    {"pascal-voc", "Pascal VOC", u".xml", true, countVoc},
    {"labelme", "LabelMe", u".json", true, countLabelMe},
    {"coco", "COCO", u".json", false, countCoco},
    {"yolo", "YOLO", u".txt", true, countYolo},
    {"cvat", "CVAT", u".xml", false, countCvat},
    {"box-table", "CSV", u".csv", false, countCsv},
});

QStringView stemIn(QStringView path) {
    const QStringView name = path.sliced(path.lastIndexOf(u'/') + 1);
    return name.left(name.lastIndexOf(u'.'));
}

ShapeCount countIn(const QString& path, const ShapeFormat& format) {
    QFile file(path);
    const qint64 size = std::min<qint64>(file.size(), format.isPerImage ? 1 << 25 : 1 << 27);
    const uchar* bytes = size > 0 && file.open(QIODevice::ReadOnly) ? file.map(0, size) : nullptr;
    const QByteArray content =
        QByteArray::fromRawData(reinterpret_cast<const char*>(bytes), bytes == nullptr ? 0 : size);
    return content.isEmpty() || arePredictions(content) ? ShapeCount() : format.count(content);
}

} // namespace

Shapes findShapes(const Scan& scan, Job& job) {
    QSet<QString> stems;
    for (const ScannedImage& image : scan.images) {
        if (!image.isMask && !scan.otherFiles.isEmpty()) {
            stems << stemIn(image.path).toString().toLower();
        }
    }
    for (const ShapeFormat& format : shapeFormats) {
        QStringList files = scan.otherFiles;
        files.removeIf([&](const QString& path) {
            return !path.endsWith(format.extension, Qt::CaseInsensitive) ||
                   (format.isPerImage && !stems.contains(stemIn(path).toString().toLower()));
        });
        ShapeCount all;
        qsizetype annotated = 0;
        // Where most images have no object, a few files may show none.
        constexpr qsizetype few = 12;
        constexpr qsizetype most = 600;
        const qsizetype step = files.size() / few + 1;
        for (qsizetype seen = 0; seen < std::min(few * step, most) && (seen < few || annotated == 0);
             ++seen) {
            const qsizetype i = seen % few * step + seen / few;
            if (i >= files.size()) {
                continue;
            }
            job.yield();
            const ShapeCount own = countIn(scan.root + u'/' + files[i], format);
            all = {.boxes = all.boxes + own.boxes, .outlines = all.outlines + own.outlines};
            annotated += own.boxes + own.outlines > 0 ? 1 : 0;
        }
        if (annotated > 0) {
            const bool areFew = format.isPerImage && 10 * files.size() < stems.size();
            return {.format = format.key,
                    .title = format.title,
                    .areOutlines = all.outlines > all.boxes,
                    .markTheSubject = areFew || 2 * (all.boxes + all.outlines) < 3 * annotated};
        }
    }
    return {};
}

} // namespace pupil
