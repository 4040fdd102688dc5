#include "core/tasks/segment/segmenter.h"

#include "core/runs/run_index.h"
#include "core/task/model_file.h"
#include "core/task/registry.h"
#include "core/tasks/segment/onnx_export.h"
#include "core/tasks/segment/review.h"
#include "core/tasks/segment/stitching.h"
#include "core/vision/views.h"

namespace pupil {
namespace {

class MaskFinder : public ObjectFinder {
public:
    explicit MaskFinder(std::shared_ptr<SegmentationNetwork> network) : m_network(std::move(network)) {}

    [[nodiscard]] Image decode(const QString& file) const override {
        const Image image = Pipeline(m_network->card().framing).decode(file);
        std::ignore = maskWindowsIn(image.fullSize, m_network->card());
        return image;
    }

    [[nodiscard]] Prediction find(const Image& image, Job& job) override {
        const at::NoGradGuard noGradients;
        const auto outputsOf = [&](const MaskWindow& window) {
            return m_network->forward(m_network->inputOf({window.render(image)}), {.packed = &m_packed});
        };
        return {.note = noteOn(image.depth, m_network->card().framing.exposure),
                .objects = stitchedMasks(image.fullSize, m_network->card(), job, outputsOf),
                .size = image.fullSize};
    }

private:
    std::shared_ptr<SegmentationNetwork> m_network;
    PackedWeights m_packed;
};

} // namespace

Segmenter::Segmenter(const QByteArray& fileBytes, const QString& device) {
    const TensorFile file = parseTensors(fileBytes);
    m_card = segmenterCardFrom(descriptionIn(file.metadata).json);
    m_network = std::make_shared<SegmentationNetwork>(m_card);
    m_network->loadState(file.tensors);
    m_network->moveTo(device);
}

ObjectModel::Description Segmenter::description() const {
    return {.classes = m_card.classes,
            .exposure = m_card.framing.exposure,
            .threshold = m_card.threshold,
            .provenance = m_card.provenance,
            .values = m_card.values,
            .weights = m_network.get()};
}

std::shared_ptr<const ObjectModel> Segmenter::atThreshold(double threshold) const {
    const auto changed = std::make_shared<Segmenter>(*this);
    changed->adjust(m_card.hasObjects ? AnswerOptions{.threshold = threshold} : AnswerOptions());
    return changed;
}

Evaluation Segmenter::judge(const ObjectReview& review, Job& job) const {
    return maskEvaluationOf(review, m_card.threshold, job);
}

const TaskDefinition& Segmenter::task() const {
    return taskNamed(m_card.taskKey());
}

void Segmenter::save(const QString& path) const {
    writeTensors(path,
                 {.tensors = m_network->state(), .metadata = metadataFor(m_card.taskKey(), toJson(m_card))});
}

void Segmenter::locate(const QString& path) {
    m_card.provenance.run = runBehind(path, m_card.provenance.fingerprint);
}

void Segmenter::adjust(const AnswerOptions& options) {
    Predictor::adjust(m_card.hasObjects
                          ? AnswerOptions{.temperature = options.temperature, .augments = options.augments}
                          : options);
    m_card.threshold = options.minScore.value_or(options.threshold.value_or(m_card.threshold));
    requireWithin(tr("threshold"), m_card.threshold, 0, 1);
}

std::shared_ptr<const ObjectModel> Segmenter::withInt8Weights() const {
    const auto copy = std::make_shared<Segmenter>(*this);
    copy->m_network = std::make_shared<SegmentationNetwork>(m_network->card());
    copy->m_network->loadState(m_network->state());
    copy->m_network->roundBackboneToInt8();
    return copy;
}

CheckedOnnx Segmenter::checkedOnnx(const ExportRequest& request, Job& job) const {
    return segmenterOnnxOf(*m_network, m_card.threshold, request, job);
}

std::unique_ptr<ObjectFinder> Segmenter::finder() const {
    return std::make_unique<MaskFinder>(m_network);
}

} // namespace pupil
