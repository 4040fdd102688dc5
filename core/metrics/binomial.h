// Exact confidence bounds on a share, after Clopper and Pearson (1934).
#pragma once

namespace pupil {

/// Having seen `hits` in `trials`, the true share is at most this, unless something with the chance `risk`
/// has happened.
[[nodiscard]] double shareAtMost(int hits, int trials, double risk);
[[nodiscard]] double shareAtLeast(int hits, int trials, double risk);

/// The most hits for which shareAtMost() is within `share`, or -1.
[[nodiscard]] int mostHitsWithin(double share, int trials, double risk);

} // namespace pupil
