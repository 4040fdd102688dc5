#include "core/tasks/images/image_model.h"

#include "core/jobs/prefetcher.h"

namespace pupil {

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
    const auto perChannel = [&](const std::array<double, 3>& values) {
        return at::tensor(at::ArrayRef<double>(values)).mul(255).to(at::kFloat).to(m_device);
    };
    // Bytes cross to the device, a quarter of what floats would be. The permutation leaves them
    // channels-last.
    return at::stack(views)
        .to(m_device)
        .to(at::kFloat)
        .sub_(perChannel(m_card.normalisation.mean))
        .div_(perChannel(m_card.normalisation.deviation))
        .permute({0, 3, 1, 2});
}

at::Tensor ImageModel::logits(const std::vector<cv::Mat>& pictures, const Pass& pass) {
    return m_network.forward(input(pictures), pass);
}

std::vector<std::vector<float>> ImageModel::infer(const std::vector<cv::Mat>& pictures) {
    const at::NoGradGuard noGradients;
    std::vector<std::vector<float>> rows;
    for (const at::Tensor& row : logits(pictures, {}).cpu().contiguous().unbind()) {
        rows.emplace_back(row.const_data_ptr<float>(), row.const_data_ptr<float>() + row.numel());
    }
    return rows;
}

int ImageModel::inferenceBatchSize() const {
    constexpr int pixelsPerBatch = 16 * 224 * 224;
    return std::clamp(pixelsPerBatch / (m_card.framing.size * m_card.framing.size), 1, 64);
}

Evaluation ImageModel::evaluate(PictureSet& pictures, int loaderThreads, Job& job) {
    const int batchSize = inferenceBatchSize();
    Prefetcher<Batch> batches(
        {.end = (pictures.size() + batchSize - 1) / batchSize, .threads = loaderThreads},
        [&](qint64 number) { return pictures.batchInOrder(number, batchSize); });
    Evaluation evaluation(m_card.classes, m_card.threshold);
    while (evaluation.total() < pictures.size()) {
        job.report(tr("Checking the model"), evaluation.total(), pictures.size());
        const Batch batch = batches.take();
        const auto rows = infer(batch.pictures);
        for (qsizetype i = 0; i < batch.labels.size(); ++i) {
            evaluation.add(batch.labels[i], rows[i]);
        }
    }
    return evaluation;
}

} // namespace pupil
