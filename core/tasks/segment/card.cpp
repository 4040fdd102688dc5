#include "core/tasks/segment/card.h"

#include "core/base/json_lists.h"
#include "core/dataset/readiness.h"
#include "core/task/model_file.h"
#include "core/vision/dense/windows.h"

namespace pupil {

QJsonObject toJson(const SegmenterCard& card) {
    QJsonArray values;
    for (const auto& [number, colour] : card.values) {
        values << QJsonArray{number, colour};
    }
    QJsonObject json{{"model", card.backbone},
                     {"objects", card.hasObjects},
                     {"classes", toJsonArray(card.classes)},
                     {"values", values},
                     {"overlap", card.framing.overlap},
                     {"stride", card.stride},
                     {"deepest_stride", card.deepest},
                     {"margin", card.margin},
                     {"stretch", QJsonValue()},
                     {"threshold", card.threshold},
                     {"augment", toJson(card.augmentation)}};
    for (const QJsonObject& part : {toJson(card.framing), toJson(card.provenance)}) {
        for (const QString& key : part.keys()) {
            json[key] = part[key];
        }
    }
    return json;
}

SegmenterCard segmenterCardFrom(const QJsonValue& json) {
    SegmenterCard card{.backbone = backboneNamed(json["model"].toString()).key,
                       .hasObjects = json["objects"].toBool(),
                       .classes = json["classes"].toVariant().toStringList(),
                       .framing = framingFromJson(json),
                       .stride = json["stride"].toInt(),
                       .deepest = json["deepest_stride"].toInt(),
                       .margin = json["margin"].toInt(),
                       .threshold = json["threshold"].toDouble(-1),
                       .augmentation = augmentationFromJson(json["augment"]),
                       .provenance = provenanceFromJson(json)};
    card.framing.overlap = json["overlap"].toInt();
    for (const QJsonValue value : json["values"].toArray()) {
        card.values.append({.number = value[0].toInt(-1), .colour = value[1].toInt(-1)});
    }
    const auto isUnsound = [](const MaskValue& value) {
        return value.number < -1 || value.number > 0xffff || value.colour < -1 || value == MaskValue();
    };
    if (card.classes.isEmpty() || card.classes.size() > maskClassLimit ||
        QStringList(card.classes).removeDuplicates() > 0 ||
        card.values.size() != (card.hasObjects ? 0 : card.classes.size()) ||
        std::ranges::any_of(card.values, isUnsound) || !isSoundForWindows(card.framing) ||
        !QList{2, 4}.contains(card.stride) || !QList{16, 32}.contains(card.deepest) || card.margin < 1 ||
        card.margin > 512 || card.threshold < 0 || card.threshold > 1) {
        throw damagedDescription();
    }
    return card;
}

} // namespace pupil
