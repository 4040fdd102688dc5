#include "core/tasks/generation/picture_generator.h"

#include "core/models/weights.h"
#include "core/tasks/generation/painting.h"
#include "core/tasks/model_file.h"
#include "core/training/recipe.h"

#include <bit>

namespace pupil {

QJsonObject toMetadata(const GeneratorCard& card) {
    return metadataFor(TaskKind::Generate, {{"size", card.size}, {"grey", card.isGrey}});
}

GeneratorCard generatorCardFromMetadata(const QJsonObject& metadata) {
    const ModelDescription description = descriptionIn(metadata);
    requireModelFor(TaskKind::Generate, description.task);
    const GeneratorCard card{.size = description.json["size"].toInt(),
                             .isGrey = description.json["grey"].toBool()};
    if (card.size < smallestSize || card.size > largestGenerated ||
        !std::has_single_bit(static_cast<unsigned>(card.size))) {
        throw damagedDescription();
    }
    return card;
}

PictureGenerator::PictureGenerator(const QByteArray& fileBytes) {
    const TensorFile file = parseTensors(fileBytes);
    m_card = generatorCardFromMetadata(file.metadata);
    m_network = networkFor(m_card);
    copyWeights(file.tensors, stateOf(*m_network), "DCGAN");
}

void PictureGenerator::save(const QString& path) const {
    writeTensors(path, {.tensors = stateOf(*m_network), .metadata = toMetadata(m_card)});
}

std::vector<cv::Mat> PictureGenerator::samples(qint64 first, int count, Job& job) const {
    return paint(*m_network, noiseOfSamples(first, count), job);
}

std::vector<cv::Mat> PictureGenerator::between(qint64 from, qint64 to, int count, Job& job) const {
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

cv::Mat gridOf(const std::vector<cv::Mat>& pictures, int columns) {
    constexpr int gap = 2;
    const auto count = static_cast<int>(pictures.size());
    columns = columns > 0 ? columns : static_cast<int>(std::ceil(std::sqrt(count)));
    const int side = pictures.front().rows;
    cv::Mat grid(ceilDivide(count, columns) * (side + gap) - gap, columns * (side + gap) - gap, CV_8UC3,
                 cv::Scalar::all(128));
    for (int i = 0; i < count; ++i) {
        pictures[i].copyTo(
            grid(cv::Rect(i % columns * (side + gap), i / columns * (side + gap), side, side)));
    }
    return grid;
}

} // namespace pupil
