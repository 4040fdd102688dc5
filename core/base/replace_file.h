#pragma once

#include <QString>

#include <functional>

namespace pupil {

using Append = std::function<void(QByteArrayView)>;

/// Whole or not at all. `write` is called again while another program holds the old file open, which on
/// Windows keeps it from being replaced.
void replaceFile(const QString& path, const std::function<void(const Append&)>& write);

} // namespace pupil
