#pragma once

#include "core/jobs/job.h"

#include <QStringList>

namespace pupil {

/// The paths of those runs in the spare folder, which all projects share, that learnt from this table or this
/// folder of images.
[[nodiscard]] QStringList spareRunsOn(const QString& source, Job& job);

} // namespace pupil
