#pragma once

#include "core/embeddings/embedding.h"
#include "core/task/training_data.h"
#include "core/vision/classifier.h"
#include "core/vision/dense/object_model.h"

// The window's other work for a device. On any but the CPU it is done out of process, so that a driver's
// crash leaves the window open.

namespace pupil::device_work {

/// The seconds that training would take under each of presetChoices, or none if the task cannot tell. The
/// settings' own preset is estimated with those settings, and the others as choosing them would leave those.
[[nodiscard]] QList<double> estimatePresets(const DataPointer& data, const Settings& settings, Job& job);
[[nodiscard]] double speedOf(const Backbone& backbone, const QString& device,
                             Job& job); ///< As in throughput.h.
/// The child fills the cache. The CPU does what that leaves, and all if there is too little to start one for.
[[nodiscard]] Features embed(const Dataset& dataset, EmbeddingConfig config, Job& job, const Features& known,
                             const std::function<void(const Features&)>& partial);

// As the models' own functions. The CPU takes over where there are few images, or the device fails.
[[nodiscard]] Predictions predict(const Classifier& classifier, const QStringList& paths, Looks looks,
                                  const QString& device, Job& job);
[[nodiscard]] Detections detect(const ObjectModel& model, const QStringList& paths, double least,
                                const QString& device, Job& job);

/// The child's side: a RequestHandler.
[[nodiscard]] QByteArray serve(const QByteArray& request, const QString& folder, Job& job);

} // namespace pupil::device_work
