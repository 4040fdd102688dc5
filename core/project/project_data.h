#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// All that a project file holds.
struct ProjectData {
    Scan scan;
    DatasetRules rules;
    Curation curation;
    QJsonObject settings; ///< Of training.
    QStringList runs;     ///< The absolute paths of their models. All else about a run is in its folder.
};

} // namespace pupil
