#pragma once

// Training and a trained generator share these, so a sample's number means the same to both.

#include "core/nn/dcgan.h"
#include "core/tasks/generate/predictor.h"

namespace pupil {

[[nodiscard]] std::shared_ptr<Dcgan> networkFor(const GeneratorCard& card);
[[nodiscard]] at::Tensor noiseOfSamples(qint64 first, int count);
[[nodiscard]] std::vector<cv::Mat> paint(Dcgan& network, const at::Tensor& noise, Job& job);

} // namespace pupil
