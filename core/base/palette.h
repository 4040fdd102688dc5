#pragma once

#include <QtTypes>

#include <array>

namespace pupil {

/// Okabe and Ito's colours, then four of Paul Tol's, as 0xRRGGBB: colour-blind people can tell them apart.
inline constexpr auto distinctColours = std::to_array<quint32>(
    {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x999933, 0xaa4499, 0x44aa99, 0xcc6677});

[[nodiscard]] constexpr quint32 seriesColour(int number) {
    return distinctColours.at(number % distinctColours.size());
}

} // namespace pupil
