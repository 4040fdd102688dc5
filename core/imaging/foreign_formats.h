// Image formats that Pupil does not read. Their files are listed with the way to convert them.
#pragma once

#include "core/base/error.h"

#include <optional>

namespace pupil {

/// By a file's first bytes, or else by its name. None if neither is of such a format.
[[nodiscard]] std::optional<Error> foreignFormat(const QString& path, QByteArrayView head = {});

[[nodiscard]] Error cameraRawError();

} // namespace pupil
