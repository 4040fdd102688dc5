#pragma once

#include "core/metrics/measure.h"
#include "core/vision/image_settings.h"

namespace pupil {

inline constexpr const char* detectKey = "detect";

namespace measures {
inline constexpr Measure ap50{.key = "ap50", .title = QT_TR_NOOP("AP50")};
} // namespace measures

/// A detector sees all of an image, in its own proportions.
[[nodiscard]] inline QList<SettingInfo> detectorSettings() {
    QList<SettingInfo> settings = infoOn<ImageSettings>() + infoOn<AugmentSettings>();
    settings.removeIf([](const SettingInfo& info) { return info.key == u"region" || info.key == u"resize"; });
    return settings;
}

} // namespace pupil
