#include "core/dataset/pixels.h"

#include "core/base/random.h"
#include "core/imaging/decode.h"
#include "core/imaging/sketch.h"

namespace pupil {
namespace {

double quantileOf(std::vector<double> values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// With room on both sides and in round numbers, so that a few more pictures seldom change it.
IntensityRange widened(double low, double high) {
    const double width = std::max({high - low, std::abs(high) * 1e-4, high == low ? 1.0 : 1e-25});
    const double step = std::pow(10, std::floor(std::log10(width / 2.5)));
    const double bottom = std::floor((low - width / 20) / step) * step;
    // As it will be read back from a model.
    return parseRange(rangeText({.low = low >= 0 ? std::max(0.0, bottom) : bottom,
                                 .high = std::ceil((high + width / 20) / step) * step}));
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
                facts.pictures++ == 0 || width(item.depth) > width(facts.widest) ? item.depth : facts.widest;
            facts.deep += item.depth.isDeep() ? 1 : 0;
            facts.bits = std::max(facts.bits, item.depth.bits);
        }
    }
    return facts;
}

std::optional<IntensityRange> proposeRange(const Dataset& dataset) {
    std::vector<double> lows;
    std::vector<double> highs;
    std::vector<double> shares;
    QSet<double> scales;
    for (const Item& item : dataset.items) {
        if (item.isAtHand() && item.depth.isDeep()) {
            // A channel past the surveyed ones is taken to be like the first.
            const Depth::Span span = item.depth.spanFor(dataset.exposure).value_or(item.depth.spans.value(0));
            lows.push_back(span.low);
            highs.push_back(span.high);
            shares.push_back(
                span.low >= 0 && span.high <= item.depth.full ? (span.high - span.low) / item.depth.full : 0);
            scales << item.depth.full;
        }
    }
    if (lows.empty()) {
        return {};
    }
    const bool isMixed = scales.size() > 1 || 2 * std::ssize(lows) < pixelFactsOf(dataset).pictures;
    if (isMixed && quantileOf(shares, 0.25) >= 0.5) {
        return {};
    }
    const double low = quantileOf(lows, 0.01);
    const double high = quantileOf(highs, 0.99);
    const double full = *std::ranges::max_element(scales);
    return low >= 0 && high <= full && high - low >= full / 2 ? IntensityRange{.high = full}
                                                              : widened(low, high);
}

QString pixelsText(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    const Exposure& exposure = dataset.exposure;
    QStringList sentences;
    if (facts.deep > 0) {
        sentences << fill(tr("Pictures with up to %1 bits per value: %2 of %3."), facts.bits, facts.deep,
                          facts.pictures)
                  << (exposure.range ? fill(tr("Their intensity range is %1."), rangeText(*exposure.range))
                                     : tr("Each is read on its own full scale, at 8 bits."));
    }
    if (!exposure.channels.isEmpty()) {
        sentences << fill(tr("The picked channels are %1."), channelsText(exposure.channels));
    }
    return sentences.isEmpty() ? tr("The pictures have 8 bits per value.") : sentences.join(u' ');
}

QStringList pixelWarnings(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    const Exposure& exposure = dataset.exposure;
    QStringList warnings;
    if (const QString unused = unusedText(facts.widest, exposure); !unused.isEmpty()) {
        warnings << unused + u' ' + tr("Pick channels on the Pixels tab, or with --channels.");
    }
    if (!exposure.range) {
        return warnings;
    }
    const bool isWholeScale = exposure.range == IntensityRange{.high = std::exp2(facts.bits) - 1};
    if (facts.deep > 0 && facts.deep < facts.pictures && !isWholeScale) {
        warnings << fill(
            tr("Pictures with only 8 bits, to which the intensity range does not apply: %1. Their "
               "brightness cannot be compared with the others'."),
            facts.pictures - facts.deep);
    }
    const QStringList outside = dataset.pathsWhere([&, range = *exposure.range](const Item& item) {
        const auto span =
            item.isAtHand() && item.depth.isDeep() ? item.depth.spanFor(exposure) : std::nullopt;
        return span && (span->high < range.low || span->mean > range.high);
    });
    if (!outside.isEmpty()) {
        warnings << fill(
            tr("Pictures that the intensity range %1 turns black or mostly white: %2, such as \"%3\". "
               "Widen it on the Pixels tab, or with --range."),
            rangeText(*exposure.range), outside.size(), outside.first());
    }
    return warnings;
}

std::optional<Error> lackOfChannels(const Dataset& dataset) {
    const QList<int>& picked = dataset.exposure.channels;
    const int last = picked.isEmpty() ? 0 : std::ranges::max(picked);
    const QStringList lacking = dataset.pathsWhere([last](const Item& item) {
        return item.isUsed() && !item.sketch.isEmpty() &&
               item.depth.channels <= last; // a run's list has neither
    });
    if (lacking.isEmpty()) {
        return {};
    }
    return Error(fill(tr("Pictures that have no channel %1: %2, such as \"%3\"."), last + 1, lacking.size(),
                      lacking.first()),
                 tr("Pick other channels, or exclude these pictures."));
}

std::optional<double> brightnessOf(const Item& item, const Exposure& exposure) {
    if (const auto span = item.depth.spanFor(exposure)) {
        const IntensityRange whole{.high = item.depth.full};
        const IntensityRange range = item.depth.isDeep() ? exposure.range.value_or(whole) : whole;
        return 255 * (span->mean - range.low) / (range.high - range.low);
    }
    const bool isSketched = item.sketch.size() == sketchBytes && exposure.channels.isEmpty();
    return isSketched ? std::optional(brightnessOf(item.sketch)) : std::nullopt;
}

Histogram histogramOf(const Dataset& dataset, Job& job) {
    constexpr int mostPictures = 48;
    constexpr int bins = 128;
    const int last = dataset.exposure.channels.isEmpty() ? 0 : std::ranges::max(dataset.exposure.channels);
    std::vector<float> values;
    for (int taken = 0; const int i : Random{1}.order(static_cast<int>(dataset.items.size()))) {
        const Item& item = dataset.items[i];
        if (taken < mostPictures && item.isAtHand() && item.depth.isDeep() && item.depth.channels > last) {
            job.report(tr("Counting pixel values"), taken++, mostPictures);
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
