#include "core/imaging/channels.h"

#include <opencv2/core.hpp>

#include <array>

namespace pupil {

cv::Mat byThrees(const cv::Mat& pixels, const std::function<cv::Mat(const cv::Mat&)>& change) {
    const int count = pixels.channels();
    if (count <= 3) {
        return change(pixels);
    }
    cv::Mat joined;
    for (int first = 0; first < count; first += 3) {
        std::vector<int> taken;
        std::vector<int> given;
        for (int i = 0; i < 3; ++i) {
            taken.insert(taken.end(), {std::min(first + i, count - 1), i});
            if (first + i < count) {
                given.insert(given.end(), {i, first + i});
            }
        }
        cv::Mat three(pixels.size(), CV_MAKETYPE(pixels.depth(), 3));
        cv::mixChannels(pixels, three, taken);
        three = change(three);
        joined.create(three.size(), CV_MAKETYPE(three.depth(), count));
        cv::mixChannels(three, joined, given);
    }
    return joined;
}

cv::Mat compositeOf(const cv::Mat& pixels) {
    if (pixels.channels() <= 3) {
        return pixels;
    }
    // A root mean square: a sum would wash out dense planes, and a mean would dim the spots of sparse ones.
    const std::array<cv::Vec3f, 6> colours{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}};
    cv::Mat shares(pixels.channels(), 3, CV_32F);
    for (int plane = 0; plane < shares.rows; ++plane) {
        *shares.ptr<cv::Vec3f>(plane) = colours.at(plane % colours.size());
    }
    for (int colour = 0; colour < 3; ++colour) {
        shares.col(colour) /= cv::sum(shares.col(colour))[0];
    }
    cv::Mat composite(pixels.size(), CV_32FC3);
    cv::Mat line;
    for (int y = 0; y < pixels.rows; ++y) {
        pixels.row(y).reshape(1, pixels.cols).convertTo(line, CV_32F);
        cv::sqrt(cv::Mat(line.mul(line)) * shares, composite.row(y).reshape(1, pixels.cols));
    }
    return composite;
}

cv::Mat mixOf(const Exposure& exposure) {
    const int planes = exposure.planes();
    const int viewed = std::min(planes, viewedPlanes);
    const int plainRows = (viewed + 2) / 3 * 3;
    cv::Mat mix = cv::Mat::zeros(3 * exposure.passes(), planes + 1, CV_32F);
    for (int row = 0; row < plainRows; ++row) {
        const int part = std::min(row, viewed - 1);
        const cv::Range bin(binStart(part, planes, viewed), binStart(part + 1, planes, viewed));
        mix.row(row).colRange(bin) = 1.0 / bin.size();
    }
    for (int row = plainRows; row < mix.rows; ++row) {
        const Contrast& contrast = exposure.contrasts[(row - plainRows) % exposure.contrasts.size()];
        mix.at<float>(row, contrast.first) += static_cast<float>(contrast.gain);
        mix.at<float>(row, contrast.second) -= static_cast<float>(contrast.otherGain);
        mix.at<float>(row, planes) = static_cast<float>(contrast.offset);
    }
    return mix;
}

} // namespace pupil
