#pragma once

#include "core/jobs/job.h"

namespace pupil {

/// A model.safetensors on Hugging Face.
struct HubWeights {
    QString repository;
    QByteArray sha256; ///< In hex. If empty, a download is checked against the checksum that the hub states.
};

/// The path of the file in Hugging Face's own cache, which Python tools share, after downloading it if it
/// is not there. Honours HF_ENDPOINT, HF_HOME, HF_HUB_CACHE and HF_HUB_OFFLINE.
[[nodiscard]] QString fetchWeights(const HubWeights& weights, Job& job);
[[nodiscard]] QString repositoryFolder(QString repository); ///< In that cache.

} // namespace pupil
