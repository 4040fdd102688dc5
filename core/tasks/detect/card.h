#pragma once

#include "core/vision/model_card.h"

namespace pupil {

/// No box is given that scores less.
inline constexpr double leastScore = 0.01;

/// All that a detector's file says besides its weights.
struct DetectorCard {
    QString backbone;
    QStringList classes;
    Framing framing;
    int stride = 8;    ///< The input's pixels along a cell of the heat map. A transformer has its patches.
    int deepest = 32;  ///< The stride of the backbone's last map that is used.
    double reach = 16; ///< From a typical object's centre to its sides, in the input's pixels.
    /// If it sees whole images, and learnt from ones of a single size: the tiles that show a much larger or
    /// smaller one at that scale.
    std::optional<Framing> sameScale;
    double threshold = 0.3;
    double repeatIou = 0.5; ///< Of two boxes of a class that overlap by more, the less sure is dropped.
    Augmentation augmentation;
    Provenance provenance;

    bool operator==(const DetectorCard&) const = default;
};

[[nodiscard]] QJsonObject toJson(const DetectorCard& card);
[[nodiscard]] DetectorCard detectorCardFrom(const QJsonValue& json); ///< Throws an Error if it is damaged.

} // namespace pupil
