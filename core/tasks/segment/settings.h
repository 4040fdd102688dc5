#pragma once

#include "core/metrics/measure.h"

namespace pupil {

inline constexpr const char* segmentKey = "segment";
inline constexpr const char* instancesKey = "instances";

namespace measures {
inline constexpr Measure meanIou{.key = "miou", .title = QT_TR_NOOP("Mean IoU")};
inline constexpr Measure match50{.key = "match50", .title = QT_TR_NOOP("Match rate")};
} // namespace measures

} // namespace pupil
