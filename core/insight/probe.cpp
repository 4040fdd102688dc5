#include "core/insight/probe.h"

#include "core/imaging/channels.h"
#include "core/vectors/matrix.h"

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

Picture changed(const Picture& picture, const Question& question, const Normalisation& normalisation) {
    const auto& mean = normalisation.mean;
    cv::Mat pixels = picture.pixels.clone();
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

/// Dark and clear where there is no heat, so that the hot parts stand out on any picture.
cv::Mat coloured(const cv::Mat& heat) {
    cv::Mat levels;
    cv::resize(heat, levels, {224, 224}, 0, 0, cv::INTER_CUBIC);
    levels.convertTo(levels, CV_8U, 255);
    cv::Mat colours;
    cv::applyColorMap(levels, colours, cv::COLORMAP_INFERNO);
    cv::cvtColor(colours, colours, cv::COLOR_BGR2RGBA);
    cv::insertChannel(cv::Mat(levels * 0.15 + 105), colours, 3);
    return colours;
}

} // namespace

Probe::Probe(Classifier classifier, QString path)
    : m_classifier(std::move(classifier)), m_path(std::move(path)),
      m_picture(decodePicture(m_path,
                              m_classifier.card().framing.needsAllPixels()
                                  ? 0
                                  : std::max(800, 4 * m_classifier.card().framing.size),
                              m_classifier.card().framing.exposure)) {}

Reply Probe::ask(const Question& question) const {
    ModelCard card = m_classifier.card();
    card.framing.region = question.crop == Question().crop ? card.framing.region : QRectF();
    // An unchanged picture goes the way that it does in a prediction, and so gets the same answer.
    const Views views = question.changesPicture()
                            ? viewsOf(changed(m_picture, question, card.normalisation), card, question.looks)
                            : viewsOf(m_path, card, question.looks);
    const auto [prediction, vector, tiles] = Classifier::Reader(m_classifier).read(views);
    const int label = card.normal ? 1 : question.label.value_or(prediction.best());

    const bool isOfSlide = m_picture.part && !question.changesPicture();
    const cv::Size size = isOfSlide ? cv::Size(m_picture.fullSize.width(), m_picture.fullSize.height())
                                    : m_picture.pixels.size();
    const cv::Rect kept = pixelsOf(question.crop, size);
    const QRectF seen = QRectF(tiles.value(label, regionIn(card.framing.region, {kept.width, kept.height})))
                            .translated(kept.x, kept.y);
    const cv::Vec2d shown = shownPart(card.framing, seen.width() / seen.height());
    QRectF area(0, 0, seen.width() * shown[0] / size.width, seen.height() * shown[1] / size.height);
    area.moveCenter({seen.center().x() / size.width, seen.center().y() / size.height});
    const cv::Mat& view = views.pictures[tiles.isEmpty() ? 0 : views.tiles.indexOf(tiles[label])];
    return {.prediction = prediction,
            .vector = vector,
            .label = label,
            .heat = coloured(m_classifier.heatOf(view, label)),
            .heatArea = area,
            .isPart = card.framing.needsAllPixels()};
}

void Probe::saveWithHeat(const Reply& reply, const QString& path) const {
    const cv::Size size = m_picture.pixels.size();
    const QRectF& area = reply.heatArea;
    const cv::Matx23d placing(area.width() * size.width / reply.heat.cols, 0, area.left() * size.width, 0,
                              area.height() * size.height / reply.heat.rows, area.top() * size.height);
    cv::Mat heat;
    cv::warpAffine(reply.heat, heat, placing, size);
    cv::Mat opacity;
    cv::extractChannel(heat, opacity, 3);
    opacity.convertTo(opacity, CV_32F, 1.0 / 255);
    cv::cvtColor(heat, heat, cv::COLOR_RGBA2RGB);
    cv::Mat blend;
    cv::blendLinear(heat, asBytes(m_picture.pixels), opacity, cv::Mat(1 - opacity), blend);
    if (reply.isPart) {
        cv::rectangle(blend, pixelsOf(area, size), {255, 200, 0}, 1 + size.width / 500);
    }
    savePicture(blend, path);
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
