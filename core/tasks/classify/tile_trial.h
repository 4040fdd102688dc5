#pragma once

#include "core/search/ensemble_search.h"

namespace pupil {

struct TileTrial {
    std::optional<Plan> plan;  ///< With tiles, if they won.
    QList<PlanChoice> choices; ///< Otherwise, why there are none.
};

/// Where the images are large and the search's first probe is little better than a guess, the evidence may be
/// too small to survive shrinking. Then it tries a probe of tiles on some training images.
[[nodiscard]] TileTrial tryTiles(const Plan& plan, const Dataset& dataset, const EnsembleSearch& search,
                                 const Budget& budget, Job& job, const EventSink& sink);

} // namespace pupil
