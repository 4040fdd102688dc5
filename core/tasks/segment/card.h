#pragma once

#include "core/tasks/segment/settings.h"
#include "core/vision/model_card.h"

namespace pupil {

/// All that a segmenter's file says besides its weights.
struct SegmenterCard {
    QString backbone;
    bool hasObjects =
        false; ///< It parts the objects, and has an output for the background before its classes'.
    QStringList classes;
    QList<MaskValue> values; ///< Of the classes, unless it has objects.
    Framing framing;         ///< Of training. With tiles, it gives the scale at which any image is seen.
    int stride = 2;          ///< The input's pixels along a cell of the decoder.
    int deepest = 32;        ///< The stride of the backbone's last map that is used.
    int margin = 96;         ///< Of the input's pixels around the part of a window that counts.
    double threshold = 0;
    Augmentation augmentation;
    Provenance provenance;

    [[nodiscard]] const char* taskKey() const { return hasObjects ? instancesKey : segmentKey; }
    [[nodiscard]] Measure measure() const { return hasObjects ? measures::match50 : measures::meanIou; }
    [[nodiscard]] int logits() const { return static_cast<int>(classes.size()) + (hasObjects ? 1 : 0); }
    bool operator==(const SegmenterCard&) const = default;
};

[[nodiscard]] QJsonObject toJson(const SegmenterCard& card);
[[nodiscard]] SegmenterCard segmenterCardFrom(const QJsonValue& json); ///< Throws an Error if it is damaged.

} // namespace pupil
