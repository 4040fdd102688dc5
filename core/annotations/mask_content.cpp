#include "core/annotations/mask_content.h"

#include "core/base/partition.h"

#include <QHash>
#include <QSet>

#include <opencv2/imgproc.hpp>

#include <span>

namespace pupil {
namespace {

/// One number for each pixel's colour, of at most 512 x 512 pixels that are picked and not blended.
cv::Mat1i coloursIn(const cv::Mat& pixels) {
    constexpr int side = 512;
    cv::Mat picked;
    cv::resize(pixels, picked, {std::min(side, pixels.cols), std::min(side, pixels.rows)}, 0, 0,
               cv::INTER_NEAREST);
    cv::Mat1i colours(picked.size());
    for (int y = 0; y < picked.rows; ++y) {
        std::ranges::transform(std::span(picked.ptr<cv::Vec3b>(y), picked.cols), colours[y],
                               [](const cv::Vec3b& own) { return own[0] << 16 | own[1] << 8 | own[2]; });
    }
    return colours;
}

/// Black and white, as they are after smoothing or JPEG.
bool isSoftlyBinary(const QHash<int, int>& counts) {
    std::array<int, 3> tones{};
    for (const auto& [colour, count] : counts.asKeyValueRange()) {
        const auto [low, high] = std::minmax({colour >> 16, colour >> 8 & 255, colour & 255});
        tones.at(high < 24 ? 0 : low > 231 ? 2 : 1) += count;
    }
    return tones[1] < std::min(tones[0], tones[2]);
}

} // namespace

MaskContent maskContentOf(const cv::Mat& pixels) {
    const cv::Mat1i colours = coloursIn(pixels);
    QHash<int, int> counts;
    QHash<int, int> inner; // pixels that equal those to their left and above
    Partition areas(static_cast<int>(colours.total()));
    for (int y = 0, at = 0; y < colours.rows; ++y) {
        for (int x = 0; x < colours.cols; ++x, ++at) {
            const bool left = x > 0 && colours(y, x - 1) == colours(y, x);
            const bool above = y > 0 && colours(y - 1, x) == colours(y, x);
            areas.join(at, left ? at - 1 : at);
            areas.join(at, above ? at - colours.cols : at);
            ++counts[colours(y, x)];
            inner[colours(y, x)] += static_cast<int>(left && above);
        }
    }
    const int background = std::ranges::max_element(counts).key();
    const auto sumOf = [background](const QHash<int, int>& all) {
        return std::reduce(all.begin(), all.end()) - all[background];
    };
    const auto fills = [&](int colour) { return 3 * inner[colour] > counts[colour]; };
    QSet<int> filled;
    for (int at = 0; const int colour : colours) {
        filled << areas.find(fills(colour) ? at : 0);
        ++at;
    }
    const bool isBinary = isSoftlyBinary(counts);
    double darkest = 0;
    double brightest = 0;
    cv::minMaxLoc(pixels.reshape(1), &darkest, &brightest);
    const auto values = static_cast<int>(std::ranges::count_if(counts.keys(), fills));
    constexpr int fewValues = 4; // a crack is too thin to have an inside
    return {.isFlat = counts.size() <= fewValues || 2 * sumOf(inner) > sumOf(counts) || isBinary,
            .isDim = values > 1 && darkest <= 1 && brightest < 40,
            .isWhiteOnBlack = isBinary && background == 0,
            .values = isBinary && counts.size() > 64 ? 2 : values,
            .areas = static_cast<int>(filled.size())};
}

} // namespace pupil
