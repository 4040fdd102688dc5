#include "core/vision/export/onnx_check.h"

#include "core/imaging/channels.h"
#include "core/vectors/matrix.h"

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

/// Coloured blotches, finer with each number.
cv::Mat drawnImage(int number, const Framing& framing) {
    cv::Mat noise(2 << number, (2 << number) * framing.exposure.planes(), CV_8U);
    cv::RNG(number + 1).fill(noise, cv::RNG::UNIFORM, 0, 256);
    return byThrees(noise.reshape(framing.exposure.planes()), [&](const cv::Mat& three) {
        cv::Mat image;
        cv::resize(three, image, {framing.size, framing.rows()}, 0, 0, cv::INTER_CUBIC);
        return image;
    });
}

/// OpenCV's own function takes no more than four channels.
cv::Mat blobOf(const std::vector<cv::Mat>& images) {
    const cv::Mat& first = images.front();
    cv::Mat planes;
    for (const cv::Mat& image : images) {
        planes.push_back(cv::Mat(image.reshape(1, static_cast<int>(image.total())).t()));
    }
    planes.convertTo(planes, CV_32F, 1.0 / 255);
    return planes.reshape(1, {static_cast<int>(images.size()), first.channels(), first.rows, first.cols});
}

/// How far rounding alone moves each output. Norms that were fitted to narrow data magnify it on other
/// images.
std::vector<double> roundingOf(cv::dnn::Net& net, const cv::Mat& blob, const cv::Mat& outputs) {
    constexpr double margin = 20;
    std::vector<double> largest(outputs.total());
    for (const double bits : {-1, 1, 2}) {
        net.setInput(blob * (1 + bits * std::numeric_limits<float>::epsilon()));
        const cv::Mat nudged = net.forward();
        for (size_t i = 0; i < largest.size(); ++i) {
            largest[i] = std::max(largest[i], margin * std::abs(rowOf(nudged, 0)[i] - rowOf(outputs, 0)[i]));
        }
    }
    return largest;
}

} // namespace

double checkOnnx(const QByteArray& bytes, const Classifier& classifier, Job& job) {
    constexpr int images = 4;
    cv::dnn::Net net = cv::dnn::readNetFromONNX(bytes.constData(), bytes.size());
    const Framing& framing = classifier.card().framing;
    const Classifier::Reader reader(classifier);
    double largest = 0;
    for (int number = 0; number < images; ++number) {
        job.report(tr("Checking the export"), number, images);
        Views views{.images = {drawnImage(number, framing)}};
        if (framing.tile > 0) {
            views.images.push_back(drawnImage(number + 1, framing));
            views.tiles.resize(2);
        }
        const cv::Mat blob = blobOf(views.images);
        net.setInput(blob);
        const cv::Mat theirs = net.forward().clone();
        const Prediction answer = reader.read(views).prediction;
        const QList<double> ours = answer.value ? QList{*answer.value} : answer.probabilities;
        std::vector<double> rounding; // it takes three passes, and is seldom needed
        for (int i = 0; i < ours.size(); ++i) {
            const double difference = std::abs(rowOf(theirs, 0)[i] - ours[i]);
            largest = std::max(largest, difference);
            // A probability also as a share, or a wrong graph could hide among those that are near 0 or 1.
            const std::optional<Scale>& scale = classifier.card().scale;
            const double allowed = scale ? 1e-3 * scale->deviation + 1e-4 * std::abs(ours[i])
                                         : std::min(1e-3, 0.05 * ours[i] + 1e-7);
            if (difference <= allowed) {
                continue;
            }
            if (rounding.empty()) {
                rounding = roundingOf(net, blob, theirs);
            }
            if (std::isnan(difference) || difference > rounding[i]) {
                throw Error(fill(tr("The export was not written, because it gives %1 where Pupil gives %2."),
                                 double{rowOf(theirs, 0)[i]}, ours[i]),
                            tr("Export the weights as safetensors, and report this."), Error::Kind::Failure);
            }
        }
    }
    return largest;
}

} // namespace pupil
