#pragma once

#include "core/vision/image_settings.h"

namespace pupil {

/// What anomaly detection adds to ImageSettings.
struct AnomalySettings {
    QString normal; ///< The class to learn from. If it is empty, Pupil goes by the names.

    [[nodiscard]] QList<Setting> declare() {
        return {setting("normal", normal,
                        tr("Anomaly detection: the class to learn from; by default one named like good"))};
    }
    bool operator==(const AnomalySettings&) const = default;
};

} // namespace pupil
