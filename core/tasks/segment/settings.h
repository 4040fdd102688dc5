#pragma once

#include "core/metrics/measure.h"
#include "core/task/settings.h"

namespace pupil {

inline constexpr const char* segmentKey = "segment";
inline constexpr const char* instancesKey = "instances";

/// What segmentation adds to ImageSettings.
struct SegmentSettings {
    std::optional<bool> stretch; ///< As in Exposure.

    [[nodiscard]] QList<Setting> declare() {
        return {setting("stretch", stretch, tr("on|off: stretch each image's contrast, for segmentation"))};
    }
    bool operator==(const SegmentSettings&) const = default;
};

namespace measures {
inline constexpr Measure meanIou{.key = "miou", .title = QT_TR_NOOP("Mean IoU")};
inline constexpr Measure match50{.key = "match50", .title = QT_TR_NOOP("Match rate")};
} // namespace measures

} // namespace pupil
