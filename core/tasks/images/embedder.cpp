#include "core/tasks/images/embedder.h"

#include "core/tasks/images/image_model.h"

namespace pupil {

Embedder::Embedder(const TrainingConfig& config, Job& job)
    : m_model(ImageModel::starting({.backbone = config.model,
                                    .head = Head::Plain,
                                    .classes = {"unused"},
                                    .framing = {.size = config.size.value_or(Framing().size)}},
                                   config, job)) {}

int Embedder::batchSize() const {
    return m_model->inferenceBatchSize();
}

cv::Mat Embedder::embed(const std::vector<cv::Mat>& pictures) const {
    const at::NoGradGuard noGradients;
    at::Tensor value = m_model->input(pictures);
    const std::span stages = m_model->network().stages();
    for (const Stage& stage : stages.first(stages.size() - 1)) {
        value = stage.layer->forward(value, {});
    }
    value = value.cpu().contiguous();
    return cv::Mat(static_cast<int>(value.size(0)), static_cast<int>(value.size(1)), CV_32F, value.data_ptr())
        .clone();
}

} // namespace pupil
