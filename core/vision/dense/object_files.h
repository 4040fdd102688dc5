// The files that boxes and masks are written to.
#pragma once

#include "core/vision/dense/object_model.h"

namespace pupil {

/// Those that the request names, with the objects that reach the model's threshold. Returns their number.
qsizetype writeObjectFiles(const ObjectModel::Description& model, bool hasMasks, const Detections& found,
                           const PredictRequest& request, Job& job);

// A table of counts, or of the classes' areas. An answer with no list of objects stands for a file that
// cannot be read.
[[nodiscard]] QStringList countHeaders(const ObjectModel::Description& model);
[[nodiscard]] QByteArray countLine(const Prediction& answer, const ObjectModel::Description& model,
                                   const QStringList& more = {});

} // namespace pupil
