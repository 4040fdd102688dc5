// The files that a detector's answers are written to.
#pragma once

#include "core/tasks/detect/detector.h"

namespace pupil {

/// Those that the request names, with the objects that reach the model's threshold. Returns their number.
qsizetype writeObjectFiles(const Detector& model, const Detections& found, const PredictRequest& request,
                           Job& job);

// A table of counts. An answer with no list of objects stands for a file that cannot be read.
[[nodiscard]] QStringList countHeaders(const QStringList& classes);
[[nodiscard]] QByteArray countLine(const Prediction& answer, const QStringList& classes,
                                   const QStringList& more = {});

} // namespace pupil
