#include "core/tasks/generate/predictor.h"

#include "core/nn/architecture.h"
#include "core/nn/weights.h"
#include "core/task/model_file.h"
#include "core/task/registry.h"
#include "core/tasks/generate/painting.h"
#include "core/training/recipe.h"

#include <bit>

namespace pupil {
namespace {

Error answersNoQuestions() {
    return {tr("This model makes images, and answers no questions."), tr("Use the command generate."),
            Error::Kind::Unsupported};
}

} // namespace

QJsonObject toMetadata(const GeneratorCard& card) {
    return metadataFor(generateKey, {{"size", card.size}, {"grey", card.isGrey}});
}

ImageGenerator::ImageGenerator(const QByteArray& fileBytes) {
    const TensorFile file = parseTensors(fileBytes);
    const QJsonValue json = descriptionIn(file.metadata).json;
    m_card = {.size = json["size"].toInt(), .isGrey = json["grey"].toBool()};
    if (m_card.size < smallestSize || m_card.size > largestGenerated ||
        !std::has_single_bit(static_cast<unsigned>(m_card.size))) {
        throw damagedDescription();
    }
    m_network = networkFor(m_card);
    copyWeights(file.tensors, stateOf(*m_network), "DCGAN");
}

const TaskDefinition& ImageGenerator::task() const {
    return taskNamed(generateKey);
}

Evaluation ImageGenerator::evaluate(DataSource& /*source*/, std::optional<Split> /*only*/,
                                    Job& /*job*/) const {
    throw answersNoQuestions().about(m_path);
}

Summary ImageGenerator::predict(const PredictRequest& /*request*/, Job& /*job*/) const {
    throw answersNoQuestions().about(m_path);
}

void ImageGenerator::save(const QString& path) const {
    writeTensors(path, {.tensors = stateOf(*m_network), .metadata = toMetadata(m_card)});
}

std::vector<cv::Mat> ImageGenerator::samples(qint64 first, int count, Job& job) const {
    return paint(*m_network, noiseOfSamples(first, count), job);
}

std::vector<cv::Mat> ImageGenerator::between(qint64 from, qint64 to, int count, Job& job) const {
    // Along an arc: the middle of a straight line is shorter than any noise that training has seen.
    const at::Tensor start = noiseOfSamples(from, 1);
    const at::Tensor end = noiseOfSamples(to, 1);
    const double angle =
        std::acos(std::clamp(at::cosine_similarity(start, end).item<double>(), -0.9999, 0.9999));
    const at::Tensor shares = at::linspace(0, 1, count).unsqueeze(1);
    return paint(*m_network,
                 (((1 - shares) * angle).sin() * start + (shares * angle).sin() * end) / std::sin(angle),
                 job);
}

cv::Mat gridOf(const std::vector<cv::Mat>& images, int columns) {
    constexpr int gap = 2;
    const auto count = static_cast<int>(images.size());
    columns = columns > 0 ? columns : static_cast<int>(std::ceil(std::sqrt(count)));
    const int side = images.front().rows;
    cv::Mat grid(ceilDivide(count, columns) * (side + gap) - gap, columns * (side + gap) - gap, CV_8UC3,
                 cv::Scalar::all(128));
    for (int i = 0; i < count; ++i) {
        images[i].copyTo(grid(cv::Rect(i % columns * (side + gap), i / columns * (side + gap), side, side)));
    }
    return grid;
}

} // namespace pupil
