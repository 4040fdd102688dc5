#pragma once

#include "core/imaging/framing.h"
#include "core/jobs/job.h"
#include "core/task/settings.h"

#include <opencv2/core/mat.hpp>

#include <memory>

namespace pupil {

class ImageModel;
class Inference;

/// A backbone without a head.
class Embedder {
public:
    /// With the settings' weights and seed, on their device, which must be a usable one.
    Embedder(const QString& backbone, const Framing& framing, const Settings& settings, Job& job,
             const Ensemble& ensemble = {});
    Embedder(const QByteArray& bytes, const QString& device);
    [[nodiscard]] QByteArray toBytes() const;

    [[nodiscard]] int batchSize() const;
    /// One row of floats per image: the backbone's output or the ensemble's taps, from each pass.
    [[nodiscard]] cv::Mat embed(const std::vector<cv::Mat>& images, bool allowsInt8) const;

private:
    std::shared_ptr<ImageModel> m_model;
    std::shared_ptr<Inference> m_inference;
};

} // namespace pupil
