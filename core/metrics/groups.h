// Results for each patient, plate, batch or clip.
#pragma once

#include "core/dataset/dataset.h"
#include "core/metrics/assessment.h"
#include "core/metrics/measure.h"

namespace pupil {

struct GroupResult {
    QString name;
    int images = 0;
    Metrics metrics;
};

/// The worst first. Images in no group are left out, so there may be none.
[[nodiscard]] QList<GroupResult> groupResults(const Dataset& dataset, const Assessment& assessment);
[[nodiscard]] QList<GroupResult> sortedByMerit(QList<GroupResult> groups); ///< The worst first.

/// The mean of some scores and their standard deviation as a sample, which is 0 for a single one.
struct Spread {
    Metrics mean;
    double deviation = 0;
    [[nodiscard]] QString text() const; ///< As in "accuracy 90.0% ± 2.1%".
};
[[nodiscard]] Spread spreadOf(const QList<GroupResult>& results); ///< Needs one.

// For people.
[[nodiscard]] QString groupsText(const QList<GroupResult>& groups);
[[nodiscard]] QStringList groupTableHeaders(const QString& noun, Measure measure);
[[nodiscard]] QStringList groupTableRow(const GroupResult& result);

} // namespace pupil
