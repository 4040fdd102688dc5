#pragma once

#include "core/dataset/dataset.h"

#include <QColor>

namespace pupil::ui {

/// Okabe and Ito's set, which colour-blind people can tell apart, on light and dark alike.
namespace colours {
inline constexpr QColor blue(0x00, 0x72, 0xb2);
inline constexpr QColor orange(0xe6, 0x9f, 0x00);
inline constexpr QColor green(0x00, 0x9e, 0x73);
inline constexpr QColor purple(0xcc, 0x79, 0xa7);
inline constexpr QColor sky(0x56, 0xb4, 0xe9);
inline constexpr QColor vermilion(0xd5, 0x5e, 0x00);
} // namespace colours

[[nodiscard]] inline QColor colourOf(const ClassInfo& info) {
    return QColor::fromRgb(info.style.colour);
}

/// From blue for a standardised number that is low to orange for one that is high.
[[nodiscard]] inline QColor colourOfNumber(double standardised) {
    const auto share =
        static_cast<float>(std::isnan(standardised) ? 0.5 : std::clamp(0.5 + standardised / 3, 0.0, 1.0));
    const auto blend = [share](float (QColor::*channel)() const noexcept) {
        return std::lerp((colours::blue.*channel)(), (colours::orange.*channel)(), share);
    };
    return QColor::fromRgbF(blend(&QColor::redF), blend(&QColor::greenF), blend(&QColor::blueF));
}

[[nodiscard]] inline QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

} // namespace pupil::ui
