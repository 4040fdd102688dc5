#pragma once

#include "core/dataset/dataset.h"

#include <QDateTime>

namespace pupil {

struct RunEntry {
    QString model; ///< The absolute path of its model file.
    QDateTime finished;
    double accuracy = 0; ///< 0 for a run that is measured otherwise.
    bool operator==(const RunEntry&) const = default;
};

/// All that a project file holds.
struct ProjectData {
    Scan scan;
    DatasetRules rules;
    Curation curation;
    QJsonObject settings; ///< Of training.
    QList<RunEntry> runs;
};

} // namespace pupil
