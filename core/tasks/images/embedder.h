#pragma once

#include "core/training/config.h"

#include <opencv2/core/mat.hpp>

#include <memory>

namespace pupil {

class ImageModel;
class Inference;

/// A backbone without a head.
class Embedder {
public:
    /// Uses the config's model, weights, size and device, which must be a usable one.
    Embedder(const TrainingConfig& config, const Exposure& exposure, Job& job);

    Embedder(const QByteArray& bytes, const QString& device);
    [[nodiscard]] QByteArray toBytes() const;

    [[nodiscard]] int batchSize() const;
    /// One row of floats per picture: the mean of the backbone's last feature map, from each pass.
    [[nodiscard]] cv::Mat embed(const std::vector<cv::Mat>& pictures) const;

private:
    std::shared_ptr<ImageModel> m_model;
    std::shared_ptr<Inference> m_inference;
};

} // namespace pupil
