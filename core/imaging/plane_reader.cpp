#include "core/imaging/plane_reader.h"

#include "core/base/text.h"
#include "core/imaging/colour_profile.h"
#include "core/imaging/transparency.h"

#include <opencv2/imgproc.hpp>

#include <map>

namespace pupil::codec {
namespace {

/// What is read of each plane.
struct Cut {
    int level = 0;
    QRect area;
    int step = 1; ///< Squares of this side are averaged.
    bool isInChunks = false;
};

/// By how much the sides of an area may shrink.
double shrinkageOf(QSize area, bool readsParts, const Wish& wish) {
    // Smaller levels save little, and some programs make them by dropping pixels.
    constexpr int leastSide = 1024;
    constexpr double overviewPixels = 1 << 23;
    const int side = wish.part.isNull() ? std::max(wish.shortSide, leastSide) : wish.shortSide;
    const double wished = wish.shortSide > 0 ? 1.0 * std::min(area.width(), area.height()) / side : 1;
    const bool isTooLarge = readsParts && pixelsIn(area) > wholeSlideLimit;
    return std::max(wished, isTooLarge ? std::sqrt(static_cast<double>(pixelsIn(area)) / overviewPixels) : 1);
}

Cut cutFor(const PlaneReader& reader, const Wish& wish) {
    const QRect whole({}, reader.levels.first());
    const QRect part = wish.part.isNull() ? whole : wish.part & whole;
    if (part.isEmpty()) {
        throw damaged();
    }
    const double shrinkage = shrinkageOf(part.size(), reader.readsParts, wish);
    Cut cut{.isInChunks = reader.readsParts};
    while (cut.level + 1 < reader.levels.size() &&
           reader.levels[cut.level + 1].width() * shrinkage >= whole.width()) {
        ++cut.level;
    }
    const QSize level = reader.levels[cut.level];
    const auto across = [&](qint64 x) { return static_cast<int>(x * level.width() / whole.width()); };
    const auto down = [&](qint64 y) { return static_cast<int>(y * level.height() / whole.height()); };
    cut.area = {across(part.x()), down(part.y()), std::max(1, across(part.width())),
                std::max(1, down(part.height()))};
    if (reader.readsParts) {
        if (constexpr qint64 limit = qint64{1} << 32; pixelsIn(cut.area.size()) > limit) {
            throw Error(fill(tr("The image is %1 x %2, over the limit of %3 megapixels without a pyramid."),
                             whole.width(), whole.height(), limit / 1'000'000),
                        tr("Save it as a pyramid, or cut it into parts."), Error::Kind::OverLimit);
        }
        constexpr double longestStep = 2048;
        cut.step = static_cast<int>(std::clamp(shrinkage * level.width() / whole.width(), 1.0, longestStep));
    }
    return cut;
}

cv::Mat gathered(const Cut& cut, const std::function<cv::Mat(const QRect&)>& read) {
    const int side = (2047 / cut.step + 1) * cut.step;
    if (!cut.isInChunks || (cut.step == 1 && pixelsIn(cut.area.size()) <= qint64{side} * side)) {
        return read(cut.area);
    }
    const auto shrunk = [&](int length) { return (length - 1) / cut.step + 1; };
    cv::Mat all;
    for (int row = 0; row <= (cut.area.height() - 1) / side; ++row) {
        for (int column = 0; column <= (cut.area.width() - 1) / side; ++column) {
            const QPoint corner(column * side, row * side);
            const QSize size(std::min(side, cut.area.width() - corner.x()),
                             std::min(side, cut.area.height() - corner.y()));
            const cv::Mat chunk = read({cut.area.topLeft() + corner, size});
            all.create(shrunk(cut.area.height()), shrunk(cut.area.width()), chunk.type());
            cv::Mat target = all(
                {corner.x() / cut.step, corner.y() / cut.step, shrunk(size.width()), shrunk(size.height())});
            cv::resize(chunk, target, target.size(), 0, 0, cv::INTER_AREA);
        }
    }
    return all;
}

/// The wished slice, or each pixel's highest value among the slices.
cv::Mat viewed(const Cut& cut, const StackView& view, int slices,
               const std::function<cv::Mat(const Place&)>& read) {
    return gathered(cut, [&](const QRect& area) {
        cv::Mat highest;
        for (int z = std::max(view.z, 0); z < (view.z < 0 ? slices : view.z + 1); ++z) {
            const cv::Mat slice = read({.z = z, .t = view.t, .level = cut.level, .area = area});
            if (highest.empty()) {
                highest = slice;
            } else if (!slice.empty()) {
                cv::max(highest, slice, highest);
            }
        }
        return highest.empty() ? cv::Mat(cv::Mat::zeros(toCv(area).size(), CV_32F)) : highest;
    });
}

using ChannelReader = std::function<cv::Mat(int)>;

/// For planes that cost much to make, as a survey asks for each twice.
ChannelReader remembered(const ChannelReader& read) {
    return [read, planes = std::make_shared<std::map<int, cv::Mat>>()](int channel) {
        if (const auto known = planes->find(channel); known != planes->end()) {
            return known->second.clone();
        }
        cv::Mat plane = read(channel);
        if (std::cmp_less((planes->size() + 1) * plane.total(), wholeSlideLimit)) {
            planes->emplace(channel, plane.clone());
        }
        return plane;
    };
}

/// For a photograph of 16 bits.
ChannelReader inSrgb(const ChannelReader& read, const QByteArray& profile) {
    return [read, profile, rgb = std::make_shared<cv::Mat>()](int channel) {
        if (channel >= 3) {
            return read(channel);
        }
        if (rgb->empty()) {
            *rgb = mergedPlanes(3, CV_16U, 1, read);
            convertToSrgb(*rgb, profile);
        }
        return floatsOf(*rgb, channel);
    };
}

void requireIndex(int index, qsizetype count, const QString& cause, const QString& flag) {
    if (index >= count) {
        throw Error(fill(cause, index + 1, count),
                    fill(tr("Use files with the same axes, or choose a lower number (%1)."), flag),
                    Error::Kind::Missing);
    }
}

} // namespace

void requireView(const QList<Series>& series, const StackView& view) {
    requireIndex(view.series, series.size(), tr("The file has no series %1: it has %2."), "--series");
    requireIndex(view.z, series[view.series].z, tr("The file has no slice %1: it has %2."), "--z");
    requireIndex(view.t, series[view.series].t, tr("The file has no time point %1: it has %2."), "--t");
}

bool takesColours(const Wish& wish, const Depth& depth) {
    return !wish.picksChannels && !(wish.keepsBits && depth.isDeep());
}

cv::Mat mergedPlanes(int count, int depth, double gain, const std::function<cv::Mat(int)>& plane) {
    std::vector<cv::Mat> planes(count);
    for (int channel = 0; channel < count; ++channel) {
        plane(channel).convertTo(planes[channel], depth, gain);
    }
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
}

Stored storedOf(const PlaneReader& reader, const Wish& wish) {
    requireView(reader.series, wish.stack);
    const Series& series = reader.series[wish.stack.series];
    Stored stored{.fullSize = reader.levels.first(),
                  .orientation = reader.readsParts ? 1 : reader.orientation,
                  .depth = reader.depth};
    StackFacts& facts = stored.depth.stack;
    facts.series = static_cast<int>(reader.series.size());
    facts.slices = series.z;
    facts.times = series.t;
    facts.channelNames = series.channelNames;
    facts.pixelSize = series.pixelSize;

    const Cut cut = cutFor(reader, wish);
    const StackView view{.z = wish.stack.z, .t = std::max(wish.stack.t, 0)};
    stored.plane = [cut, view, slices = series.z, plane = reader.plane](int channel) {
        return viewed(cut, view, slices, [&](const Place& place) { return plane(place, channel); });
    };
    if ((series.z > 1 && view.z < 0) || cut.step > 1) {
        stored.plane = remembered(stored.plane);
    }
    const QByteArray profile = wish.isLiteral ? QByteArray() : reader.profile;
    if (!profile.isEmpty() && stored.depth.full == 65535 && stored.depth.shown >= 3) {
        stored.plane = inSrgb(stored.plane, profile);
    }
    if (reader.colours) {
        cv::Mat pixels = viewed(cut, view, series.z, reader.colours);
        convertToSrgb(pixels, profile);
        // The parts of one slide all get the same ground.
        const bool isOnWhite = wish.isLiteral || reader.readsParts;
        stored.pixels = pixels.channels() == 4 ? flatten(pixels, reader.alpha, isOnWhite) : pixels;
    } else if (reader.endsInOpacity && !wish.picksChannels) {
        stored.opacity = stored.plane(stored.depth.channels - 1) / stored.depth.full;
    }
    return stored;
}

} // namespace pupil::codec
