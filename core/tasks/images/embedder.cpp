#include "core/tasks/images/embedder.h"

#include "core/tasks/images/image_model.h"

namespace pupil {

Embedder::Embedder(const TrainingConfig& config, Job& job)
    : m_model(ImageModel::starting({.backbone = config.model,
                                    .head = Head::Plain,
                                    .classes = {"unused"},
                                    .framing = {.size = config.size.value_or(Framing().size)}},
                                   config, job)),
      m_inference(std::make_shared<Inference>(*m_model)) {}

int Embedder::batchSize() const {
    return m_model->inferenceBatchSize();
}

cv::Mat Embedder::embed(const std::vector<cv::Mat>& pictures) const {
    return m_inference->features(pictures);
}

} // namespace pupil
