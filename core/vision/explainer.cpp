#include "core/vision/explainer.h"

#include "core/imaging/channels.h"
#include "core/vectors/matrix.h"
#include "core/vision/heat_map.h"
#include "core/vision/vision_task.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

/// At least one pixel, and none outside.
cv::Rect pixelsOf(const QRectF& part, cv::Size size) {
    const int left = std::clamp(cvRound(part.left() * size.width), 0, size.width - 1);
    const int top = std::clamp(cvRound(part.top() * size.height), 0, size.height - 1);
    return {left, top, std::clamp(cvRound(part.right() * size.width) - left, 1, size.width - left),
            std::clamp(cvRound(part.bottom() * size.height) - top, 1, size.height - top)};
}

Image changed(const Image& image, const Question& question, const Normalisation& normalisation) {
    const auto& mean = normalisation.mean;
    cv::Mat pixels = image.pixels.clone();
    for (const QRectF& cover : question.covers) {
        const cv::Mat covered = pixels(pixelsOf(cover, pixels.size()));
        byThrees(covered,
                 [&](const cv::Mat& three) { // zero to the network
                     return cv::Mat(three.size(), three.type(), cv::Scalar(mean[0], mean[1], mean[2]) * 255);
                 })
            .copyTo(covered);
    }
    pixels = pixels(pixelsOf(question.crop, pixels.size())).clone();
    return {.pixels = pixels, .fullSize = {pixels.cols, pixels.rows}};
}

cv::Mat smoothed(const cv::Mat& heat) {
    cv::Mat levels;
    cv::resize(heat, levels, {224, 224}, 0, 0, cv::INTER_CUBIC);
    return levels;
}

} // namespace

Explainer::Explainer(Classifier classifier, QString path)
    : m_classifier(std::move(classifier)), m_path(std::move(path)),
      m_image(decodeImage(m_path,
                          m_classifier.card().framing.needsAllPixels()
                              ? 0
                              : std::max(800, 4 * m_classifier.card().framing.size),
                          m_classifier.card().framing.exposure)) {}

Reply Explainer::ask(const Question& question) const {
    ModelCard card = m_classifier.card();
    card.framing.region = question.crop == Question().crop ? card.framing.region : QRectF();
    // An unchanged image goes the way that it does in a prediction, and so gets the same answer.
    const Views views = question.changesImage()
                            ? viewsOf(changed(m_image, question, card.normalisation), card, question.looks)
                            : viewsOf(m_path, card, question.looks);
    const auto [prediction, vector, tiles] = Classifier::Reader(m_classifier).read(views);
    const int label = card.definition().soughtClass().value_or(question.label.value_or(prediction.best()));

    const bool isOfSlide = m_image.part && !question.changesImage();
    const cv::Size size =
        isOfSlide ? cv::Size(m_image.fullSize.width(), m_image.fullSize.height()) : m_image.pixels.size();
    const cv::Rect kept = pixelsOf(question.crop, size);
    const QRect seen = tiles.value(label, regionIn(card.framing.region, {kept.width, kept.height}))
                           .translated(kept.x, kept.y);
    const QRectF shown = Pipeline(card.framing)
                             .transformOf(seen)
                             .inverted()
                             .map(QRectF(0, 0, card.framing.size, card.framing.rows()));
    const QRectF area(shown.x() / size.width, shown.y() / size.height, shown.width() / size.width,
                      shown.height() / size.height);
    const cv::Mat& view = views.images[tiles.isEmpty() ? 0 : views.tiles.indexOf(tiles[label])];
    return {.prediction = prediction,
            .vector = vector,
            .label = label,
            .heat = smoothed(m_classifier.heatOf(view, label)),
            .heatArea = area,
            .isPart = card.framing.needsAllPixels()};
}

void Explainer::saveWithHeat(const Reply& reply, const QString& path) const {
    const cv::Size size = m_image.pixels.size();
    const QRectF& area = reply.heatArea;
    const cv::Matx23d placing(area.width() * size.width / reply.heat.cols, 0, area.left() * size.width, 0,
                              area.height() * size.height / reply.heat.rows, area.top() * size.height);
    cv::Mat heat;
    cv::warpAffine(heatColours(reply.heat), heat, placing, size);
    cv::Mat opacity;
    cv::extractChannel(heat, opacity, 3);
    opacity.convertTo(opacity, CV_32F, 1.0 / 255);
    cv::cvtColor(heat, heat, cv::COLOR_RGBA2RGB);
    cv::Mat blend;
    cv::blendLinear(heat, asBytes(m_image.pixels), opacity, cv::Mat(1 - opacity), blend);
    if (reply.isPart) {
        cv::rectangle(blend, pixelsOf(area, size), {255, 200, 0}, 1 + size.width / 500);
    }
    saveImage(blend, path);
}

QList<Likeness> nearestInTraining(const cv::Mat& vector, const Outputs& outputs, const Dataset& dataset,
                                  int count) {
    const cv::Mat cosines = dots(vector, outputs.vectors);
    QList<Likeness> all;
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& item = dataset.items[i];
        if (const int row = outputs.rowOf(item); row >= 0 && item.isUsed() && item.split == Split::Train) {
            all.append({.item = i, .cosine = cosines.at<float>(row)});
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Likeness::cosine);
    return all.mid(0, count);
}

} // namespace pupil
