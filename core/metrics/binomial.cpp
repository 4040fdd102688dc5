#include "core/metrics/binomial.h"

#include <cmath>

namespace pupil {

int mostHitsWithin(double share, int trials, double risk) {
    double logChance = trials * std::log1p(-share);
    double chance = 0;
    for (int hits = 0; hits < trials; ++hits) {
        chance += std::exp(logChance);
        if (chance > risk) {
            return hits - 1;
        }
        logChance += std::log((trials - hits) * share / ((hits + 1) * (1 - share)));
    }
    return trials - 1;
}

double shareAtMost(int hits, int trials, double risk) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 40; ++step) {
        const double middle = (low + high) / 2;
        (mostHitsWithin(middle, trials, risk) >= hits ? high : low) = middle;
    }
    return high;
}

double shareAtLeast(int hits, int trials, double risk) {
    return 1 - shareAtMost(trials - hits, trials, risk);
}

} // namespace pupil
