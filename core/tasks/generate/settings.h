#pragma once

#include "core/task/task_definition.h"
#include "core/vision/image_settings.h"

#include <bit>

namespace pupil {

/// A generator has only two of the ImageSettings.
[[nodiscard]] inline QList<SettingInfo> generatorSettings() {
    QList<SettingInfo> settings = infoOn<ImageSettings>();
    settings.removeIf([](const SettingInfo& info) { return info.key != u"size" && info.key != u"resize"; });
    return settings;
}

/// The side of the images that a run would make.
[[nodiscard]] inline int generatedSize(const Settings& settings, const DataFacts& facts) {
    const int wanted = settings.part<ImageSettings>().size.value_or(facts.typicalSide() <= 48 ? 32 : 64);
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(wanted, largestGenerated))));
}

} // namespace pupil
