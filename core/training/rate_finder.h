#pragma once

#include "core/training/schedule.h"
#include "core/training/trainable.h"

#include <QList>

#include <optional>

namespace pupil {

struct RateSweep {
    double first = 1e-7;
    double last = 10;
    int steps = 100;
};

struct RateSuggestions {
    double minimum = 0; ///< A tenth of the rate with the lowest loss.
    double steep = 0;   ///< Where the loss falls fastest.
    double valley = 0;  ///< Halfway down the longest descent.
};

struct RateSearch {
    QList<double> rates;
    QList<double> losses;   ///< All finite.
    bool isHeldOut = false; ///< The losses are Trainable::heldOutLoss(), and else those of training.
    RateSuggestions suggestions;

    void suggest();
};

/// Every suggestion lies within the rates that were tried. Needs at least two points.
[[nodiscard]] RateSuggestions suggestRates(const QList<double>& rates, const QList<double>& losses);
/// The same for the held-out losses of a model that starts trained. These hardly fall, so all goes by the
/// rate at which they take off: `minimum` is a tenth of it, `valley` a sixth and `steep` a quarter.
[[nodiscard]] RateSuggestions suggestFineTuningRates(const QList<double>& rates, const QList<double>& losses);

/// Trains with a rising rate until the loss explodes, as the phase `like` would if it were the run's with a
/// rate of 1. However it ends, the task is left as it was. Throws an Error if it diverges too soon to suggest
/// from.
[[nodiscard]] RateSearch findRate(Trainable& task, const Phase& like, const RateSweep& sweep, Job& job,
                                  const EventSink& sink);

} // namespace pupil
