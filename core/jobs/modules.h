#pragma once

#include <QString>

namespace pupil {

/// A function of a module that lies beside the programs. If it cannot be loaded, throws an Error that begins
/// with `purpose`, such as "Video input".
[[nodiscard]] QFunctionPointer moduleFunction(const QString& module, const char* name,
                                              const QString& purpose);

} // namespace pupil
