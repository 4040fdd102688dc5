#include "core/vision/embedder.h"

#include "core/task/matrices.h"
#include "core/vision/image_model.h"

namespace pupil {

Embedder::Embedder(const QString& backbone, const Framing& framing, const Settings& settings, Job& job,
                   const Ensemble& ensemble)
    : m_model(ImageModel::starting({.backbone = backbone,
                                    .ensemble = ensemble,
                                    .head = Head::Plain,
                                    .classes = {"a", "b"},
                                    .framing = {.size = framing.size, .exposure = framing.exposure}},
                                   settings, job)),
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

cv::Mat Embedder::embed(const std::vector<cv::Mat>& images, bool allowsInt8) const {
    return toMatrix(m_inference->through(images, std::identity(), allowsInt8));
}

} // namespace pupil
