#include "core/annotations/box_readers.h"

#include "core/annotations/boxes.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QLineF>
#include <QXmlStreamReader>

#include <yaml-cpp/yaml.h>

namespace pupil {
namespace {

Error damagedBoxes(const QString& cause) {
    return {cause, tr("Mend the file, or export it again."), Error::Kind::Damaged};
}

/// No coordinate has thousands, so a comma is a decimal one.
double coordinateIn(QString text) {
    bool isNumber = false;
    const double number = text.replace(u',', u'.').toDouble(&isNumber);
    return isNumber && std::abs(number) < 1e9
               ? number
               : throw damagedBoxes(fill(tr("\"%1\" is no coordinate."), text.left(40)));
}

QRectF boundsOf(const QList<QPointF>& points) {
    if (points.isEmpty()) {
        return {};
    }
    const auto [left, right] = std::ranges::minmax(points, {}, &QPointF::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &QPointF::y);
    return {QPointF(left.x(), top.y()), QPointF(right.x(), bottom.y())};
}

QList<QPointF> pointsIn(const QStringList& numbers) {
    QList<QPointF> points;
    for (qsizetype i = 0; i + 1 < numbers.size(); i += 2) {
        points.emplace_back(coordinateIn(numbers[i]), coordinateIn(numbers[i + 1]));
    }
    return points;
}

QRectF around(QPointF centre, QSizeF size) {
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

/// Of a LabelMe shape. None for one that only marks a place.
QList<QPointF> polygonOf(const QString& kind, const QList<QPointF>& points, const QRectF& area) {
    if (kind == u"rectangle" && points.size() == 2) {
        return {area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()};
    }
    constexpr int step = 5;
    QList<QPointF> corners;
    for (int degrees = 0; kind == u"circle" && degrees < 360; degrees += step) {
        corners << area.center() + QLineF::fromPolar(area.width() / 2, degrees).p2();
    }
    return kind == u"circle" || points.size() < 3 ? corners : points;
}

Outline outlineOf(const QJsonValue& segmentation) {
    Outline outline{.runLengths = segmentation.toObject()};
    const QJsonArray parts =
        segmentation[0].isDouble() ? QJsonArray() << segmentation : segmentation.toArray();
    for (const QJsonValue part : parts) {
        outline.polygons << pointsIn(part.toVariant().toStringList());
    }
    return outline;
}

/// The texts in the present element, by their names. Only a box is looked into, and not a person's parts.
QHash<QString, QString> fieldsOf(QXmlStreamReader& xml) {
    QHash<QString, QString> fields;
    for (bool isInBox = false; xml.readNextStartElement() || std::exchange(isInBox, false);) {
        if (const QString name = xml.name().toString().toLower(); xml.isStartElement() && name == u"bndbox") {
            isInBox = true;
        } else if (xml.isStartElement()) {
            fields[name] = xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
        }
    }
    return fields;
}

void requireWhole(const QXmlStreamReader& xml) {
    if (xml.hasError()) {
        throw damagedBoxes(fill(tr("Line %1 is not valid XML."), xml.lineNumber()));
    }
}

QJsonObject objectIn(const QByteArray& bytes) {
    QJsonParseError failure;
    const QJsonDocument document = QJsonDocument::fromJson(bytes, &failure);
    return failure.error == QJsonParseError::NoError
               ? document.object()
               : throw damagedBoxes(fill(tr("It is not valid JSON, from byte %1 on."), failure.offset));
}

QString textOf(const QJsonValue& json) {
    return json.toVariant().toString();
}

QList<QPointF> cornersOf(const QJsonValue& annotation) {
    const QJsonArray box = annotation["bbox"].toArray();
    QStringList numbers =
        box.size() >= 4 ? QStringList() : annotation["segmentation"][0].toVariant().toStringList();
    for (qsizetype i = 0; box.size() >= 4 && i < 4; ++i) {
        numbers << textOf(box[i]);
    }
    QList<QPointF> points = pointsIn(numbers);
    if (box.size() >= 4) {
        points[1] += points[0];
    }
    return points;
}

QString textOf(const YAML::Node& node) {
    return QString::fromStdString(node.as<std::string>());
}

} // namespace

bool arePredictions(QByteArrayView bytes) {
    constexpr qsizetype header = 100;
    return bytes.left(header).contains(R"("path","class","score",)") ||
           bytes.endsWith(R"("Pupil predictions"}})");
}

QList<BoxRecord> readVoc(const QByteArray& bytes) {
    QXmlStreamReader xml(bytes);
    if (xml.readNextStartElement() && xml.name().compare(u"annotation", Qt::CaseInsensitive) != 0) {
        return {};
    }
    BoxRecord record;
    while (xml.readNextStartElement()) {
        if (const QString name = xml.name().toString().toLower(); name == u"filename") {
            record.image = xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
        } else if (const auto fields = fieldsOf(xml); name == u"size") {
            record.size = {fields["width"].toDouble(), fields["height"].toDouble()};
        } else if (name == u"object" && !fields.contains("xmin")) {
            ++record.otherShapes;
        } else if (name == u"object" && !xml.hasError()) {
            record.boxes.append(
                {.name = fields["name"],
                 .area = boundsOf(pointsIn({fields["xmin"], fields["ymin"], fields["xmax"], fields["ymax"]})),
                 .isCrowd = fields["iscrowd"] == u"1"});
        }
    }
    requireWhole(xml);
    return {record};
}

QList<BoxRecord> readCvat(const QByteArray& bytes) {
    QList<BoxRecord> records;
    QXmlStreamReader xml(bytes);
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        const auto text = [own = xml.attributes()](const char* name) { return own.value(name).toString(); };
        if (xml.name() == u"image") {
            records.append(
                {.image = text("name"), .size = {text("width").toDouble(), text("height").toDouble()}});
        } else if (!records.isEmpty() && (xml.name() == u"box" || xml.name() == u"polygon")) {
            const QStringList numbers = xml.name() == u"box"
                                            ? QStringList{text("xtl"), text("ytl"), text("xbr"), text("ybr")}
                                            : text("points").replace(u';', u',').split(u',');
            if (xml.name() == u"polygon") {
                records.last().outlines[records.last().boxes.size()].polygons = {pointsIn(numbers)};
            }
            records.last().boxes.append({.name = text("label"), .area = boundsOf(pointsIn(numbers))});
        }
    }
    requireWhole(xml);
    return records;
}

QList<BoxRecord> readLabelMe(const QByteArray& bytes) {
    const QJsonObject json = objectIn(bytes);
    if (!json["shapes"].isArray()) {
        return {};
    }
    BoxRecord record{.image = json["imagePath"].toString(),
                     .size = {json["imageWidth"].toDouble(), json["imageHeight"].toDouble()}};
    QHash<std::pair<QString, QString>, qsizetype> groups; // the parts of one object share a number
    for (const QJsonValue shape : json["shapes"].toArray()) {
        QList<QPointF> points;
        for (const QJsonValue point : shape["points"].toArray()) {
            points << pointsIn({textOf(point[0]), textOf(point[1])});
        }
        const QString kind = shape["shape_type"].toString("polygon");
        const QString name = textOf(shape["label"]);
        if (points.isEmpty() || kind.startsWith(u"line") || name == u"__ignore__" ||
            name == u"_background_") {
            ++record.otherShapes;
            record.ignored += QList<QList<QPointF>>(name == u"__ignore__" ? 1 : 0,
                                                    polygonOf(kind, points, boundsOf(points)));
            continue;
        }
        const double across =
            kind == u"circle" ? 2 * QLineF(points.first(), points.last()).length() : pointSide;
        const QRectF area = kind == u"circle" || kind == u"point" ? around(points.first(), {across, across})
                                                                  : boundsOf(points);
        const QString group = kind == u"polygon" ? textOf(shape["group_id"]) : QString();
        const qsizetype next = record.boxes.size();
        const qsizetype own = group.isEmpty() ? next : *groups.tryInsert({name, group}, next).iterator;
        record.outlines[own].polygons << polygonOf(kind, points, area);
        if (own < next) {
            record.boxes[own].area |= area;
        } else {
            record.boxes.append({.name = name, .area = area});
        }
    }
    return {record};
}

QList<BoxRecord> readCoco(const QByteArray& bytes) {
    const QJsonObject json = objectIn(bytes);
    const QJsonArray annotations = json["annotations"].toArray();
    // Captions and keypoints come in files of their own, about the same images.
    if (!json["annotations"].isArray() ||
        (!annotations.isEmpty() && annotations[0]["category_id"].isUndefined())) {
        return {};
    }
    QHash<QString, QString> names;
    for (const QJsonValue category : json["categories"].toArray()) {
        names[textOf(category["id"])] = textOf(category["name"]);
    }
    QList<BoxRecord> records;
    QHash<QString, qsizetype> positions;
    for (const QJsonValue image : json["images"].toArray()) {
        if (!positions.tryInsert(textOf(image["id"]), records.size()).inserted) {
            throw damagedBoxes(fill(tr("Two images have the id %1."), textOf(image["id"])));
        }
        records.append({.image = image["file_name"].toString(),
                        .size = {image["width"].toDouble(), image["height"].toDouble()},
                        .split = image["split"].toString(),
                        .isPartial = image["partial"].toBool()});
    }
    for (const QJsonValue annotation : annotations) {
        const QString image = textOf(annotation["image_id"]);
        const QString category = textOf(annotation["category_id"]);
        if (positions.tryInsert(image, records.size()).inserted) {
            records.append({.image = fill(tr("the image with the id %1"), image)});
        }
        BoxRecord& record = records[positions[image]];
        record.outlines[record.boxes.size()] = outlineOf(annotation["segmentation"]);
        record.boxes.append({.name = names.value(category, category),
                             .area = boundsOf(cornersOf(annotation)),
                             .isCrowd = annotation["iscrowd"].toVariant().toBool()});
    }
    return records;
}

BoxRecord readYolo(const QString& text, const QMap<int, QString>& names) {
    BoxRecord record{.size = {1, 1}};
    for (int number = 0;
         QString line : QString(text).replace("\r\n", "\n").replace(u'\r', u'\n').split(u'\n')) {
        ++number;
        line = line.replace(u';', u' ').replace(", ", " ").simplified();
        if (line.isEmpty() || line.startsWith(u'#')) {
            continue;
        }
        const QStringList cells = line.split(line.contains(u' ') ? u' ' : u',');
        if (cells.size() < 5) {
            throw damagedBoxes(fill(tr("Line %1 is not a class and four numbers."), number));
        }
        // A sixth cell is a score, and more are an outline's.
        const bool isOutline = cells.size() > 6 && cells.size() % 2 == 1;
        const QList<QPointF> points = pointsIn(cells.mid(1, isOutline ? -1 : 4));
        if (const QRectF bounds = boundsOf(points); std::max(bounds.right(), bounds.bottom()) > 1.5) {
            throw damagedBoxes(fill(tr("Line %1 has pixels, where YOLO has shares of the image."), number));
        }
        bool isNumber = false;
        const double label = cells.first().toDouble(&isNumber);
        const int index = isNumber && label >= 0 && label < 1e6 ? static_cast<int>(label) : -1;
        if (isOutline) {
            record.outlines[record.boxes.size()].polygons = {points};
        }
        record.boxes.append(
            {.name = index < 0 ? cells.first() : names.value(index, toText(index)),
             .area = isOutline ? boundsOf(points) : around(points[0], {points[1].x(), points[1].y()})});
    }
    return record;
}

YoloDescription readYoloDescription(const QString& text) try {
    const YAML::Node root = YAML::Load(text.toStdString());
    YoloDescription description;
    if (!root.IsMap() || !root["names"]) {
        return description;
    }
    for (int next = 0; const auto& entry : root["names"]) {
        const bool isListed = root["names"].IsSequence();
        description.names[isListed ? next++ : entry.first.as<int>()] =
            textOf(isListed ? static_cast<const YAML::Node&>(entry) : entry.second);
    }
    for (const std::string key : {"train", "val", "valid", "test"}) {
        const YAML::Node places = root[key];
        QStringList& own = description.splits[QString::fromStdString(key == "valid" ? "val" : key)];
        if (places && places.IsScalar()) {
            own << textOf(places);
        } else if (places) {
            for (const YAML::Node& place : places) {
                own << textOf(place);
            }
        }
    }
    return description;
} catch (const YAML::Exception& failure) {
    throw damagedBoxes(fill(tr("Line %1 is not YAML as YOLO has it."), failure.mark.line + 1));
}

} // namespace pupil
