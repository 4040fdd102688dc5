#pragma once

// Work that is done by `pupil-cli work`: as several workers, or as one whose crash does no harm here.
// Its progress and events come back, and pausing, stopping and cancelling the job reach it.

#include "core/runs/train.h"

class QTemporaryDir;

namespace pupil {

struct TrainedApart {
    Outputs outputs;
    std::optional<double> dataWait;
    QString modelPath;
};

/// The run's folder has its settings and its list of pictures, and is not locked.
[[nodiscard]] TrainedApart trainApart(const Setup& setup, const QString& runPath, Job& job,
                                      const EventSink& sink);
[[nodiscard]] RateSearch findRateApart(const Setup& setup, const RateSweep& sweep, Job& job,
                                       const EventSink& sink);
/// What isolated::serve() answers to a request that uses this device.
[[nodiscard]] QByteArray askApart(const QByteArray& request, const QTemporaryDir& folder,
                                  const QString& device, Job& job);

/// The child's side. The folder holds the errand, and takes its result.
void doErrand(const QString& folder, Team* team);

} // namespace pupil
