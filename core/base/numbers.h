#pragma once

// Numbers as people write them.

#include "core/base/choice.h"

#include <array>
#include <optional>
#include <span>

namespace pupil {

enum class DecimalMark { Point, Comma };

inline constexpr std::array decimalMarkChoices{
    Choice{DecimalMark::Point, "point", QT_TR_NOOP("Point, as in 1,234.5")},
    Choice{DecimalMark::Comma, "comma", QT_TR_NOOP("Comma, as in 1.234,5")},
};

/// The other mark, spaces or apostrophes may group thousands, and a currency or percent sign is passed over.
/// None for anything else, and beyond 1e100.
[[nodiscard]] std::optional<double> parseNumber(const QString& text, DecimalMark mark);
/// Four significant digits, or all before the point.
[[nodiscard]] QString numberText(double number);

/// Between a quantity and the numbers near zero that a network works with.
struct Scale {
    double centre = 0;
    double deviation = 1;

    [[nodiscard]] double standard(double value) const { return (value - centre) / deviation; }
    [[nodiscard]] double original(double value) const { return value * deviation + centre; }
    bool operator==(const Scale&) const = default;
};

/// Their mean and standard deviation, which is 1 if they are all alike.
[[nodiscard]] Scale scaleOf(std::span<const double> values);

} // namespace pupil
