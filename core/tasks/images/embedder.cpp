#include "core/tasks/images/embedder.h"

#include "core/tasks/images/image_model.h"

namespace pupil {

Embedder::Embedder(const TrainingConfig& config, const Exposure& exposure, Job& job)
    : m_model(ImageModel::starting(
          {.backbone = config.model,
           .head = Head::Plain,
           .classes = {"a", "b"},
           .framing = {.size = config.size.value_or(Framing().size), .exposure = exposure}},
          config, job)),
      m_inference(std::make_shared<Inference>(*m_model)) {}

Embedder::Embedder(const QByteArray& bytes, const QString& device)
    : m_model(ImageModel::fromBytes(bytes)), m_inference(std::make_shared<Inference>(*m_model)) {
    m_model->moveTo(device);
}

QByteArray Embedder::toBytes() const {
    return m_model->toBytes();
}

int Embedder::batchSize() const {
    return m_model->inferenceBatchSize();
}

cv::Mat Embedder::embed(const std::vector<cv::Mat>& pictures) const {
    return m_inference->features(pictures);
}

} // namespace pupil
