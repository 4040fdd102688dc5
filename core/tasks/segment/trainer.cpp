#include "core/tasks/segment/trainer.h"

#include "core/task/image_task.h"
#include "core/task/model_file.h"
#include "core/tasks/segment/loss.h"
#include "core/tasks/segment/stitching.h"
#include "core/vision/dense/seen_boxes.h"

namespace pupil {
namespace {

qsizetype maskWindowCountOf(const QList<BoxedExample>& examples, const SegmenterCard& card) {
    qsizetype count = 0;
    for (const BoxedExample& example : examples) {
        count += maskWindowsIn(example.size, card).size();
    }
    return count;
}

} // namespace

SegmentTrainer::SegmentTrainer(const Plan& plan, const std::shared_ptr<SegmentationNetwork>& network,
                               const QList<BoxedExample>& training, QList<BoxedExample> validation, Job& job,
                               const EventSink& sink)
    : DenseTrainer(plan, network, network->card().framing, training,
                   maskWindowCountOf(validation, network->card()), job, sink),
      m_card(network->card()), m_validation(std::move(validation)) {
    setUpWorkers([&] { return pack(training); });
}

QJsonObject SegmentTrainer::metadata() const {
    return metadataFor(m_card.taskKey(), toJson(m_card));
}

DenseTrainer::Loss SegmentTrainer::lossFor(const std::vector<View>& batch) {
    const QSize grid = SegmentationLoss::gridFor(m_card, {m_card.framing.size, m_card.framing.rows()});
    std::vector<SegmentationLoss::Truth> truths;
    truths.reserve(batch.size());
    for (const View& view : batch) {
        truths.push_back({.owners = training().owners(view.window, view.random, grid),
                          .boxes = training().windows()[view.window].boxes,
                          .pixels = plan().details["strokes"].toBool()
                                        ? training().pixels(view.window, view.random)
                                        : cv::Mat()});
    }
    return std::bind_front(&SegmentationLoss::of, SegmentationLoss(truths, m_card));
}

Metrics SegmentTrainer::check(Job& job) {
    if (!isFirst()) {
        return {};
    }
    const at::NoGradGuard noGradients;
    PackedWeights packed;
    OverlapTally tally;
    qsizetype windows = 0;
    double loss = 0;
    for (qsizetype done = 0; const BoxedExample& example : std::as_const(m_validation)) {
        job.report(tr("Checking the model"), done++, m_validation.size());
        std::optional<Image> image;
        const auto outputsOf = [&](const MaskWindow& window) {
            const auto render = [&] {
                return window.render(image ? *image
                                           : image.emplace(Pipeline(m_card.framing).decode(example.file)));
            };
            const at::Tensor outputs = checkedOutputs(windows++, render, {.packed = &packed});
            const cv::Mat1i owners =
                ownersSeen(example.boxes, window.part, Pipeline(window.framing).transformOf(window.part),
                           window.input(), SegmentationLoss::gridFor(m_card, window.input()));
            loss += SegmentationLoss({{.owners = owners, .boxes = example.boxes}}, m_card)
                        .of(outputs, {.count = 1})
                        .item<double>();
            return outputs.nan_to_num(0, 0, 0); // the loss tells of that
        };
        const BoxComparison own{.truth = example.boxes,
                                .found = stitchedMasks(example.size, m_card, job, outputsOf)};
        tally.add(m_card.hasObjects
                      ? matchTallyOf(knownObjectsIn(own, example.size), m_card.threshold)
                      : pixelTallyOf(own, example.size, datasetOf(*plan().data).classes.size()));
    }
    m_validationLoss = loss / static_cast<double>(std::max<qsizetype>(1, windows));
    return {.loss = m_validationLoss,
            .score = tally.meanIou(),
            .measure = measure(),
            .count = static_cast<int>(m_validation.size())};
}

Trainer::Conclusion SegmentTrainer::conclude(bool isLatest, Job& job) {
    return {.metadata = metadata(), .outputs = pack(isLatest ? m_validationLoss : check(job).loss)};
}

} // namespace pupil
