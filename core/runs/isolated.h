#pragma once

// The window's other work for a device. On any but the CPU a child process does it, so that a driver's crash
// leaves the window open.

#include "core/features/embedding.h"

namespace pupil::isolated {

// Each is as the function of that name in estimate.h, pace.h or embedding.h.
[[nodiscard]] QList<double> estimatePresets(const Dataset& dataset, const TrainingConfig& config, Job& job);
[[nodiscard]] double speedOf(const Backbone& backbone, const TrainingConfig& config, Job& job);
/// The child fills the cache. The CPU does what that leaves, and all if there is too little to start one for.
[[nodiscard]] Features embed(const Dataset& dataset, EmbeddingConfig config, Job& job, const Features& known,
                             const std::function<void(const Features&)>& partial);

/// The child's side. The folder has any files that come with the request.
[[nodiscard]] QByteArray serve(const QByteArray& request, const QString& folder, Job& job);

} // namespace pupil::isolated
