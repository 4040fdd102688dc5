#pragma once

#include "core/metrics/evaluation.h"

namespace pupil {

/// How far an accuracy can be trusted, and what it has to beat.
struct Standing {
    double low = 0; ///< With `high`, Wilson's 95% interval.
    double high = 0;
    double baseline = 0; ///< The accuracy of always giving the answer that is commonest among these pictures.
    QString text;        ///< The same in words.
};

[[nodiscard]] Standing standingOf(const Evaluation& evaluation);

} // namespace pupil
