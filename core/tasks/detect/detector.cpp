#include "core/tasks/detect/detector.h"

#include "core/runs/run_index.h"
#include "core/task/model_file.h"
#include "core/task/registry.h"
#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/onnx_export.h"
#include "core/tasks/detect/settings.h"

namespace pupil {

Detector::Detector(const QByteArray& fileBytes, const QString& device) {
    const TensorFile file = parseTensors(fileBytes);
    m_card = detectorCardFrom(descriptionIn(file.metadata).json);
    m_network = std::make_shared<DetectionNetwork>(m_card);
    m_network->loadState(file.tensors);
    m_network->moveTo(device);
}

const TaskDefinition& Detector::task() const {
    return taskNamed(detectKey);
}

ObjectModel::Description Detector::description() const {
    return {.classes = m_card.classes,
            .exposure = m_card.framing.exposure,
            .threshold = m_card.threshold,
            .provenance = m_card.provenance,
            .weights = m_network.get()};
}

std::shared_ptr<const ObjectModel> Detector::atThreshold(double threshold) const {
    const auto changed = std::make_shared<Detector>(*this);
    changed->adjust({.threshold = threshold});
    return changed;
}

Evaluation Detector::judge(const ObjectReview& review, Job& job) const {
    return evaluationOf(review, m_card.threshold, job);
}

std::unique_ptr<ObjectFinder> Detector::finder() const {
    return std::make_unique<Finder>(m_network);
}

void Detector::save(const QString& path) const {
    writeTensors(path, {.tensors = m_network->state(), .metadata = metadataFor(detectKey, toJson(m_card))});
}

void Detector::locate(const QString& path) {
    m_card.provenance.run = runBehind(path, m_card.provenance.fingerprint);
}

void Detector::adjust(const AnswerOptions& options) {
    Predictor::adjust({.temperature = options.temperature, .augments = options.augments});
    m_card.threshold = options.minScore.value_or(options.threshold.value_or(m_card.threshold));
    requireWithin(tr("threshold"), m_card.threshold, 0, 1);
}

std::shared_ptr<const ObjectModel> Detector::withInt8Weights() const {
    const auto copy = std::make_shared<Detector>(*this);
    copy->m_network = std::make_shared<DetectionNetwork>(m_network->card());
    copy->m_network->loadState(m_network->state());
    copy->m_network->roundBackboneToInt8();
    return copy;
}

CheckedOnnx Detector::checkedOnnx(const ExportRequest& request, Job& job) const {
    return detectorOnnxOf(m_network, m_card.threshold, request, job);
}

} // namespace pupil
