// Work that is done by `pupil-cli work`: as several workers, or as one whose crash does no harm here.
// Its progress and events come back, and pausing, stopping and cancelling the job reach it.
#pragma once

#include "core/task/plan.h"
#include "core/training/rate_finder.h"

class QTemporaryDir;

namespace pupil {

struct OutOfProcessResult {
    QByteArray outputs; ///< As in Evaluation.
    std::optional<double> dataWait;
    QString modelPath;
};

/// The run's folder has its plan, its settings and its data, and is not locked.
[[nodiscard]] OutOfProcessResult trainOutOfProcess(const Plan& plan, const QString& runPath, Job& job,
                                                   const EventSink& sink);
[[nodiscard]] RateSearch findRateOutOfProcess(const Plan& plan, const RateSweep& sweep, Job& job,
                                              const EventSink& sink);

/// Answers any other request, in the child. The folder has the files that come with it.
using RequestHandler = std::function<QByteArray(const QByteArray& request, const QString& folder, Job& job)>;

/// What the child's handler answers to a request that uses this device.
[[nodiscard]] QByteArray askOutOfProcess(const QByteArray& request, const QTemporaryDir& folder,
                                         const QString& device, Job& job);

/// The child's side. The folder holds the request, and takes its result.
void serveWorkRequest(const QString& folder, ProcessGroup* processGroup, const RequestHandler& handler);

} // namespace pupil
