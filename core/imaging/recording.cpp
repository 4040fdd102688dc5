#include "core/imaging/recording.h"

#include "core/base/text.h"
#include "core/imaging/colour_profile.h"
#include "core/imaging/transparency.h"
#include "core/jobs/child.h"

#include <QLibrary>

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

Cut cutFor(const Recording& recording, const Wish& wish) {
    const QRect whole({}, recording.levels.first());
    const QRect part = wish.part.isNull() ? whole : wish.part & whole;
    if (part.isEmpty()) {
        throw damaged();
    }
    const double shrinkage = shrinkageOf(part.size(), recording.readsParts, wish);
    Cut cut{.isInChunks = recording.readsParts};
    while (cut.level + 1 < recording.levels.size() &&
           recording.levels[cut.level + 1].width() * shrinkage >= whole.width()) {
        ++cut.level;
    }
    const QSize level = recording.levels[cut.level];
    const auto across = [&](qint64 x) { return static_cast<int>(x * level.width() / whole.width()); };
    const auto down = [&](qint64 y) { return static_cast<int>(y * level.height() / whole.height()); };
    cut.area = {across(part.x()), down(part.y()), std::max(1, across(part.width())),
                std::max(1, down(part.height()))};
    if (recording.readsParts) {
        if (constexpr qint64 limit = qint64{1} << 32; pixelsIn(cut.area.size()) > limit) {
            throw Error(fill(tr("The image is %1 x %2, over the limit of %3 megapixels without a pyramid."),
                             whole.width(), whole.height(), limit / 1'000'000),
                        tr("Save it as a pyramid, or cut it into parts."));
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

using PlaneReader = std::function<cv::Mat(int)>;

/// For planes that cost much to make, as a survey asks for each twice.
PlaneReader remembered(const PlaneReader& read) {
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
PlaneReader inSrgb(const PlaneReader& read, const QByteArray& profile) {
    return [read, profile, rgb = std::make_shared<cv::Mat>()](int channel) {
        if (channel >= 3) {
            return read(channel);
        }
        if (rgb->empty()) {
            std::vector<cv::Mat> planes(3);
            for (int c = 0; c < 3; ++c) {
                read(c).convertTo(planes[c], CV_16U);
            }
            cv::merge(planes, *rgb);
            convertToSrgb(*rgb, profile);
        }
        cv::Mat plane;
        cv::extractChannel(*rgb, plane, channel);
        plane.convertTo(plane, CV_32F);
        return plane;
    };
}

void requireIndex(int index, qsizetype count, const QString& cause, const QString& flag) {
    if (index >= count) {
        throw Error(fill(cause, index + 1, count),
                    fill(tr("Use files with the same axes, or choose a lower number (%1)."), flag));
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

cv::Mat mergedBytes(int count, double gain, const std::function<cv::Mat(int)>& plane) {
    std::vector<cv::Mat> planes(count);
    for (int channel = 0; channel < count; ++channel) {
        plane(channel).convertTo(planes[channel], CV_8U, gain);
    }
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
}

Stored storedOf(const Recording& recording, const Wish& wish) {
    requireView(recording.series, wish.stack);
    const Series& series = recording.series[wish.stack.series];
    Stored stored{.fullSize = recording.levels.first(),
                  .orientation = recording.readsParts ? 1 : recording.orientation,
                  .depth = recording.depth};
    StackFacts& facts = stored.depth.stack;
    facts.series = static_cast<int>(recording.series.size());
    facts.slices = series.z;
    facts.times = series.t;
    facts.channelNames = series.channelNames;
    facts.pixelSize = series.pixelSize;

    const Cut cut = cutFor(recording, wish);
    const StackView view{.z = wish.stack.z, .t = std::max(wish.stack.t, 0)};
    stored.plane = [cut, view, slices = series.z, plane = recording.plane](int channel) {
        return viewed(cut, view, slices, [&](const Place& place) { return plane(place, channel); });
    };
    if ((series.z > 1 && view.z < 0) || cut.step > 1) {
        stored.plane = remembered(stored.plane);
    }
    const QByteArray profile = wish.isLiteral ? QByteArray() : recording.profile;
    if (!profile.isEmpty() && stored.depth.full == 65535 && stored.depth.shown >= 3) {
        stored.plane = inSrgb(stored.plane, profile);
    }
    if (recording.colours) {
        cv::Mat pixels = viewed(cut, view, series.z, recording.colours);
        convertToSrgb(pixels, profile);
        // The parts of one slide all get the same ground.
        const bool isOnWhite = wish.isLiteral || recording.readsParts;
        stored.pixels = pixels.channels() == 4 ? flatten(pixels, recording.alpha, isOnWhite) : pixels;
    } else if (recording.endsInOpacity && !wish.picksChannels) {
        stored.opacity = stored.plane(stored.depth.channels - 1) / stored.depth.full;
    }
    return stored;
}

QFunctionPointer moduleFunction(const QString& module, const char* name) {
    QLibrary library(programFolder() + u'/' + module);
    const QFunctionPointer function = library.resolve(name);
    if (function == nullptr) {
        throw Error(fill(tr("The reader of such files cannot be loaded (%1)."), library.errorString()),
                    tr("Install Pupil again."), Error::Kind::System);
    }
    return function;
}

} // namespace pupil::codec
