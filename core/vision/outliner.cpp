#include "core/vision/outliner.h"

#include "core/annotations/masks.h"
#include "core/device/page_pool.h"
#include "core/imaging/channels.h"
#include "core/imaging/decode.h"
#include "core/nn/architecture.h"
#include "core/nn/sam/sam.h"
#include "core/nn/sam/sam_weights.h"
#include "core/task/matrices.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

at::Tensor samInputOf(const Image& image) {
    const Normalisation usual;
    const auto perColour = [](const std::array<double, 3>& values) {
        return (at::tensor(at::ArrayRef<double>(values)) * 255).to(at::kFloat).view({1, 3, 1, 1});
    };
    const cv::Mat colours = compositeOf(image.pixels).clone();
    const at::Tensor pixels = stackOf({&colours, 1}, at::kCPU).permute({0, 3, 1, 2});
    return (at::_upsample_bilinear2d_aa(pixels, {SamEncoder::side, SamEncoder::side}, false).to(at::kFloat) -
            perColour(usual.mean)) /
           perColour(usual.deviation);
}

std::vector<SamDecoder::Point> pointsOf(const OutlinePrompt& prompt, QSize image) {
    using enum SamDecoder::Mark;
    const QRectF whole({}, image);
    std::vector<SamDecoder::Point> points;
    const auto add = [&](const QList<QPointF>& places, SamDecoder::Mark mark) {
        for (const QPointF place : places) {
            if (!whole.contains(place) || !std::isfinite(place.manhattanLength())) {
                throw Error(fill(tr("The point %1,%2 lies outside the image's %3 x %4 pixels."), place.x(),
                                 place.y(), image.width(), image.height()),
                            tr("Count pixels from the top left corner of the upright image."),
                            Error::Kind::Mismatch);
            }
            points.push_back({.x = place.x() * SamEncoder::side / image.width(),
                              .y = place.y() * SamEncoder::side / image.height(),
                              .mark = mark});
        }
    };
    add(prompt.inside, Inside);
    add(prompt.outside, Outside);
    if (!prompt.box.isNull()) {
        const QRectF box = prompt.box.intersects(whole) ? prompt.box & whole : prompt.box;
        add({box.topLeft()}, TopLeft);
        add({box.bottomRight()}, BottomRight);
    }
    return points;
}

/// Only the part that has any of the mask is enlarged.
Mask maskOfLogits(const cv::Mat& logits, QSize image) {
    const double across = 1.0 * image.width() / logits.cols;
    const double down = 1.0 * image.height() / logits.rows;
    const QRect cells = boundsOf(maskOf(cv::Mat1b(logits > 0)));
    if (cells.isEmpty()) {
        return {};
    }
    const QRect area = QRectF((cells.x() - 1) * across, (cells.y() - 1) * down, (cells.width() + 2) * across,
                              (cells.height() + 2) * down)
                           .toAlignedRect() &
                       QRect({}, image);
    cv::Mat shown;
    cv::warpAffine(logits, shown,
                   cv::Matx23d(1 / across, 0, (area.x() + 0.5) / across - 0.5, 0, 1 / down,
                               (area.y() + 0.5) / down - 0.5),
                   {area.width(), area.height()}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                   cv::BORDER_REPLICATE);
    return maskOf(cv::Mat1b(shown > 0), area.topLeft());
}

} // namespace

struct Outliner::State {
    struct Sam {
        explicit Sam(const TensorMap& weights) : encoder(weights), decoder(weights) {}

        SamEncoder encoder;
        SamDecoder decoder;
    };

    struct SeenImage {
        QString file;
        Exposure exposure;
        QSize size;
        SamEmbedding embedding;
    };

    [[nodiscard]] std::optional<SeenImage> find(const QString& file, const Exposure& exposure) {
        const std::scoped_lock lock(mutex);
        const auto own = std::ranges::find_if(
            seen, [&](const SeenImage& image) { return image.file == file && image.exposure == exposure; });
        return own == seen.end() ? std::nullopt : std::optional(*own);
    }

    [[nodiscard]] const Sam& model(Job& job) {
        const std::scoped_lock lock(loading);
        if (!sam) {
            sam =
                std::make_unique<Sam>(parseTensors(readTensorFile(fetchWeights(samWeights(), job))).tensors);
        }
        return *sam;
    }

    SeenImage lookAt(const QString& file, const Exposure& exposure, Job& job) {
        if (const std::optional<SeenImage> known = find(file, exposure)) {
            return *known;
        }
        const Image image = decodeImage(file, 2 * SamEncoder::side, exposure);
        const KeepPages pages;
        const SeenImage own{.file = file,
                            .exposure = exposure,
                            .size = image.fullSize,
                            .embedding = model(job).encoder.embed(samInputOf(image), job)};
        constexpr qsizetype mostKept = 6;
        const std::scoped_lock lock(mutex);
        seen = QList{own} + seen.mid(0, mostKept - 1);
        return own;
    }

    std::mutex mutex;
    QList<SeenImage> seen; ///< The latest first.
    std::mutex loading;
    std::unique_ptr<Sam> sam;
};

Outliner::Outliner() : m_state(std::make_unique<State>()) {}
Outliner::~Outliner() = default;

void Outliner::prepare(const QString& file, const Exposure& exposure, Job& job) {
    m_state->lookAt(file, exposure, job);
}

bool Outliner::isPrepared(const QString& file, const Exposure& exposure) const {
    return m_state->find(file, exposure).has_value();
}

Mask Outliner::outline(const QString& file, const Exposure& exposure, const OutlinePrompt& prompt,
                       Job& job) try {
    if (prompt.inside.isEmpty() && prompt.box.isEmpty()) {
        throw Error(tr("Nothing says which object is meant."),
                    tr("Give a point on it (--point) or a box around it (--box)."), Error::Kind::Missing);
    }
    if (!isPrepared(file, exposure)) { // before the download and the slow part
        std::ignore = pointsOf(prompt, decodeImage(file, 1, exposure).fullSize);
    }
    const State::SeenImage image = m_state->lookAt(file, exposure, job);
    return maskOfLogits(
        toMatrix(m_state->model(job).decoder.maskOf(image.embedding, pointsOf(prompt, image.size))),
        image.size);
} catch (const Error& error) {
    throw error.kind() == Error::Kind::Mismatch && error.file().isEmpty() ? error.about(file) : error;
}

} // namespace pupil
