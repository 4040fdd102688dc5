#include "core/annotations/box_writers.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/annotations/run_lengths.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamWriter>

#include <yaml-cpp/yaml.h>

namespace pupil {

QByteArray vocText(const BoxedImage& image, const QStringList& classes) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    const auto write = [&](const char* name, double number) {
        xml.writeTextElement(name, QString::number(number, 'g', 10));
    };
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("annotation");
    xml.writeTextElement("filename", image.name.section(u'/', -1));
    xml.writeStartElement("size");
    write("width", image.size.width());
    write("height", image.size.height());
    write("depth", 3);
    xml.writeEndElement();
    for (const Box& box : image.boxes) {
        xml.writeStartElement("object");
        xml.writeTextElement("name", classes[box.label]);
        write("difficult", box.isCrowd ? 1 : 0); // which VOC's own scoring passes over
        if (box.isCrowd) {
            write("iscrowd", 1);
        }
        xml.writeStartElement("bndbox");
        write("xmin", box.area.left());
        write("ymin", box.area.top());
        write("xmax", box.area.right());
        write("ymax", box.area.bottom());
        xml.writeEndElement();
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes;
}

QByteArray yoloText(const BoxedImage& image) {
    QByteArray lines;
    const QSizeF size = image.size;
    for (const auto& [label, area, isCrowd, score, mask] : image.boxes) {
        if (isCrowd) {
            continue;
        }
        lines += QByteArray::number(label);
        for (const double share : {area.center().x() / size.width(), area.center().y() / size.height(),
                                   area.width() / size.width(), area.height() / size.height()}) {
            lines += ' ' + QByteArray::number(share, 'f', 8);
        }
        lines += '\n';
    }
    return lines;
}

QByteArray yoloDescriptionText(const YoloDescription& description) {
    YAML::Emitter yaml;
    yaml << YAML::BeginMap;
    for (const auto& [split, places] : description.splits.asKeyValueRange()) {
        yaml << split.toStdString() << places.first().toStdString();
    }
    yaml << "names" << YAML::BeginMap;
    for (const auto& [number, name] : description.names.asKeyValueRange()) {
        yaml << number << YAML::DoubleQuoted << name.toStdString();
    }
    yaml << YAML::EndMap << YAML::EndMap;
    return QByteArray(yaml.c_str()) + '\n';
}

QByteArray cocoText(const QList<BoxedImage>& images, const QStringList& classes, BoxScores scores,
                    const QStringList& splits) {
    QJsonArray categories;
    for (const QString& name : classes) {
        categories << QJsonObject{{"id", categories.size() + 1}, {"name", name}};
    }
    QJsonArray files;
    QJsonArray annotations;
    for (const auto& [name, size, boxes] : images) {
        QJsonObject file{{"id", files.size() + 1},
                         {"file_name", name},
                         {"width", size.width()},
                         {"height", size.height()}};
        if (!splits.isEmpty()) {
            file["split"] = splits[files.size()];
        }
        // COCO takes all that has no outline for background.
        const bool isPartial = scores == BoxScores::Omitted && !boxes.value(0).mask.isEmpty() &&
                               !unknownIn(boxes, size).isEmpty();
        if (isPartial) {
            file["partial"] = true;
        }
        files << file;
        for (const Box& box : boxes) {
            if (!isPartial && !box.mask.isEmpty() && isBackground(classes[box.label])) {
                continue;
            }
            QJsonObject annotation{{"id", annotations.size() + 1}, {"image_id", files.size()},
                                   {"category_id", box.label + 1}, {"bbox", toJson(box.area)},
                                   {"area", areaOf(box.area)},     {"iscrowd", box.isCrowd ? 1 : 0}};
            if (!box.mask.isEmpty()) {
                annotation["segmentation"] = runLengthsOf(box.mask, size);
                annotation["area"] = areaOf(box.mask);
            }
            if (scores == BoxScores::Written) {
                annotation["score"] = box.score;
            }
            annotations << annotation;
        }
    }
    // The keys are written in order, so the file ends with what tells it from other tools'.
    return QJsonDocument(
               {{"annotations", annotations},
                {"categories", categories},
                {"images", files},
                {"info", QJsonObject{{"description",
                                      scores == BoxScores::Written ? "Pupil predictions" : "Pupil labels"}}}})
        .toJson(QJsonDocument::Compact);
}

} // namespace pupil
