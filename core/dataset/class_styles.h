#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

inline constexpr QLatin1StringView classKeys("1234567890abcdefghijklmnopqrstuvwxyz");

/// The classes with the styles that the book has. The others get the first free key and the rarest colour.
[[nodiscard]] QList<ClassInfo> styledClasses(const QStringList& names, const ClassBook& book);

} // namespace pupil
