#pragma once

#include "core/vision/image_settings.h"

namespace pupil {

/// What image classification adds to ImageSettings and AugmentSettings.
struct ClassifySettings {
    bool search = true;       ///< See searches().
    std::optional<Head> head; ///< A head that is named starts at random; Pupil's own is a linear probe.
    std::optional<int> freezeEpochs; ///< For fine-tune.
    bool freeze = false;
    std::optional<bool> progressive;
    bool balance = false;
    double threshold = 0.5; ///< For multi-label data.
    double labelSmoothing = 0;
    double mixUp = 0; ///< The shares of a blend are drawn from Beta(mixUp, mixUp).

    [[nodiscard]] QList<Setting> declare();
    bool operator==(const ClassifySettings&) const = default;
};

} // namespace pupil
