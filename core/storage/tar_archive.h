#pragma once

#include "core/jobs/job.h"

namespace pupil {

/// Writes the plain files of a .tar.gz below `folder`, each where `placeOf` puts its path, or nowhere if
/// that gives an empty text. Links and devices are passed over. Throws an Error if the archive is damaged,
/// expands past a limit or names a path outside its own folder.
void unpackTar(const QString& path, const QString& folder,
               const std::function<QString(const QString&)>& placeOf, Job& job);

} // namespace pupil
