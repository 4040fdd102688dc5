#include "core/api/sample.h"

namespace pupil {

Settings sampleSettings() {
    return withJson(Settings{.training = {.weights = noWeights,
                                          .epochs = 10,
                                          .rate = RateRange{.low = 1e-3, .high = 1e-3},
                                          .schedule = Schedule::OneCycle}},
                    {{"size", 64}, {"augment", "top-down"}});
}

} // namespace pupil
