#pragma once

#include "core/imaging/augmentation.h"
#include "core/imaging/framing.h"
#include "core/nn/architecture.h"
#include "core/task/settings.h"

namespace pupil {

inline constexpr QLatin1StringView automaticModel("auto");

/// The backbone, and how an image becomes its input. The plan chooses what is left unset.
struct ImageSettings {
    QString model = automaticModel; ///< See backboneOf().
    std::optional<int> size;        ///< The input's width, and unless `height` says otherwise its height.
    std::optional<int> height;
    std::optional<Resize> resize;
    QRectF region;           ///< As in Framing.
    std::optional<int> tile; ///< As in Framing.

    [[nodiscard]] QList<Setting> declare();
    bool operator==(const ImageSettings&) const = default;
};

struct AugmentSettings {
    std::optional<Augmentation> augmentation;

    /// Where no test can tell what suits the images.
    [[nodiscard]] Augmentation orUsual() const {
        return augmentation.value_or(augmentationPresets.front().value);
    }

    [[nodiscard]] QList<Setting> declare();
    bool operator==(const AugmentSettings&) const = default;
};

/// The model that is named, or else the task's choice.
[[nodiscard]] const Backbone& backboneOf(const Settings& settings);
[[nodiscard]] QJsonObject toJson(const Augmentation& augmentation);
[[nodiscard]] Augmentation
augmentationFromJson(const QJsonValue& json); ///< Strengths are kept within their limits.
[[nodiscard]] QString augmentationText(const Augmentation& augmentation); ///< As its flag takes it.

} // namespace pupil
