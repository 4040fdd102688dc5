#include "core/imaging/planes.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/imaging/transparency.h"

#include <numeric>
#include <ranges>

namespace pupil::codec {
namespace {

/// As floats of its own.
cv::Mat channelOf(const Stored& stored, int channel) {
    if (channel >= stored.depth.channels) {
        throw Error(fill(tr("The file has no channel %1: it has %2."), channel + 1, stored.depth.channels),
                    tr("Use files with the same pages and channels, or pick others."));
    }
    cv::Mat plane;
    if (stored.plane) {
        plane = stored.plane(channel);
    } else {
        cv::extractChannel(stored.pixels, plane, channel);
    }
    plane.convertTo(plane, CV_32F);
    return plane;
}

/// NaN becomes black.
cv::Mat exposed(cv::Mat plane, IntensityRange range) {
    const double gain = 255 / (range.high - range.low);
    for (float& value : std::span(plane.ptr<float>(), plane.total())) {
        const double level = (value - range.low) * gain;
        value = level > 0 ? static_cast<float>(std::min(level, 255.0)) : 0;
    }
    return plane;
}

cv::Mat mixed(const Stored& stored, const Exposure& exposure) {
    const IntensityRange whole{.high = stored.depth.full};
    const IntensityRange range = stored.depth.isDeep() ? exposure.range.value_or(whole) : whole;
    const QList<int> channels = stored.depth.channelsFor(exposure);
    std::map<int, cv::Mat> planes;
    for (const int channel : channels) {
        if (channel != darkChannel && !planes.contains(channel)) {
            planes[channel] = exposed(channelOf(stored, channel), range);
        }
    }
    std::vector<cv::Mat> used;
    std::ranges::copy(planes | std::views::values, std::back_inserter(used));
    flattenPlanes(used, stored.opacity, exposure.isLiteral);
    std::vector<cv::Mat> colours;
    const cv::Size size = planes.begin()->second.size();
    for (const int channel : channels) {
        colours.push_back(channel == darkChannel ? cv::Mat(cv::Mat::zeros(size, CV_32F)) : planes[channel]);
        if (colours.back().size() != size) {
            throw Error(tr("The picked pages differ in size."), tr("Pick pages of one size, or only one."));
        }
    }
    cv::Mat pixels;
    cv::merge(colours, pixels);
    return pixels;
}

} // namespace

cv::Mat develop(const Stored& stored, const Exposure& exposure) {
    cv::Mat pixels =
        stored.pixels.empty() || !exposure.channels.isEmpty() ? mixed(stored, exposure) : stored.pixels;
    pixels.convertTo(pixels, exposure.range ? CV_32F : CV_8U);
    return pixels;
}

std::vector<float> sampleOfChannel(const Stored& stored, int channel) {
    constexpr int most = 1 << 14;
    const cv::Mat plane = channelOf(stored, channel);
    const auto total = static_cast<int>(plane.total());
    Random random{1}; // a fixed stride would see one colour of a sensor's mosaic
    std::vector<float> values;
    for (int i = 0; i < std::min(total, most); ++i) {
        if (const float value = plane.ptr<float>()[total <= most ? i : random.below(total)];
            std::abs(value) < 1e29F) {
            values.push_back(value);
        }
    }
    std::ranges::sort(values);
    return values;
}

QList<Depth::Span> spansOf(const Stored& stored) {
    QList<Depth::Span> spans(std::min(stored.depth.channels, surveyedChannels));
    for (int channel = 0; channel < spans.size(); ++channel) {
        if (const std::vector<float> values = sampleOfChannel(stored, channel); !values.empty()) {
            const size_t tail = values.size() / 1000;
            spans[channel] = {.low = values[tail],
                              .mean = std::reduce(values.begin(), values.end(), 0.0) /
                                      static_cast<double>(values.size()),
                              .high = values[values.size() - 1 - tail]};
        }
    }
    return spans;
}

} // namespace pupil::codec
