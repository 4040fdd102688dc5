#include "core/tasks/detect/card.h"

#include "core/base/json_lists.h"
#include "core/dataset/readiness.h"
#include "core/task/model_file.h"
#include "core/vision/dense/windows.h"

namespace pupil {
namespace {

bool liesIn(double value, double low, double high) {
    return value >= low && value <= high;
}

} // namespace

QJsonObject toJson(const DetectorCard& card) {
    QJsonObject json{{"model", card.backbone},
                     {"classes", toJsonArray(card.classes)},
                     {"overlap", card.framing.overlap},
                     {"stride", card.stride},
                     {"deepest_stride", card.deepest},
                     {"reach", card.reach},
                     {"same_scale", card.sameScale ? QJsonObject{{"tile", card.sameScale->tile},
                                                                 {"overlap", card.sameScale->overlap}}
                                                   : QJsonValue()},
                     {"threshold", card.threshold},
                     {"repeat_iou", card.repeatIou},
                     {"augment", toJson(card.augmentation)}};
    for (const QJsonObject& part : {toJson(card.framing), toJson(card.provenance)}) {
        for (const QString& key : part.keys()) {
            json[key] = part[key];
        }
    }
    return json;
}

DetectorCard detectorCardFrom(const QJsonValue& json) {
    DetectorCard card{.backbone = backboneNamed(json["model"].toString()).key,
                      .classes = json["classes"].toVariant().toStringList(),
                      .framing = framingFromJson(json),
                      .stride = json["stride"].toInt(),
                      .deepest = json["deepest_stride"].toInt(),
                      .reach = json["reach"].toDouble(),
                      .threshold = json["threshold"].toDouble(-1),
                      .repeatIou = json["repeat_iou"].toDouble(),
                      .augmentation = augmentationFromJson(json["augment"]),
                      .provenance = provenanceFromJson(json)};
    card.framing.overlap = json["overlap"].toInt();
    if (const QJsonValue other = json["same_scale"]; other.isObject()) {
        Framing& tiled = card.sameScale.emplace(card.framing);
        tiled.tile = other["tile"].toInt();
        tiled.overlap = other["overlap"].toInt();
    }
    const auto classes = static_cast<double>(card.classes.size());
    if (!liesIn(classes, 1, classLimit) || QStringList(card.classes).removeDuplicates() > 0 ||
        !isSoundForWindows(card.framing) || !isSoundForWindows(card.sameScale.value_or(card.framing)) ||
        !QList{4, 8, 16}.contains(card.stride) || !QList{16, 32}.contains(card.deepest) ||
        !liesIn(card.reach, 0.5, largestSize) || !liesIn(card.threshold, 0, 1) ||
        !liesIn(card.repeatIou, 0.1, 0.9)) {
        throw damagedDescription();
    }
    return card;
}

} // namespace pupil
