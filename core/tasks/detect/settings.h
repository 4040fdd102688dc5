#pragma once

namespace pupil {

inline constexpr const char* detectKey = "detect";

} // namespace pupil
