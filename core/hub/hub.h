#pragma once

#include "core/jobs/job.h"

namespace pupil {

/// A model.safetensors on Hugging Face.
struct HubWeights {
    QString repository;
    QString revision;  ///< A commit, never a branch.
    QByteArray sha256; ///< Of the file at that commit, in hex.
};

/// The path of the file in Hugging Face's own cache, which Python tools share, after downloading it if it
/// is not there. A download that was stopped goes on from there. Honours the variables of the hub's client.
[[nodiscard]] QString fetchWeights(const HubWeights& weights, Job& job);
[[nodiscard]] QString repositoryFolder(QString repository); ///< In that cache.

} // namespace pupil
