#include "core/tasks/images/image_model.h"

#include "core/jobs/prefetcher.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

cv::Mat toMatrix(const at::Tensor& tensor) {
    const at::Tensor plain = tensor.cpu().contiguous();
    return cv::Mat(static_cast<int>(plain.size(0)), static_cast<int>(plain.size(1)), CV_32F, plain.data_ptr())
        .clone();
}

} // namespace

std::unique_ptr<ImageModel> ImageModel::fromBytes(const QByteArray& bytes) {
    const TensorFile file = parseTensors(bytes);
    auto model = std::make_unique<ImageModel>(cardFromMetadata(file.metadata));
    model->m_network.loadAll(file.tensors);
    return model;
}

std::unique_ptr<ImageModel> ImageModel::starting(ModelCard card, const TrainingConfig& config, Job& job) {
    const QString path = config.weights == pretrainedWeights
                             ? fetchWeights(backboneNamed(config.model).weights, job)
                             : config.weights;
    job.report(tr("Building the model"));
    auto model = std::make_unique<ImageModel>(std::move(card));
    model->network().randomise(config.seed);
    if (!config.isFromScratch()) {
        try {
            model->network().loadBody(parseTensors(readTensorFile(path)).tensors);
        } catch (const Error& error) {
            throw error.about(path);
        }
    }
    model->moveTo(config.device);
    return model;
}

QByteArray ImageModel::toBytes() const {
    return serialiseTensors({.tensors = m_network.state(), .metadata = toMetadata(m_card)});
}

void ImageModel::moveTo(const QString& device) {
    m_device = at::Device(device.toStdString());
    m_network.to(m_device);
}

at::Tensor ImageModel::input(const std::vector<cv::Mat>& pictures) const {
    std::vector<at::Tensor> views;
    views.reserve(pictures.size());
    for (const cv::Mat& picture : pictures) {
        views.push_back(at::from_blob(picture.data, {picture.rows, picture.cols, 3}, at::kByte));
    }
    const int64_t width = pictures.front().cols;
    at::Tensor bytes = at::empty({std::ssize(pictures), pictures.front().rows, width, 3},
                                 at::TensorOptions(at::kByte).pinned_memory(m_device.is_cuda()));
    // A factor for each place in a row, because LibTorch does not vectorise a loop over three channels.
    const auto alongRow = [&](const std::array<double, 3>& values) {
        return at::tensor(at::ArrayRef<double>(values))
            .mul(255)
            .to(at::kFloat)
            .repeat({width, 1})
            .to(m_device);
    };
    // Bytes cross to the device, a quarter of what floats would be. The permutation leaves them
    // channels-last.
    return at::stack_out(bytes, views)
        .to(m_device, /*non_blocking=*/m_device.is_cuda())
        .to(at::kFloat)
        .sub_(alongRow(m_card.normalisation.mean))
        .div_(alongRow(m_card.normalisation.deviation))
        .permute({0, 3, 1, 2});
}

at::Tensor ImageModel::logits(const std::vector<cv::Mat>& pictures, const Pass& pass) {
    return m_network.forward(input(pictures), pass);
}

int ImageModel::inferenceBatchSize() const {
    constexpr int pixelsPerBatch = 16 * 224 * 224;
    return std::clamp(pixelsPerBatch / (m_card.framing.size * m_card.framing.size), 1, 64);
}

cv::Mat Inference::logits(const std::vector<cv::Mat>& pictures) {
    const at::NoGradGuard noGradients;
    return toMatrix(m_model.logits(pictures, {.packed = &m_packed}));
}

cv::Mat Inference::features(const std::vector<cv::Mat>& pictures) {
    const at::NoGradGuard noGradients;
    return toMatrix(m_model.network().features(m_model.input(pictures), {.packed = &m_packed}));
}

Evaluation Inference::evaluate(PictureSet& pictures, int loaderThreads, Job& job) {
    const int batchSize = m_model.inferenceBatchSize();
    Prefetcher<Batch> batches(
        {.end = (pictures.size() + batchSize - 1) / batchSize, .threads = loaderThreads},
        [&](qint64 number) { return pictures.batchInOrder(number, batchSize); });
    Evaluation evaluation(m_model.card().classes, m_model.card().threshold);
    while (evaluation.total() < pictures.size()) {
        job.report(tr("Checking the model"), evaluation.total(), pictures.size());
        const Batch batch = batches.take();
        const cv::Mat rows = logits(batch.pictures);
        for (int i = 0; i < rows.rows; ++i) {
            evaluation.add(batch.labels[i], rowOf(rows, i));
        }
    }
    m_secondsWaited += batches.secondsWaited();
    return evaluation;
}

} // namespace pupil
