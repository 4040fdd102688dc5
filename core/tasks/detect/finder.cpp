#include "core/tasks/detect/finder.h"

#include "core/annotations/boxes.h"
#include "core/vision/dense/windows.h"
#include "core/vision/views.h"

namespace pupil {
namespace {

/// Where the centres lie that a window answers for.
QRectF coreOf(const QRect& part, QSize image, const Framing& framing) {
    const double margin = marginOfTiles(framing);
    const QRectF own(part);
    return own.adjusted(own.left() > 0 ? margin : 0, own.top() > 0 ? margin : 0,
                        own.right() < image.width() ? -margin : 0,
                        own.bottom() < image.height() ? -margin : 0);
}

/// Whether seeing all of the image at once would change the objects' size by more than training has.
bool isOffScale(QSize image, const DetectorCard& card) {
    if (!card.sameScale) {
        return false;
    }
    const double ratio = std::max(static_cast<double>(image.width()) / card.sameScale->tile,
                                  static_cast<double>(image.height()) / card.sameScale->tileHeight());
    return ratio > offScale || ratio < 1 / offScale;
}

/// The mean score of the objects, drawn toward the threshold where they are few.
double confidenceIn(const QList<Box>& boxes, double threshold) {
    double sum = 0;
    const QList<Box> counted = scoringAtLeast(boxes, threshold);
    for (const Box& box : counted) {
        sum += box.score - threshold;
    }
    return sum / static_cast<double>(counted.size() + 1);
}

} // namespace

QList<Box> boxesFoundIn(const at::Tensor& decoded, const QRect& part, QSize image, const Framing& framing,
                        double repeatIou) {
    const at::Tensor cells = decoded.flatten(1).t().cpu().contiguous();
    if (!cells.isfinite().all().item<bool>()) {
        throw answersAreNoNumbers();
    }
    const Transform back = Pipeline(framing).transformOf(part).inverted();
    const QRectF core = coreOf(part, image, framing);
    const auto values = cells.accessor<float, 2>();
    QList<Box> boxes;
    for (int64_t cell = 0; cell < values.size(0); ++cell) {
        const auto row = values[cell];
        for (int64_t output = DetectionNetwork::sides; output < values.size(1); ++output) {
            if (row[output] >= leastScore) {
                boxes.append({.label = static_cast<int>(output - DetectionNetwork::sides),
                              .area = back.map(QRectF(QPointF(row[0], row[1]), QPointF(row[2], row[3]))) &
                                      QRectF({}, image),
                              .score = row[output]});
            }
        }
    }
    boxes.removeIf([](const Box& box) { return box.area.isEmpty(); });
    boxes = withoutRepeats(boxes, repeatIou);
    boxes.removeIf([&](const Box& box) { return !core.contains(box.area.center()); });
    return boxes;
}

Image Finder::decode(const QString& file) const {
    const DetectorCard& card = m_network->card();
    const Image image = Pipeline(card.framing).decode(file);
    std::ignore = windowsIn(image.fullSize, card.sameScale.value_or(card.framing));
    return isOffScale(image.fullSize, card) && image.pixels.cols < image.fullSize.width()
               ? decodeImage(file, 0, card.framing.exposure)
               : image;
}

at::Tensor Finder::decodedOf(const cv::Mat& input) {
    const at::NoGradGuard noGradients;
    return m_network->decoded(m_network->forward(m_network->inputOf({input}), {.packed = &m_packed}))[0];
}

QList<Box> Finder::boxesIn(const Image& image, const Framing& framing, Job& job) {
    const Pipeline pipeline(framing);
    const QList<QRect> parts = windowsIn(image.fullSize, framing);
    QList<Box> boxes;
    for (const QRect& part : parts) {
        job.yield();
        boxes += boxesFoundIn(decodedOf(pipeline.render(pipeline.presize(image, part))), part, image.fullSize,
                              framing, m_network->card().repeatIou);
    }
    return parts.size() > 1 ? withoutRepeats(boxes, m_network->card().repeatIou) : boxes;
}

Prediction Finder::find(const Image& image, Job& job) {
    const DetectorCard& card = m_network->card();
    Prediction answer{.note = noteOn(image.depth, card.framing.exposure), .size = image.fullSize};
    QList<Box>& boxes = answer.objects.emplace(boxesIn(image, card.framing, job));
    if (card.sameScale && isOffScale(image.fullSize, card)) {
        // It may show the same view at another resolution, or more or less at the same.
        const QList<Box> others = boxesIn(image, *card.sameScale, job);
        const bool keepsScale = confidenceIn(others, card.threshold) > confidenceIn(boxes, card.threshold);
        boxes = keepsScale ? others : boxes;
        answer.note = (answer.note + u' ' + tr("The image has another size than those of training.") + u' ' +
                       (keepsScale ? tr("Its objects were taken to have as many pixels as theirs.")
                                   : tr("It was taken to show as much as they do.")))
                          .trimmed();
    }
    return answer;
}

} // namespace pupil
