#pragma once

#include "core/training/config.h"

namespace pupil {

/// Like withJson(), but a preset or a task that is named also frees what `base` has fixed for another.
[[nodiscard]] inline TrainingConfig overruled(TrainingConfig base, const QJsonObject& settings) {
    if (settings.contains("preset")) {
        base = withPreset(base, base.preset);
    }
    return withJson(withTask(base, withJson(base, settings).task), settings);
}

} // namespace pupil
