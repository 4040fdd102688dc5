#pragma once

#include <QIODevice>

#include <functional>

namespace pupil {

/// Whole or not at all. `write` is called again while another program holds the old file open, which on
/// Windows keeps it from being replaced.
void replaceFile(const QString& path, const std::function<void(QIODevice&)>& write);

} // namespace pupil
