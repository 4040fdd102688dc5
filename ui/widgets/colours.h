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
