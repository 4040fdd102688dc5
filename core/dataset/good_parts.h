// Data for a model that learns from normal pictures only.
#pragma once

#include "core/dataset/readiness.h"

namespace pupil {

[[nodiscard]] bool isNameOfNormal(const QString& name); ///< Such as "good" or "0_normal".

/// `wanted` in any letter case if there is such a class, or else one with a name like "good", or else the
/// only one in training. Empty if none.
[[nodiscard]] QString normalClassIn(const Dataset& dataset, const QString& wanted);

struct GoodParts {
    /// The defects are among its validation images, wherever they were. If no image had a label, all are
    /// normal.
    Dataset dataset;
    QString normal;
    Readiness readiness;
};

/// `wanted` names the normal class. If it is empty, that is the only class or one with a name like "good".
[[nodiscard]] GoodParts goodPartsOf(const Dataset& dataset, const QString& wanted, Job& job);

} // namespace pupil
