#include "core/imaging/exposure.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>

namespace pupil {
namespace {

/// As in "2 to 5, 7", counting from 1.
QString runsText(const QList<int>& rising) {
    QStringList runs;
    for (qsizetype first = 0, last = 0; first < rising.size(); first = ++last) {
        while (last + 1 < rising.size() && rising[last + 1] == rising[last] + 1) {
            ++last;
        }
        runs << (first == last ? toText(rising[first] + 1)
                               : fill(tr("%1 to %2"), rising[first] + 1, rising[last] + 1));
    }
    return runs.join(", ");
}

/// Those that "5" or "2-4" stands for. None if it is neither.
QList<int> channelsIn(const QString& part) {
    static const QRegularExpression pattern(R"(^\s*(\d{1,7})\s*(?:-\s*(\d{1,7})\s*)?$)");
    const QRegularExpressionMatch match = pattern.match(part);
    const int first = match.captured(1).toInt();
    const int last = match.hasCaptured(2) ? match.captured(2).toInt() : first;
    QList<int> channels;
    for (int number = first; match.hasMatch() && number <= std::min(last, first + channelLimit); ++number) {
        channels << number - 1;
    }
    return channels;
}

QList<Contrast> contrastsFromJson(const QJsonValue& json, int planes) {
    QList<Contrast> contrasts;
    for (const QJsonValue row : json.toArray()) {
        const Contrast contrast{.first = row[0].toInt(-1),
                                .second = row[1].toInt(-1),
                                .gain = row[2].toDouble(),
                                .otherGain = row[3].toDouble(),
                                .offset = row[4].toDouble()};
        if (std::min(contrast.first, contrast.second) < 0 ||
            std::max(contrast.first, contrast.second) >= planes || contrasts.size() == 3) {
            throw Error(tr("The description of the channels is damaged."),
                        tr("Copy the file again from its source."), Error::Kind::Damaged);
        }
        contrasts << contrast;
    }
    return contrasts;
}

} // namespace

QList<int> Exposure::usedChannels() const {
    QList<int> used;
    QSet<int> seen{darkChannel};
    for (const int channel : channels.isEmpty() ? QList{0, 1, 2} : channels) {
        if (!seen.contains(channel)) {
            seen << channel;
            used << channel;
        }
    }
    return used;
}

void Exposure::setRanges(const QList<IntensityRange>& all) {
    range.reset();
    for (const IntensityRange& own : all) {
        const IntensityRange before = range.value_or(own);
        range = {.low = std::min(before.low, own.low), .high = std::max(before.high, own.high)};
    }
    ranges = all.isEmpty() || all.count(all.first()) == all.size() ? QList<IntensityRange>() : all;
}

QList<IntensityRange> Depth::rangesFor(const Exposure& exposure) const {
    const IntensityRange whole{.high = full};
    const IntensityRange shared = exposure.range.value_or(
        stack.window ? IntensityRange{.low = stack.window->first, .high = stack.window->second} : whole);
    const bool applies = isDeep() || exposure.scalesBytes;
    const QList<int> used = exposure.usedChannels();
    QList<IntensityRange> ranges;
    for (const int channel : channelsFor(exposure)) {
        ranges << (applies ? exposure.ranges.value(used.indexOf(channel), shared) : whole);
    }
    return ranges;
}

QList<int> Depth::channelsFor(const Exposure& exposure) const {
    if (!exposure.channels.isEmpty()) {
        return exposure.channels;
    }
    return shown < 3 ? QList{0, 0, 0} : QList{0, 1, 2};
}

std::optional<Depth::Span> Depth::spanFor(const Exposure& exposure) const {
    std::optional<Span> all;
    int count = 0;
    for (const int channel : channelsFor(exposure)) {
        if (channel >= 0 && channel < spans.size()) {
            const Span& own = spans[channel];
            const Span before = all.value_or(own);
            all = {.low = std::min(before.low, own.low),
                   .mean = before.mean + (own.mean - before.mean) / ++count,
                   .high = std::max(before.high, own.high),
                   .peak = std::max(before.peak, own.peak)};
        }
    }
    return all;
}

QList<int> Depth::unusedBy(const Exposure& exposure) const {
    const QSet<int> used(exposure.channels.begin(), exposure.channels.end());
    QList<int> unused;
    for (int channel = exposure.channels.isEmpty() ? shown : 0; channel < channels; ++channel) {
        if (!used.contains(channel)) {
            unused << channel;
        }
    }
    return unused;
}

IntensityRange parseRange(const QString& text) {
    // Nobody groups the thousands of a pixel value, so a comma is a decimal one.
    const QStringList parts = QString(text).replace(u',', u'.').split(u':');
    bool hasLow = false;
    bool hasHigh = false;
    const IntensityRange range{.low = parts.first().toDouble(&hasLow),
                               .high = parts.last().toDouble(&hasHigh)};
    constexpr double largest = 1e30;
    const bool rises = range.low > -largest && range.high < largest && range.high - range.low > 1 / largest;
    if (parts.size() != 2 || !hasLow || !hasHigh || !rises) {
        throw Error(fill(tr("\"%1\" is not an intensity range."), text),
                    tr("Give the value for black and a higher one for white, such as 100:4000."));
    }
    return range;
}

QString rangeText(IntensityRange range) {
    return QString::number(range.low, 'g', 12) + u':' + QString::number(range.high, 'g', 12);
}

QList<IntensityRange> parseRanges(const QString& text) {
    QList<IntensityRange> ranges;
    for (const QString& part : text.split(text.count(u':') > 1 && !text.contains(u';') ? u',' : u';')) {
        ranges << parseRange(part);
    }
    return ranges;
}

QString rangesText(const Exposure& exposure) {
    QStringList texts;
    std::ranges::transform(exposure.ranges, std::back_inserter(texts), rangeText);
    return texts.isEmpty() && exposure.range ? rangeText(*exposure.range) : texts.join(u',');
}

QList<int> parseChannels(const QString& text) {
    QList<int> channels;
    bool isSound = true;
    for (const QString& part : text.split(u',')) {
        const QList<int> some = isSound ? channelsIn(part) : QList<int>();
        channels << some;
        isSound = !some.isEmpty() && channels.size() <= channelLimit;
    }
    if (!isSound || std::ranges::max(channels) < 0) {
        throw Error(fill(tr("\"%1\" is not a choice of channels."), text),
                    fill(tr("Give one, such as 5, or up to %1, such as 5,1,2 or 1-6. They count from 1, and "
                            "0 leaves a colour dark."),
                         channelLimit));
    }
    channels.resize(std::max<qsizetype>(3, channels.size()),
                    channels.size() == 1 ? channels.first() : darkChannel);
    return channels;
}

QString channelsText(const QList<int>& channels) {
    QStringList numbers;
    for (const int channel : channels) {
        numbers << toText(channel + 1);
    }
    return numbers == QStringList(3, numbers.value(0)) ? numbers.first() : numbers.join(u',');
}

QString unusedText(const Depth& depth, const Exposure& exposure) {
    const QList<int> unused = depth.unusedBy(exposure);
    return unused.isEmpty()
               ? QString()
               : fill(depth.pages == depth.channels ? tr("Of %1 pages, these are not used: %2.")
                                                    : tr("Of %1 channels, these are not used: %2."),
                      depth.channels, runsText(unused));
}

QJsonObject toJson(const Exposure& exposure) {
    QJsonObject json{
        {"range", exposure.range ? rangeText(*exposure.range) : QJsonValue()},
        {"ranges", exposure.ranges.isEmpty() ? QJsonValue() : rangesText(exposure)},
        {"channels", exposure.channels.isEmpty() ? QJsonValue() : channelsText(exposure.channels)},
        {"stack", toJson(exposure.stack)},
        {"literal", exposure.isLiteral}};
    if (exposure.scalesBytes) {
        json["scales_bytes"] = true;
    }
    if (exposure.stretches) {
        json["stretch"] = true;
    }
    QJsonArray contrasts;
    for (const auto& [first, second, gain, otherGain, offset] : exposure.contrasts) {
        contrasts.append(QJsonArray{first, second, gain, otherGain, offset});
    }
    if (!contrasts.isEmpty()) {
        json["contrasts"] = contrasts;
    }
    return json;
}

Exposure exposureFromJson(const QJsonValue& json) {
    Exposure exposure{.channels = json["channels"].isString() ? parseChannels(json["channels"].toString())
                                                              : QList<int>(),
                      .stack = stackViewFromJson(json["stack"]),
                      .isLiteral = json["literal"].toBool(),
                      .scalesBytes = json["scales_bytes"].toBool(),
                      .stretches = json["stretch"].toBool()};
    if (const QJsonValue ranges = json[json["ranges"].isString() ? "ranges" : "range"]; ranges.isString()) {
        exposure.setRanges(parseRanges(ranges.toString()));
    }
    exposure.contrasts = contrastsFromJson(json["contrasts"], exposure.planes());
    return exposure;
}

QJsonObject toJson(const Depth& depth) {
    QJsonArray spans;
    for (const auto& [low, mean, high, peak] : depth.spans) {
        spans.append(QJsonArray{low, mean, high, peak});
    }
    return {{"bits", depth.bits},          {"full", depth.full},   {"pages", depth.pages},
            {"channels", depth.channels},  {"shown", depth.shown}, {"spans", spans},
            {"stack", toJson(depth.stack)}};
}

Depth depthFromJson(const QJsonValue& json) {
    Depth depth;
    depth = {.bits = json["bits"].toInt(depth.bits),
             .full = json["full"].toDouble(depth.full),
             .pages = json["pages"].toInt(depth.pages),
             .channels = json["channels"].toInt(depth.channels),
             .shown = json["shown"].toInt(depth.shown),
             .stack = stackFactsFromJson(json["stack"])};
    for (const QJsonValue span : json["spans"].toArray()) {
        depth.spans.append({.low = span[0].toDouble(),
                            .mean = span[1].toDouble(),
                            .high = span[2].toDouble(),
                            .peak = span[3].toDouble(span[2].toDouble())});
    }
    return depth;
}

} // namespace pupil
