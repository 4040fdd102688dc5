#include "core/dataset/pixels.h"

#include "core/base/random.h"
#include "core/imaging/decode.h"
#include "core/imaging/sketch.h"

#include <numeric>

namespace pupil {
namespace {

double quantileOf(std::vector<double> values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// With room on both sides and in round numbers, so that a few more images seldom change it.
IntensityRange widened(double low, double high) {
    const double width = std::max({high - low, std::abs(high) * 1e-4, high == low ? 1.0 : 1e-25});
    const double step = std::pow(10, std::floor(std::log10(width / 2.5)));
    const double bottom = std::floor((low - width / 20) / step) * step;
    // As it will be read back from a model.
    return parseRange(rangeText({.low = low >= 0 ? std::max(0.0, bottom) : bottom,
                                 .high = std::ceil((high + width / 20) / step) * step}));
}

/// A last channel that is white all over, after grey or RGB, only says that the image is opaque.
int measuredChannels(const Depth& depth) {
    const bool isOpaque = depth.channels == depth.shown + 1 && depth.spans.size() == depth.channels &&
                          depth.pages == 1 && depth.spans.last().low == depth.full &&
                          depth.spans.last().peak == depth.full;
    return isOpaque ? depth.shown : depth.channels;
}

/// As many as the median file has. None if a viewer shows all there is of most files.
QList<int> proposeChannels(const Dataset& dataset) {
    std::vector<double> counts;
    for (const Item& item : dataset.items) {
        if (const int count = measuredChannels(item.depth); item.isAtHand()) {
            counts.push_back(count > item.depth.shown ? std::min(count, channelLimit) : 0);
        }
    }
    QList<int> channels(counts.empty() ? 0 : std::lround(quantileOf(counts, 0.5)));
    std::ranges::iota(channels, 0);
    channels.resize(channels.size() == 2 ? 3 : channels.size(), darkChannel);
    return channels;
}

/// Whether the deep images are only photos that fill their own scales, among others.
bool needNoRange(const Dataset& dataset, const Exposure& exposure, const PixelFacts& facts) {
    std::vector<double> shares;
    QSet<double> scales;
    for (const Item& item : dataset.items) {
        if (item.isAtHand() && item.depth.isDeep()) {
            const Depth::Span span = item.depth.spanFor(exposure).value_or(item.depth.spans.value(0));
            shares.push_back(
                span.low >= 0 && span.high <= item.depth.full ? (span.high - span.low) / item.depth.full : 0);
            scales << item.depth.full;
        }
    }
    return (scales.size() > 1 || 2 * facts.deep < facts.images) && quantileOf(shares, 0.25) >= 0.5;
}

/// From the darkest ground to the brightest spot, or over the windows that the files state. None if no file's
/// channel has been surveyed.
std::optional<IntensityRange> proposeRange(const QList<const Depth*>& depths, int channel) {
    std::vector<double> lows;
    std::vector<double> peaks;
    double full = 0;
    for (const Depth* depth : depths) {
        if (const auto& window = depth->stack.window) {
            lows.push_back(window->first);
            peaks.push_back(window->second);
        } else if (channel < depth->spans.size()) {
            lows.push_back(depth->spans[channel].low);
            peaks.push_back(std::max(depth->spans[channel].high, depth->spans[channel].peak));
            full = std::max(full, depth->full);
        }
    }
    if (lows.empty()) {
        return {};
    }
    // One image in a hundred may not squeeze all the others into the dark.
    const double low = quantileOf(lows, 0.01);
    const double usual = quantileOf(peaks, 0.99);
    const double high = std::min(std::ranges::max(peaks), low + 4 * (usual - low));
    if (std::ranges::all_of(depths, [](const Depth* depth) { return depth->stack.window.has_value(); }) &&
        high > low) {
        return parseRange(rangeText({.low = low, .high = high}));
    }
    // Few steps are lost in 8 bits, and files that keep them are read faster.
    const bool fills = low >= 0 && full > 0 && high <= full && high - low >= full / (full > 255 ? 2 : 4);
    return fills ? IntensityRange{.high = full} : widened(low, high);
}

QList<IntensityRange> proposeRanges(const Dataset& dataset, const Exposure& exposure) {
    QList<const Depth*> depths;
    for (const Item& item : dataset.items) {
        if (item.isAtHand() && (item.depth.isDeep() || exposure.scalesBytes)) {
            depths << &item.depth;
        }
    }
    QList<std::optional<IntensityRange>> own;
    QList<IntensityRange> ranges;
    for (const int channel : exposure.usedChannels()) {
        if (const auto& range = own.emplace_back(proposeRange(depths, channel))) {
            ranges << *range;
        }
    }
    Exposure all;
    all.setRanges(ranges);
    const IntensityRange shared =
        all.range ? *all.range : proposeRange(depths, 0).value_or(IntensityRange{.high = 255});
    // Ranges of their own would tint a colour photo.
    const bool isPhoto =
        exposure.channels.isEmpty() && std::ranges::all_of(ranges, [&](IntensityRange range) {
            return 4 * (range.high - range.low) >= shared.high - shared.low;
        });
    ranges.clear();
    for (const std::optional<IntensityRange>& range : std::as_const(own)) {
        ranges << (isPhoto ? shared : range.value_or(shared));
    }
    return ranges;
}

/// The used channels' mean values as shares of their ranges, and whether a range hides one.
struct Levels {
    double mean = 0;
    bool isLost = false;
};

std::optional<Levels> levelsOf(const Depth& depth, const Exposure& exposure) {
    if (depth.spans.isEmpty()) {
        return {};
    }
    const QList<IntensityRange> ranges = depth.rangesFor(exposure);
    Levels levels;
    int count = 0;
    for (int i = 0; const int channel : depth.channelsFor(exposure)) {
        const auto& [low, high] = ranges[i++];
        if (channel >= 0 && channel < depth.spans.size()) {
            const Depth::Span& span = depth.spans[channel];
            levels.mean += ((span.mean - low) / (high - low) - levels.mean) / ++count;
            levels.isLost = levels.isLost || std::max(span.high, span.peak) < low || span.mean > high;
        }
    }
    return count > 0 ? std::optional(levels) : std::nullopt;
}

QString channelsSentence(const Depth& depth, const Exposure& exposure) {
    constexpr int mostListed = 16;
    const QList<int> used = exposure.usedChannels();
    QStringList titles;
    for (int i = 0; i < std::min<int>(static_cast<int>(used.size()), mostListed); ++i) {
        titles << channelTitle(depth, used[i]) +
                      (i < exposure.ranges.size()
                           ? fill(tr(" with the range %1"), rangeText(exposure.ranges[i]))
                           : QString());
    }
    return used.size() > mostListed
               ? fill(tr("The channels in use are %1 and %2 more."), titles.join(", "),
                      used.size() - mostListed)
               : fill(used.size() == 1 ? tr("The channel in use is %1.") : tr("The channels in use are %1."),
                      titles.join(", "));
}

} // namespace

PixelFacts pixelFactsOf(const Dataset& dataset) {
    PixelFacts facts;
    for (const Item& item : dataset.items) {
        if (item.isAtHand()) {
            const auto width = [](const Depth& depth) {
                return std::pair(depth.channels - depth.shown, depth.channels);
            };
            facts.widest =
                facts.images++ == 0 || width(item.depth) > width(facts.widest) ? item.depth : facts.widest;
            facts.deep += item.depth.isDeep() ? 1 : 0;
            facts.bits = std::max(facts.bits, item.depth.bits);
        }
    }
    return facts;
}

Exposure exposureFor(const Dataset& dataset) {
    Exposure exposure = dataset.exposure;
    const PixelFacts facts = pixelFactsOf(dataset);
    const bool areShownAsStored = exposure.channels.size() == 3;
    exposure.channels = exposure.channels.isEmpty() ? proposeChannels(dataset) : exposure.channels;
    exposure.scalesBytes = facts.deep == 0 && !exposure.channels.isEmpty() && !areShownAsStored;
    if (!exposure.range && (facts.deep > 0 ? !needNoRange(dataset, exposure, facts) : exposure.scalesBytes)) {
        exposure.setRanges(proposeRanges(dataset, exposure));
    }
    if (exposure.scalesBytes && exposure.ranges.isEmpty() && exposure.range == IntensityRange{.high = 255}) {
        exposure.range.reset();
        exposure.scalesBytes = false;
    }
    return exposure;
}

QString channelTitle(const Depth& depth, int channel) {
    const QString name = depth.stack.channelNames.value(channel);
    return name.isEmpty() ? toText(channel + 1) : fill("%1 (%2)", channel + 1, name);
}

QString pixelsText(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    const Exposure& exposure = dataset.exposure;
    QStringList sentences;
    sentences << (facts.deep > 0 ? fill(tr("Images with up to %1 bits per value: %2 of %3."), facts.bits,
                                        facts.deep, facts.images)
                                 : tr("The images have 8 bits per value."));
    if ((facts.deep > 0 || exposure.scalesBytes) && exposure.ranges.isEmpty()) {
        sentences << (exposure.range ? fill(tr("Their intensity range is %1."), rangeText(*exposure.range))
                                     : tr("Each is read on its own full scale, at 8 bits."));
    }
    if (!exposure.channels.isEmpty() || !exposure.ranges.isEmpty()) {
        sentences << channelsSentence(facts.widest, exposure);
    }
    return sentences.join(u' ');
}

QStringList pixelWarnings(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    const Exposure& exposure = dataset.exposure;
    QStringList warnings;
    if (const QString unused = unusedText(facts.widest, exposure); !unused.isEmpty()) {
        warnings << unused + u' ' + tr("Pick channels on the Pixels tab (--channels).");
    }
    if (!exposure.range) {
        return warnings;
    }
    const bool isWholeScale = exposure.range == IntensityRange{.high = std::exp2(facts.bits) - 1};
    if (facts.deep > 0 && facts.deep < facts.images && !isWholeScale) {
        warnings << fill(tr("Images with only 8 bits, to which the intensity range does not apply: %1. Their "
                            "brightness cannot be compared with the others'."),
                         facts.images - facts.deep);
    }
    const QStringList outside = dataset.pathsWhere([&](const Item& item) {
        return item.isAtHand() && levelsOf(item.depth, exposure).value_or(Levels()).isLost;
    });
    if (!outside.isEmpty()) {
        warnings << fill(tr("Images that the intensity range %1 turns black or mostly white: %2, such as "
                            "\"%3\". Widen it on the Pixels tab (--range)."),
                         rangesText(exposure), outside.size(), outside.first());
    }
    return warnings;
}

std::optional<Error> lackOfChannels(const Dataset& dataset) {
    if (const qsizetype given = dataset.exposure.ranges.size(), used = dataset.exposure.usedChannels().size();
        given > 0 && given != used) {
        return Error(fill(tr("There are %1 intensity ranges for %2 channels."), given, used),
                     tr("Give one range for all channels, or one for each."), Error::Kind::Mismatch);
    }
    const QList<int>& picked = dataset.exposure.channels;
    const int last = picked.isEmpty() ? 0 : std::ranges::max(picked);
    const QStringList lacking = dataset.pathsWhere([last](const Item& item) {
        return item.isUsed() && !item.sketch.isEmpty() &&
               item.depth.channels <= last; // a run's list has neither
    });
    if (lacking.isEmpty()) {
        return {};
    }
    return Error(
        fill(tr("Images that have no channel %1: %2, such as \"%3\"."), last + 1, lacking.size(),
             lacking.first()),
        tr("Exclude these images, or pick the channels that all have, on the Pixels tab (--channels)."),
        Error::Kind::Missing);
}

std::optional<double> brightnessOf(const Item& item, const Exposure& exposure) {
    if (const auto levels = levelsOf(item.depth, exposure)) {
        return 255 * levels->mean;
    }
    const bool isSketched = item.sketch.size() == sketchBytes && exposure.channels.isEmpty();
    return isSketched ? std::optional(brightnessOf(item.sketch)) : std::nullopt;
}

Histogram histogramOf(const Dataset& dataset, Job& job) {
    constexpr int mostImages = 48;
    constexpr int bins = 128;
    const int last = dataset.exposure.channels.isEmpty() ? 0 : std::ranges::max(dataset.exposure.channels);
    std::vector<float> values;
    for (int taken = 0; const int i : Random{1}.order(static_cast<int>(dataset.items.size()))) {
        const Item& item = dataset.items[i];
        if (taken < mostImages && item.isAtHand() && (item.depth.isDeep() || dataset.exposure.scalesBytes) &&
            item.depth.channels > last) {
            job.report(tr("Counting pixel values"), taken++, mostImages);
            std::ranges::copy(sampleValues(dataset.fileOf(item), dataset.exposure),
                              std::back_inserter(values));
        }
    }
    if (values.empty()) {
        return {};
    }
    // A few hot pixels would squeeze all others into one bin. They are counted in the last.
    std::ranges::sort(values);
    const size_t tail = values.size() / 20'000;
    Histogram histogram{.extent = widened(values[tail], values[values.size() - 1 - tail]),
                        .counts = QList<int>(bins)};
    auto& [low, high] = histogram.extent;
    if (std::ranges::all_of(values, [](float value) { return value == std::floor(value); })) {
        high = low + bins * std::ceil((high - low) / bins); // or some bins would hold one whole number more
    }
    for (const float value : values) {
        ++histogram
              .counts[static_cast<int>(std::clamp((value - low) / (high - low) * bins, 0.0, bins - 1.0))];
    }
    return histogram;
}

} // namespace pupil
