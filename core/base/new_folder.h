#pragma once

#include <QStringList>

#include <functional>

namespace pupil {

/// Has `write` put files into a folder that must be new or empty, and outside `sources`. If that throws, the
/// folder is left empty.
void fillNewFolder(const QString& target, const QStringList& sources, const std::function<void()>& write);

} // namespace pupil
