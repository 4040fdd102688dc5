#include "core/imaging/planes.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/imaging/channels.h"
#include "core/imaging/decode.h"
#include "core/imaging/transparency.h"

#include <opencv2/imgproc.hpp>

#include <bit>
#include <numeric>

namespace pupil::codec {
namespace {

/// NaN becomes black.
cv::Mat exposed(cv::Mat plane, IntensityRange range) {
    const double gain = 255 / (range.high - range.low);
    for (float& value : std::span(plane.ptr<float>(), plane.total())) {
        const double level = (value - range.low) * gain;
        value = level > 0 ? static_cast<float>(std::min(level, 255.0)) : 0;
    }
    return plane;
}

/// Bands of another resolution are stretched to the first.
cv::Mat inSize(cv::Mat plane, cv::Size size) {
    if (plane.size() != size) {
        cv::resize(plane, plane, size, 0, 0, plane.cols > size.width ? cv::INTER_AREA : cv::INTER_LINEAR);
    }
    return plane;
}

void requireRoom(const cv::Mat& plane, int planes) {
    if (constexpr qint64 limit = 3 * pixelLimit; static_cast<qint64>(plane.total()) * planes > limit) {
        throw Error(fill(tr("The image has %1 channels of %2 x %3, over the limit of %4 million values."),
                         planes, plane.cols, plane.rows, limit / 1'000'000),
                    tr("Pick fewer channels, or cut it into parts."), Error::Kind::OverLimit);
    }
}

cv::Mat mixed(const Stored& stored, const Exposure& exposure) {
    const QList<int> channels = stored.depth.channelsFor(exposure);
    const QList<IntensityRange> ranges = stored.depth.rangesFor(exposure);
    const auto count = static_cast<int>(channels.size());
    const int parts = exposure.planes();
    std::vector<cv::Mat> planes(parts);
    cv::Mat level;
    int last = darkChannel;
    for (int part = 0; part < parts; ++part) {
        const int first = binStart(part, count, parts);
        const int end = binStart(part + 1, count, parts);
        for (int i = first; i < end; ++i) {
            if (channels[i] == darkChannel) {
                continue;
            }
            if (std::exchange(last, channels[i]) != channels[i]) {
                const cv::Mat own = exposed(channelOf(stored, channels[i]), ranges[i]);
                requireRoom(own, parts);
                level = level.empty() ? own : inSize(own, level.size());
            }
            planes[part] = planes[part].empty() ? cv::Mat(level / (end - first))
                                                : cv::Mat(planes[part] + level / (end - first));
        }
    }
    std::vector<cv::Mat> lit;
    std::ranges::remove_copy_if(planes, std::back_inserter(lit), &cv::Mat::empty);
    flattenPlanes(lit, stored.opacity, exposure.isLiteral);
    for (auto next = lit.begin(); cv::Mat& plane : planes) {
        plane = plane.empty() ? cv::Mat(cv::Mat::zeros(level.size(), CV_32F)) : *next++;
    }
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
}

bool isValue(float value) {
    return std::abs(value) < 1e29F;
}

std::vector<float> sampleOf(const cv::Mat& plane) {
    constexpr int most = 1 << 14;
    const auto total = static_cast<int>(plane.total());
    Random random{1}; // a fixed stride would see one colour of a sensor's mosaic
    std::vector<float> values;
    for (int i = 0; i < std::min(total, most); ++i) {
        if (const float value = plane.ptr<float>()[total <= most ? i : random.below(total)]; isValue(value)) {
            values.push_back(value);
        }
    }
    std::ranges::sort(values);
    return values;
}

/// Stuck at the top of a converter of 12 bits or more, with no light on its neighbours.
bool isHotPixel(const cv::Mat& plane, int x, int y) {
    const float value = plane.at<float>(y, x);
    if (value < 4095 || value > 65535 || !std::has_single_bit(static_cast<unsigned>(value) + 1)) {
        return false;
    }
    const cv::Mat around = plane(cv::Rect(x - 1, y - 1, 3, 3) & cv::Rect({}, plane.size()));
    return cv::countNonZero(around > value / 4) == 1;
}

double peakOf(const cv::Mat& plane, float atLeast) {
    float peak = atLeast;
    for (int y = 0; y < plane.rows; ++y) {
        const auto* row = plane.ptr<float>(y);
        for (int x = 0; x < plane.cols; ++x) {
            peak = row[x] > peak && isValue(row[x]) && !isHotPixel(plane, x, y) ? row[x] : peak;
        }
    }
    return peak;
}

} // namespace

cv::Mat channelOf(const Stored& stored, int channel) {
    if (channel >= stored.depth.channels) {
        throw Error(fill(tr("The file has no channel %1: it has %2."), channel + 1, stored.depth.channels),
                    tr("Use files with the same pages and channels, or pick others."), Error::Kind::Missing);
    }
    return stored.plane ? stored.plane(channel) : floatsOf(stored.pixels, channel);
}

/// EXIF orientations 5 to 8 are 1 to 4 after a transposition.
cv::Mat turnedUpright(cv::Mat pixels, int orientation) {
    if (orientation > 4) {
        pixels = byThrees(pixels, [](const cv::Mat& three) { return cv::Mat(three.t()); });
        orientation -= 4;
    }
    if (orientation > 1) {
        constexpr std::array flipCodes{1, -1, 0};
        cv::flip(pixels, pixels, flipCodes.at(orientation - 2));
    }
    return pixels;
}

cv::Mat develop(const Stored& stored, const Exposure& exposure) {
    cv::Mat pixels =
        stored.pixels.empty() || !exposure.channels.isEmpty() ? mixed(stored, exposure) : stored.pixels;
    pixels.convertTo(pixels, exposure.range ? CV_32F : CV_8U);
    return pixels;
}

std::vector<float> sampleOfChannel(const Stored& stored, int channel) {
    return sampleOf(channelOf(stored, channel));
}

QList<Depth::Span> spansOf(const Stored& stored) {
    QList<Depth::Span> spans(std::min(stored.depth.channels, surveyedChannels));
    for (int channel = 0; channel < spans.size(); ++channel) {
        const cv::Mat plane = channelOf(stored, channel);
        if (const std::vector<float> values = sampleOf(plane); !values.empty()) {
            const size_t tail = values.size() / 1000;
            spans[channel] = {.low = values[tail],
                              .mean = std::reduce(values.begin(), values.end(), 0.0) /
                                      static_cast<double>(values.size()),
                              .high = values[values.size() - 1 - tail],
                              .peak = peakOf(plane, values[values.size() - 1 - tail])};
        }
    }
    return spans;
}

} // namespace pupil::codec
