#pragma once

#include "core/base/palette.h"
#include "core/dataset/dataset.h"

#include <QColor>

namespace pupil::ui {

namespace colours {
constexpr QColor numbered(int number) {
    const QRgb rgb = seriesColour(number);
    return {qRed(rgb), qGreen(rgb), qBlue(rgb)};
}
inline constexpr QColor blue = numbered(0);
inline constexpr QColor orange = numbered(1);
inline constexpr QColor green = numbered(2);
inline constexpr QColor purple = numbered(3);
inline constexpr QColor vermilion = numbered(5);

// Grounds for white text, in either theme.
inline constexpr QColor right(0x00, 0x75, 0x55);
inline constexpr QColor wrong(0xc4, 0x3a, 0x0c);
inline constexpr QColor slate(0x25, 0x2a, 0x33);
} // namespace colours

[[nodiscard]] inline QColor colourOf(const ClassInfo& info) {
    return QColor::fromRgb(info.style.colour);
}

[[nodiscard]] inline QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

/// Of two opaque colours, from 1 to 21, as WCAG 2 defines it. Text needs 4.5.
[[nodiscard]] inline double contrastOf(const QColor& one, const QColor& other) {
    const auto lightOf = [](const QColor& colour) {
        const auto linear = [](double value) {
            return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) +
               0.0722 * linear(colour.blueF()) + 0.05;
    };
    return std::max(lightOf(one) / lightOf(other), lightOf(other) / lightOf(one));
}

/// Black or white, whichever reads better on it.
[[nodiscard]] inline QColor inkOn(const QColor& ground) {
    return contrastOf(ground, Qt::white) >= contrastOf(ground, Qt::black) ? Qt::white : Qt::black;
}

/// What `colour` looks like at that opacity over `ground`.
[[nodiscard]] inline QColor blended(const QColor& ground, const QColor& colour, double opacity) {
    const auto share = static_cast<float>(opacity);
    return QColor::fromRgbF(std::lerp(ground.redF(), colour.redF(), share),
                            std::lerp(ground.greenF(), colour.greenF(), share),
                            std::lerp(ground.blueF(), colour.blueF(), share));
}

/// From blue for a standardised number that is low to orange for one that is high.
[[nodiscard]] inline QColor colourOfNumber(double standardised) {
    return blended(colours::blue, colours::orange,
                   std::isnan(standardised) ? 0.5 : std::clamp(0.5 + standardised / 3, 0.0, 1.0));
}

} // namespace pupil::ui
