#pragma once

#include "core/base/choice.h"
#include "core/device/fallback.h"

#include <QJsonObject>

#include <array>

namespace pupil {

enum class Activity {
    Decoding,
    Augmenting,
    Waiting,
    Transfer,
    Forward,
    Backward,
    Exchange,
    Optimiser,
    Validation
};

inline constexpr std::array activityChoices{
    Choice{Activity::Decoding, "decode", QT_TR_NOOP("Decoding (loader threads)")},
    Choice{Activity::Augmenting, "augment", QT_TR_NOOP("Augmenting (loader threads)")},
    Choice{Activity::Waiting, "wait", QT_TR_NOOP("Waiting for data")},
    Choice{Activity::Transfer, "transfer", QT_TR_NOOP("Transfer to the device")},
    Choice{Activity::Forward, "forward", QT_TR_NOOP("Forward pass")},
    Choice{Activity::Backward, "backward", QT_TR_NOOP("Backward pass")},
    Choice{Activity::Exchange, "exchange", QT_TR_NOOP("Waiting for other workers")},
    Choice{Activity::Optimiser, "optimiser", QT_TR_NOOP("Optimiser")},
    Choice{Activity::Validation, "validation", QT_TR_NOOP("Validation")},
};

/// Where the first worker's time has gone, since the run began or was last resumed.
struct Profile {
    qint64 steps = 0;
    std::array<double, activityChoices.size()> seconds{};
    QList<Fallback> fallbacks; ///< Their time is part of the activities'.

    [[nodiscard]] double& operator[](Activity activity) { return seconds.at(static_cast<size_t>(activity)); }
    [[nodiscard]] double operator[](Activity activity) const {
        return seconds.at(static_cast<size_t>(activity));
    }
    [[nodiscard]] double total() const; ///< Without the loader threads, which work meanwhile.
};

struct Bottleneck {
    QString key; ///< An activity's, or "fallback". Empty before the first step.
    QString text;
};

[[nodiscard]] Bottleneck bottleneckOf(const Profile& profile);
[[nodiscard]] QString describe(const Fallback& fallback);

[[nodiscard]] QJsonObject toJson(const Profile& profile);
[[nodiscard]] Profile profileFromJson(const QJsonValue& json);

} // namespace pupil
